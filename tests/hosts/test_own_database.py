"""What only rankmart's own DuckDB file does: it has views for detail, and it spills to disk."""

import shutil

import duckdb
import polars as pl

import rankmart
from rankmart.warehouse.engine.graph import MODELS
from support.commands import values

QRELS = {"q": {"a": 3, "b": 0}, "r": {"c": 3, "d": 0}}
RUNS = {"old": {"q": ["b", "a"], "r": ["d"]}, "new": {"q": ["a", "b"], "r": ["d"]}}
CAUSES = "select system_name, query_id, cause from rankmart__diagnosis where cause is not null"


def test_every_table_reads_the_same_from_a_renamed_copy_after_a_later_load():
    rankmart.evaluate(runs=RUNS, qrels=QRELS)
    public = [name for name, model in MODELS.items() if model.is_public]

    def contents(file, name):
        with duckdb.connect() as client:
            client.execute(f"attach '{file}' as {name} (read_only)")
            queries = (f"select t::text from {name}.{table} as t order by 1" for table in public)
            return [client.execute(query).fetchall() for query in queries]

    before = contents("rankmart.duckdb", "rankmart")
    assert len(before[public.index("rankmart__result_changes")]) == 2
    rankmart.load(runs={"new": {"q": ["b"]}})
    shutil.move("rankmart.duckdb", "other.duckdb")
    assert contents("other.duckdb", "elsewhere") == before


def test_the_diagnosis_is_the_same_as_a_view_and_as_a_table():
    alone = [("old", "q", "ranked too low"), ("old", "r", "not returned")]
    for runs in (RUNS, {"old": RUNS["old"]}, RUNS):
        rankmart.evaluate(runs=runs, qrels=QRELS)
        assert values(f"{CAUSES} and system_name = 'old' order by query_id") == alone


def test_work_that_does_not_fit_the_default_memory_is_done_without_that_limit(monkeypatch):
    monkeypatch.setattr("rankmart.warehouse.file_target._FEWEST_BYTES", 20_000_000)
    docs = [{"doc_id": doc_id, "text": doc_id * 9_000_000} for doc_id in "abcd"]
    evaluation = rankmart.evaluate(runs=RUNS, qrels=QRELS, docs=pl.DataFrame(docs), metric="mrr")
    assert evaluation.system_metrics["mean"].to_list() == [0.25, 0.5]
    assert values("select sum(length(text)) from rankmart__docs") == [(36_000_000,)]
