from rankmart.stats.trust_steps import corrections


def model(dbt, session):
    values = dbt.ref("int_rankmart__audit_values")
    return corrections(values.pl())
