{{ config(enabled=rankmart.feature_is_on('reference')) }}

{{ rankmart.resampling_input(ref('int_rankmart__reference_samples')) }}
