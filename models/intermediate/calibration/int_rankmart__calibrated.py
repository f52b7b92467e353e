from rankmart.stats.trust_steps import calibrated


def model(dbt, session):
    dbt.config(materialized="rankmart_python")
    votes = dbt.ref("int_rankmart__calibration_votes")
    gold = dbt.ref("int_rankmart__calibration_gold")
    fingerprint = dbt.ref("int_rankmart__calibration_fingerprint")
    return calibrated(votes.pl(), gold.pl(), fingerprint.pl())
