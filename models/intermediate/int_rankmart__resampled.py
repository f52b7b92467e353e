from rankmart.stats.steps import resampled


def model(dbt, session):
    samples = dbt.ref("int_rankmart__samples")
    return resampled(samples.pl())
