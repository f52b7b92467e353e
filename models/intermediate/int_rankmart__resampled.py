from rankmart.stats.steps import resampled


def model(dbt, session):
    buckets = dbt.ref("int_rankmart__buckets")
    return resampled(buckets.pl())
