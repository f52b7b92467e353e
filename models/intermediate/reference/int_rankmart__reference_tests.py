from rankmart.stats.steps import resampled


def model(dbt, session):
    samples = dbt.ref("int_rankmart__reference_samples")
    return resampled(samples.pl())
