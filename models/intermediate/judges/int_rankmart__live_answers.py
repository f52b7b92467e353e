from rankmart.common.interrupts import cancellation


def model(dbt, session):
    stopping = cancellation()
    # Only now, so that a Ctrl-C during this slow import is not missed.
    from rankmart.judges.steps import live_answers

    settings = dbt.ref("rankmart__settings").pl()
    pairs = dbt.ref("int_rankmart__pairs_to_judge").pl()
    matchups = dbt.ref("int_rankmart__matchups").pl()
    listed_docs = dbt.ref("int_rankmart__listed_docs").pl()
    spent = dbt.ref("int_rankmart__sql_spending").pl().row(0, named=True)
    return live_answers(settings, pairs, matchups, listed_docs, session, stopping, spent)
