from rankmart.judges.steps import live_answers


def model(dbt, session):
    dbt.config(materialized="rankmart_python")
    settings = dbt.ref("rankmart__settings")
    pairs = dbt.ref("int_rankmart__pairs_to_judge")
    matchups = dbt.ref("int_rankmart__matchups")
    listed_docs = dbt.ref("int_rankmart__listed_docs")
    return live_answers(settings.pl(), pairs.pl(), matchups.pl(), listed_docs.pl(), session)
