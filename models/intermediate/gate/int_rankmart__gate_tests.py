from rankmart.stats.steps import resampled


def model(dbt, session):
    deltas = dbt.ref("int_rankmart__gate_deltas")
    return resampled(deltas.pl(), ["rule", "system_name", "segment"])
