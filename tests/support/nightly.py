"""Inputs with a data date: on some days the candidate is worse, on others only noisy."""

import json
from datetime import date

import polars as pl

import rankmart
from rankmart.warehouse.location import find_target

N_QUERIES = 30
QRELS = pl.DataFrame({"query_id": [f"q{n}" for n in range(N_QUERIES)], "doc_id": "a", "grade": 3})
# The rank of the one relevant document under `live`, and by day of January 2026 under `next`.
LIVE = [1 + n % 3 for n in range(N_QUERIES)]
NEXT = {
    1: LIVE,
    2: [1 + (n + 1) % 3 for n in range(N_QUERIES - 1)] + [4],
    3: [rank + 1 + n % 2 for n, rank in enumerate(LIVE)],
}


def dated_runs(days=NEXT):
    rows = [
        (date(2026, 1, day), system, f"q{n}", "a" if rank == found else f"x{rank}", rank)
        for day in days
        for system, ranks in {"live": LIVE, "next": NEXT[day]}.items()
        for n, found in enumerate(ranks)
        for rank in range(1, found + 1)
    ]
    names = ["data_date", "system_name", "query_id", "doc_id", "rank"]
    return pl.DataFrame(rows, names, orient="row")


def mrr(ranks):
    return [1 / rank for rank in ranks]


def assert_tables_are_rewritten_safely(shop):
    """Where there is no DELETE: an old history, a rewrite that was cut off, and pruning."""
    shop.set_vars(
        rankmart_runs="{{ target.schema }}.own_runs",
        rankmart_qrels="{{ target.schema }}.own_qrels",
        rankmart_features=["gate", "query_history"],
        rankmart_baseline="live",
        rankmart_metric="mrr",
        rankmart_max_drop=0,
        rankmart_significant_only=True,
        rankmart_min_coverage=0,
        rankmart_as_of="2026-01-02",
    )
    shop.add_tables(own_runs=dated_runs(), own_qrels=QRELS)
    rankmart.build(as_of="2026-01-01", **shop.keywords)
    with find_target(**shop.keywords).connect() as connection:
        table = connection.table("rankmart__evaluations")
        old = connection.render(table._replace(name=f"{table.name}__old"))
        columns = connection.column_names(f"select * from {connection.render(table)}")[:-2]
        rows = f"select {', '.join(columns)} from {connection.render(table)}"
        connection.execute(f"create table {old} as {rows}")
        connection.drop([table])

    shop.dbt_here("build")
    assert shop.values(
        "select verdict, test_method from rankmart__gate, rankmart__settings"
        " , (select distinct test_method from rankmart__comparisons) as tests"
    ) == [("pass", "t")]
    numbers = "select evaluation_number, suite from rankmart__evaluations order by 1"
    assert shop.values(numbers) == [(1, "default"), (2, "default")]
    per_query = "select count(*) from rankmart__history_query_metrics"
    assert shop.values(per_query) == [(4 * N_QUERIES,)]

    shop.dbt_here(
        "run-operation", "rankmart.prune", "--args", json.dumps({"evaluations": 1, "apply": True})
    )
    assert shop.values(numbers) == [(2, "default")]
    assert shop.values("select count(distinct evaluation_id) from rankmart__history") == [(1,)]
    assert shop.values(per_query) == [(2 * N_QUERIES,)]
