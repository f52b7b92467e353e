"""The same inputs give the same verdict, and a setting means what was typed."""

import json
from pathlib import Path

import polars as pl
import pytest

import rankmart
from rankmart import InputError, SettingsError
from support.collections import grades, ranked
from support.commands import cli, refusal, values, write
from support.consumer import Consumer
from support.relations import built_on

QUERIES = [f"q{n}" for n in range(8)]
QRELS = grades(**{query: {"a": 3, "b": 0} for query in QUERIES})
GOOD, BAD = (ranked(**dict.fromkeys(QUERIES, order)) for order in ("a b", "b a"))
REASON = "select reason from rankmart__gate"


def evaluate(*arguments, code=0):
    QRELS.write_csv("qrels.csv")
    GOOD.write_csv("good.csv")
    BAD.write_csv("bad.csv")
    return cli("evaluate", "--qrels", "qrels.csv", "--metric", "mrr", *arguments, code=code)


def test_a_retry_meets_the_same_reference_until_a_new_start_is_made():
    rule = ("--reference", "previous", "--max-drop", 0)
    for _ in range(2):
        evaluate("--run", "s=good.csv", *rule, code=3)
    evaluate("--run", "s=good.csv", *rule, "--accept")
    evaluate("--run", "s=bad.csv", *rule, code=1)
    evaluate("--run", "s=bad.csv", *rule, "--metric", "map", code=1)
    # Fetched again: other bytes, the same rankings.
    BAD.with_columns(latency_ms=7).write_csv("again.csv")
    evaluate("--run", "s=again.csv", *rule, "--metric", "map", code=1)
    assert "in evaluation 3" in values(REASON)[0][0]

    evaluate("--run", "s=bad.csv")
    evaluate("--run", "s=bad.csv", *rule)


def test_a_retry_that_is_gated_afterwards():
    evaluate("--run", "s=good.csv")
    for _ in range(2):
        evaluate("--run", "s=bad.csv")
        cli("gate", "--reference", "previous", "--max-drop", 0, code=1)


def test_gate_refuses_only_after_a_load_that_changed_something():
    evaluate("--run", "good.csv", "--run", "new=good.csv", "--max-drop", 0)
    cli("load", "--run", "new=good.csv")
    cli("gate")
    cli("load", "--run", "new=bad.csv")
    assert "new has been loaded since" in refusal("gate")
    cli("build", code=1)
    cli("gate", "--max-drop", 0, code=1)


def test_a_file_fills_in_but_never_overrules_a_flag_that_equals_the_default():
    evaluate("--run", "good.csv", "--run", "bad.csv", "--max-drop", 0, "--alpha", 0.05, code=1)
    write("rankmart.yml", "alpha: 0.001\nsignificant_only: true")
    assert "adjusted p = 0.0078" in cli("gate", code=1).stdout


def test_a_branch_may_share_its_name_with_a_file(monkeypatch):
    monkeypatch.setenv("GITHUB_HEAD_REF", "main")
    evaluate("--run", "s=good.csv")
    write("main", "A program that someone compiled.")
    evaluate("--run", "s=bad.csv", "--reference", "main", "--max-drop", 0, code=1)
    cli("export", "--output", "copy.duckdb")
    Path("copy.duckdb").rename("copy")
    evaluate("--run", "s=bad.csv", "--reference", "copy", "--max-drop", 0, "--db", "other.duckdb")


@pytest.mark.parametrize(
    ("first", "second", "code"),
    [
        ("bm25", "dense", 0),
        ("baseline", "live_v2", 0),
        ("Dense", "Prod-2026", 3),
        ("new", "old", 3),
    ],
)
def test_a_baseline_that_the_alphabet_chose(first, second, code):
    Path("runs").mkdir()
    BAD.write_csv(f"runs/{first}.csv")
    GOOD.write_csv(f"runs/{second}.csv")
    evaluate("--run", "runs", "--max-drop", 0, "--min", 0.1, code=code)
    said = f"{first} is the baseline only because it comes first in the alphabet"
    assert [said in reason for (reason,) in values(REASON)] == [True, True]
    cli("load", "--run", f"{first}=bad.csv")
    cli("build", "--max-drop", 0, code=code)
    for chosen in [
        ("--run", "runs", "--baseline", first),
        ("--run", f"runs/{first}.csv", "--run", f"runs/{second}.csv"),
    ]:
        assert "alphabet" not in evaluate(*chosen, "--max-drop", 0).output


def relations(*systems):
    return {
        "runs": f"select unnest({list(systems)}) as system_name,"
        " 'q' as query_id, 'a' as doc_id, 1 as rank",
        "qrels": "select 'q' as query_id, 'a' as doc_id, 3 as grade",
    }


def test_a_relation_has_no_order_either():
    with built_on(relations("live", "candidate"), max_drop=0) as select:
        assert select("select verdict from {gate}") == [("inconclusive",)]
    with built_on(relations("live", "candidate"), max_drop=0, baseline="live") as select:
        assert select("select verdict from {gate}") == [("pass",)]


def test_the_file_is_read_as_typed():
    write("rankmart.yml", "baseline: 1.10\nlatin_language: no\nseed: 010")
    evaluation = rankmart.evaluate(runs={"1.1": BAD, "1.10": GOOD}, qrels=QRELS)
    assert [evaluation.settings[n] for n in ("baseline", "latin_language", "seed")] == [
        "1.10",
        "no",
        10,
    ]
    for text in (
        "min: 1\nmin: 0",
        "max_drop: 0\nmax-drop: 1",
        "metric: map\nmetrics: mrr",
        "min: {map: 1, map: 0}",
    ):
        write("rankmart.yml", text)
        assert "again" in refusal("build")


def test_a_var_that_yaml_made_a_number_is_refused_only_if_it_is_unclear():
    with built_on(relations("1.0", "1.1"), baseline=1.1) as select:
        assert select("select baseline_name from {settings}") == [("1.1",)]
    for systems in [("1.1", "1.10"), ("1.10", "2")]:
        with (
            pytest.raises(SettingsError, match="in quotes"),
            built_on(relations(*systems), baseline=1.1),
        ):
            pass


@pytest.mark.parametrize(
    ("separator", "cells", "weight"),
    [
        (",", ["50.000", "987"], None),
        ("\t", ["50.000", "987"], None),
        (";", ["50.000", "2.000"], None),
        (";", ["50.000", "1.234.567"], 50_000),
        (",", ["50.000", "0.250"], 50),
        (",", ["50.000", "1987"], 50),
    ],
)
def test_a_point_that_may_mark_thousands(separator, cells, weight):
    lines = [("query_id", "query", "hits"), ("q0", "x", cells[0]), ("q1", "y", cells[1])]
    queries = write("queries.csv", "\n".join(map(separator.join, lines)))
    inputs = {"runs": GOOD, "qrels": QRELS, "queries": queries}
    if weight:
        rankmart.evaluate(**inputs, weight="hits")
        assert values("select weight from rankmart__queries where query_id = 'q0'") == [(weight,)]
    else:
        rankmart.evaluate(**inputs)
        with pytest.raises(InputError, match="may mark thousands or decimals"):
            rankmart.build(weight="hits")


def test_a_typed_number_is_never_unclear():
    queries = write(
        "q.json", json.dumps([{"query_id": "q0", "hits": 1.125}, {"query_id": "q1", "hits": 3}])
    )
    for given in (queries, pl.read_json(queries)):
        rankmart.evaluate(runs=GOOD, qrels=QRELS, queries=given, weight="hits")
    typed = "select 'q' as query_id, 'x' as query_text, 50::decimal(9, 3) as hits"
    with built_on(relations("s") | {"queries": typed}, weight="hits") as select:
        assert select("select weight from {queries}") == [(50,)]


def test_warn_only_and_require_rules():
    said = evaluate("--run", "good.csv", "--run", "bad.csv", "--max-drop", 0, "--warn-only").stdout
    assert "Gate: fail. This is only a warning" in said
    assert json.loads(cli("gate", "--format", "json").stdout)["verdict"] == "fail"
    cli("gate", "--no-warn-only", code=1)
    assert "No rule is set" in refusal("build", "--require-rules", "--fresh")
    cli("build", "--require-rules", "--min", 0)


def test_warn_only_and_require_rules_under_a_bare_dbt_build():
    shop = Consumer("duckdb", bare=True)
    shop.add_tables(own_runs=BAD.with_columns(system_name=pl.lit("s")), own_qrels=QRELS)
    shop.set_vars(rankmart_runs="own_runs", rankmart_qrels="own_qrels", rankmart_features=["gate"])
    shop.add_vars(rankmart_require_rules=True, rankmart_max_dorp=0)
    assert "No rule is set" in shop.dbt("build", ok=False)
    shop.add_vars(rankmart_min=1, rankmart_warn_only=True)
    assert "WARN=1 ERROR=0" in shop.dbt("build")
    assert shop.values("select verdict from rankmart__gate") == [("fail",)]
