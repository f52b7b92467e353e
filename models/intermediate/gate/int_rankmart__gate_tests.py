from rankmart.stats.steps import resampled


def model(dbt, session):
    deltas = dbt.ref("int_rankmart__gate_deltas")
    tested = deltas.pl().filter("is_tested")
    return resampled(tested, ["system_name", "metric", "dimension", "segment"])
