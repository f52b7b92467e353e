{{ rankmart.resampling_input(ref('int_rankmart__samples')) }}
