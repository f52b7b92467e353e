from rankmart.stats.position_model import position_model


def model(dbt, session):
    moved = dbt.ref("int_rankmart__moved_pairs")
    return position_model(moved.pl())
