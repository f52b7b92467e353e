from rankmart.stats.steps import resampled


def model(dbt, session):
    dbt.config(materialized="rankmart_python")
    samples = dbt.ref("int_rankmart__gate_samples")
    fingerprint = dbt.ref("int_rankmart__gate_fingerprint")
    return resampled(samples.pl(), fingerprint.pl())
