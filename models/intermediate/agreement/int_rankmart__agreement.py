from rankmart.stats.trust_steps import agreement


def model(dbt, session):
    dbt.config(materialized="rankmart_python")
    ballots = dbt.ref("int_rankmart__ballots")
    orders = dbt.ref("int_rankmart__orders")
    fingerprint = dbt.ref("int_rankmart__agreement_fingerprint")
    return agreement(ballots.pl(), orders.pl(), fingerprint.pl())
