"""The tables for BI, and the bundle that reads them."""

import zipfile
from pathlib import Path

import duckdb
import polars as pl
import yaml

import rankmart
from support.commands import ROOT, cli, refusal, rows, values
from support.consumer import Consumer
from support.manual import blocks

QRELS = {"q": {"a": 3, "b": 0}, "r": {"a": 3, "b": 0}}


def evaluate(day, new, queries, **settings):
    runs = {"old": dict.fromkeys(QRELS, ("a", "b")), "new": dict.fromkeys(QRELS, tuple(new))}
    named = list(queries)
    queries = pl.DataFrame({"query_id": list(QRELS), "query_text": ["sofa", "rug"]} | queries)
    settings = {"metric": "mrr", "max_drop": 0.1, "as_of": f"2026-01-{day:02}"} | settings
    rankmart.evaluate(runs=runs, qrels=QRELS, queries=queries, query_column=named, **settings)


def test_the_wide_table_and_the_gates_history_span_suites_and_dates():
    evaluate(1, "ab", {"shelf": ["007", "008"]})
    evaluate(2, "ab", {"shelf": ["x", "y"]})
    evaluate(2, "ba", {"shelf": ["007", "009"], "mrr": [1.5, 2]})
    evaluate(2, "ab", {}, suite="app", metric="precision@1")
    columns = "suite, day(as_of_date), mrr, mrr_delta, precision_1, shelf, query_mrr"
    wide = f"select {columns} from rankmart__query_facts"
    assert values(f"{wide} where system_name = 'new' and query_text = 'rug' order by 1, 2") == [
        ("app", 2, None, None, 1, None, None),
        ("default", 1, 1, 0, None, "008", None),
        ("default", 2, 0.5, -0.5, None, "009", 2),
    ]
    gates = values("select verdict from rankmart__history_gate order by evaluated_at")
    assert gates == [("pass",), ("pass",), ("fail",), ("pass",)]

    evaluate(9, "ab", {}, query_history_days=8)
    assert values("select distinct day(as_of_date) from rankmart__query_facts order by 1") == [
        (2,),
        (9,),
    ]
    cli("prune", "--before", "2026-01-09", "--suite", "default", "--yes")
    for table in ("query_facts", "history_gate", "history_verdicts", "history_query_fields"):
        assert values(f"select count(distinct evaluation_id) from rankmart__{table}") == [(2,)]


def test_each_dataset_has_its_columns_in_a_copy_that_duckdb_1_can_open():
    cli("demo", "--days", 2, "--with-clicks", "--judge", "mock")
    assert "no password" in refusal("dashboard", "-o", "a.zip", "--uri", "postgresql://a:b@c/d")
    cli("dashboard", "--output", "bundle.zip")
    with zipfile.ZipFile("bundle.zip") as bundle:
        datasets = [yaml.safe_load(bundle.read(n)) for n in bundle.namelist() if "/datasets/" in n]
    names = {dataset["table_name"].split()[1] for dataset in datasets}
    assert names >= {"headline", "segments", "falls", "judges", "online"}
    with duckdb.connect("bundle.duckdb", read_only=True) as copy:
        for dataset in datasets:
            columns = ", ".join(column["column_name"] for column in dataset["columns"])
            assert copy.sql(f"select {columns} from ({dataset['sql']})").fetchall(), dataset["sql"]
    # The header's version number. 64 is that of DuckDB 1.0.
    assert int.from_bytes(Path("bundle.duckdb").read_bytes()[12:20], "little") == 64
    assert len(rows("select * from rankmart__evaluations")) == 2


def test_a_project_without_judges_and_the_semantic_layer(postgres):
    shop = Consumer("postgres")
    shop.add_vars(rankmart_features=["dashboard"], rankmart_metric="ndcg@10")
    for language, content in blocks((ROOT / "docs" / "dashboard.md").read_text(encoding="utf-8")):
        if content.startswith(("# models/", "-- models/")):
            (shop.folder / content.split()[1]).write_text(content)
            assert language in ("yaml", "sql")
    shop.dbt("build", "--warn-error")
    assert "search_ndcg" in Path("target/semantic_manifest.json").read_text()
    assert shop.values("select count(ndcg_10) > 0 from rankmart__query_facts") == [(True,)]

    cli("dashboard", "--output", "bundle.zip", *shop.location)
    with zipfile.ZipFile("bundle.zip") as bundle:
        text = b"".join(map(bundle.read, bundle.namelist())).decode()
    assert "shop:XXXXXXXXXX@127.0.0.1" in text and "unused" not in text
    assert "Headline" in text and "Judges against people" not in text
