{{ rankmart.samples_fingerprint(ref('int_rankmart__gate_samples')) }}
