{{ rankmart.samples_fingerprint(ref('int_rankmart__reference_samples')) }}
