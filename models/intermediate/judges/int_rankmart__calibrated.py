from rankmart.stats.trust_steps import calibrated


def model(dbt, session):
    votes = dbt.ref("int_rankmart__calibration_votes")
    return calibrated(votes.pl())
