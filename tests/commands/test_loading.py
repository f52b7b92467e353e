import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import rankmart
from rankmart.warehouse.duckdb_connection import DuckDBConnection
from support.commands import cli, everything, refusal, values, write

MEANS = "select system_name, mean from rankmart__system_metrics order by 1"


@pytest.fixture(autouse=True)
def files(own_folder):
    write("qrels.txt", "q 0 a 2\nq 0 b 0")
    write("old.run", "q Q0 b 1 2.0 x\nq Q0 a 2 1.0 x")
    write("new.run", "q Q0 a 1 2.0 x")


def test_loading_twice_changes_nothing_and_a_changed_run_keeps_its_older_version():
    load = ("load", "--qrels", "qrels.txt", "--run", "old.run", "--system", "new.run")
    assert "runs old: 2 rows, loaded" in cli(*load).stdout
    before = everything()
    assert "runs old: 2 rows, already stored" in cli(*load).stdout
    assert everything() == before

    write("old.run", "q Q0 c 1 2.0 x")
    cli("load", "--run", "old.run")
    cli("build", "--metric", "mrr")
    assert values(MEANS) == [("new", 1), ("old", 0)]
    assert values("select baseline_name from rankmart__comparisons") == [("old",)]
    assert values(
        "select generation, doc_id from rankmart_store__selections"
        " join rankmart_store__lists using (load_id)"
        " join rankmart_store__results using (load_id, list_number)"
        " where input_name = 'old' order by all"
    ) == [(1, "a"), (1, "b"), (2, "c")]


def test_evaluate_scores_only_its_own_files():
    write("more.txt", "q 0 c 3\nr 0 c 3")
    cli("load", "--qrels", "more.txt", "--run", "new.run")
    cli("evaluate", "--qrels", "qrels.txt", "--run", "mine=old.run", "--metric", "map")
    assert values(MEANS) == [("mine", 0.5)]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("load", "--run", "new.run", "--run", "broken.run"), ["broken.run", "2"]),
        (("load", "--run", "x=new.run", "--run", "x=old.run"), ["both be named x"]),
        (
            ("load", "--qrels", "qrels.txt", "--qrels", "other.txt"),
            ["2 in qrels.txt", "3 in other.txt"],
        ),
        (("load", "--run", "absent.run"), ["absent.run"]),
        (("load",), ["nothing to load"]),
    ],
)
def test_a_refused_load_changes_nothing(arguments, words):
    write("broken.run", "q Q0 a 1 2.0 x\nq Q0 b")
    write("other.txt", "q 0 a 3")
    cli("load", "--qrels", "qrels.txt", "--run", "old.run")
    before = everything()
    message = refusal(*arguments)
    assert all(word in message for word in words), message
    assert everything() == before


def test_a_refused_evaluation_leaves_the_last_one_whole():
    cli("evaluate", "--qrels", "qrels.txt", "--run", "old.run", "--run", "new.run")
    before = everything()
    evaluate = ("evaluate", "--qrels", "qrels.txt", "--run", "new.run")
    assert "not among the systems: new" in refusal(*evaluate, "--baseline", "old")
    assert "--stratify brand names no column" in refusal(*evaluate, "--stratify", "brand")
    assert "ndgc@10 is not a metric" in refusal(*evaluate, "--metric", "ndgc@10")
    assert "no labels" in refusal("evaluate", "--run", "new.run")
    assert "no runs" in refusal("evaluate", "--qrels", "qrels.txt")
    assert "out of range" in refusal(*evaluate, "--min", "1e30")
    assert everything() == before
    assert values("select * from duckdb_tables() where table_name like 'draft%'") == []


@pytest.mark.parametrize(
    "last_step", ['"rankmart__gate" as', 'rankmart_store__selections" by name']
)
def test_an_evaluation_that_fails_at_its_last_step_is_not_in_the_history(last_step, monkeypatch):
    cli("load", "--run", "new.run")
    cli("evaluate", "--qrels", "qrels.txt", "--run", "old.run")
    before, execute = everything(), DuckDBConnection.execute

    def failing(self, sql):
        execute(self, "select error('broken')" if last_step in sql else sql)

    monkeypatch.setattr(DuckDBConnection, "execute", failing)
    assert "broken" in refusal("evaluate", "--qrels", "qrels.txt", "--run", "new.run", "--min", 0)
    assert everything() == before


def test_frames_of_each_library_score_as_the_file_does():
    run = {"query_id": ["q", "q"], "doc_id": ["b", "a"], "score": [2.0, 1.0]}
    evaluation = rankmart.evaluate(
        runs={
            "file": "old.run",
            "polars": pl.DataFrame(run),
            "pandas": pd.DataFrame(run),
            "arrow": pa.table(run),
        },
        qrels="qrels.txt",
        metric="mrr",
        db="odd {{ name }}/it's main.v2.duckdb",
    )
    assert evaluation.system_metrics.select("system_name", "mean").rows() == [
        ("file", 0.5),
        ("polars", 0.5),
        ("pandas", 0.5),
        ("arrow", 0.5),
    ]


def test_a_grade_map_counts_only_where_it_was_applied():
    write("qrels.txt", "q 0 a 1\nq 0 b 0")
    load = (
        "load",
        "--qrels",
        "qrels.txt",
        "--run",
        "new.run",
        "--judgments",
        write("j", "q 0 b 1"),
    )
    cli(*load)
    assert "not loaded with this grade map" in refusal("build", "--grade-map", "0=0,1=2")
    cli(*load, "--grade-map", "0=0,1=2")
    cli("build", "--grade-map", "0=0,1=2", "--metric", "mrr")
    assert values(MEANS) == [("new", 1)]


def test_long_documents_load_whatever_memory_a_run_is_given():
    docs = pl.DataFrame({"doc_id": range(2_100)}).with_columns(text=pl.lit("word " * 20_000))
    assert [loaded.n_rows for loaded in rankmart.load(docs=docs)] == [2_100]


@pytest.mark.parametrize("limit", ["lots", "100MB"])
def test_a_memory_limit_that_cannot_be_kept_is_refused(limit):
    assert "Give 500MB or more" in refusal("load", "--run", "a.run", "--memory-limit", limit)
