from rankmart.stats.trust_steps import agreement


def model(dbt, session):
    ratings = dbt.ref("int_rankmart__ratings")
    rankings = dbt.ref("int_rankmart__system_rankings")
    return agreement(ratings.pl(), rankings.pl())
