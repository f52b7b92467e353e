from rankmart.judges.steps import live_votes


def model(dbt, session):
    dbt.config(materialized="rankmart_python")
    settings = dbt.ref("rankmart__settings")
    pairs = dbt.ref("int_rankmart__pairs_to_judge")
    return live_votes(settings.pl(), pairs.pl(), session)
