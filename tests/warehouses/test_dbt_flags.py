"""What dbt's own flags and hooks do to the history and the gate, on Postgres."""

import json
from datetime import datetime

import polars as pl
import pytest
import yaml

from support.commands import refusal, write
from support.consumer import Consumer

WINDOW = ("--sample", json.dumps({"start": "2026-01-02", "end": "2026-01-03"}))
KEPT = ("evaluations", "history", "trend", "history_gate", "history_query_metrics", "query_facts")


@pytest.fixture
def shop(postgres):
    """The candidate is worse on the first day's 20 queries, and equal on the second day's."""
    shop = Consumer("postgres", bare=True)
    results = [
        (datetime(2026, 1, 1 + n // 20), system, f"q{n}", doc, rank)
        for n in range(40)
        for system in ("live", "next")
        for rank, doc in enumerate("ba" if system == "next" and n < 20 else "ab", start=1)
    ]
    names = ["logged_at", "system_name", "query_id", "doc_id", "rank"]
    runs = pl.DataFrame(results, names, orient="row")
    labels = runs.select("query_id", "doc_id", grade=3 * (pl.col("doc_id") == "a")).unique()
    shop.add_tables(own_runs=runs, own_qrels=labels)
    model = "{{ config(event_time='logged_at') }} select * from analytics.own_runs"
    write(shop.folder / "models" / "runs.sql", model)
    shop.set_vars(
        rankmart_runs="{{ ref('shop', 'runs') }}",
        rankmart_qrels="analytics.own_qrels",
        rankmart_baseline="live",
        rankmart_metric="mrr",
        rankmart_max_drop=0.01,
        rankmart_shared_queries=True,
        rankmart_min_present=0,
        rankmart_features=["gate", "dashboard"],
    )
    return shop


def kept_rows(shop):
    return {t: sorted(shop.values(f"select * from rankmart__{t}"), key=repr) for t in KEPT}


def test_a_sampled_build_neither_passes_the_gate_nor_enters_the_history(shop):
    assert "rankmart gate: fail" in shop.dbt("build", ok=False)
    before = kept_rows(shop)
    assert all(before.values())

    said = shop.dbt("build", *WINDOW, ok=False)
    assert shop.values("select n_queries, delta from rankmart__comparisons") == [(20, 0)]
    assert "rankmart gate: inconclusive" in said
    assert "rankmart caution: This build ran under dbt --sample" in said
    assert kept_rows(shop) == before
    assert "--sample" in refusal("gate", *shop.location)


def test_the_retry_of_a_sampled_build_is_sampled_too(shop, postgres):
    postgres.cursor().execute("alter table analytics.own_qrels rename to away")
    shop.dbt("build", *WINDOW, ok=False)
    postgres.cursor().execute("alter table analytics.away rename to own_qrels")
    assert "rankmart gate: inconclusive" in shop.dbt("retry", ok=False)
    assert shop.values("select count(*) from rankmart__evaluations") == [(0,)]


def test_the_history_runs_hooks_outside_the_transaction(shop, postgres):
    postgres.cursor().execute("create table hooked (moment text)")
    hooks = {
        f"+{moment}-hook": {"sql": f"insert into hooked values ('{moment}')", "transaction": False}
        for moment in ("pre", "post")
    }
    file = shop.folder / "dbt_project.yml"
    project = yaml.safe_load(file.read_text())
    project["models"]["rankmart"]["marts"]["history"] = {"rankmart__evaluations": hooks}
    file.write_text(yaml.safe_dump(project))
    shop.dbt("run", "--select", "+rankmart__evaluations")
    assert shop.values("select moment from public.hooked order by 1") == [("post",), ("pre",)]
