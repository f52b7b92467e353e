"""The var rankmart_features."""

import json
from pathlib import Path

import pytest

import rankmart
from rankmart import SettingsError
from rankmart.common.macros import Macros
from rankmart.warehouse.engine.graph import MODELS
from rankmart.warehouse.engine.runner import drafted, in_memory
from rankmart.warehouse.location import find_target
from support.collections import grades, ranked
from support.commands import cli, refusal, write
from support.consumer import Consumer

RULES = {"rankmart_max_drop": 0, "rankmart_min_coverage": 0}


@pytest.mark.parametrize("target", ["duckdb", "postgres"], indirect=True)
def test_by_default_a_consumer_gets_the_core_and_the_gate(target):
    shop = Consumer(target)
    shop.add_vars(**RULES)
    shop.dbt("build", "--warn-error")
    nodes = json.loads(Path("target/manifest.json").read_text())["nodes"].values()
    ours = {n["name"] for n in nodes if n["unique_id"].startswith("model.rankmart.")}
    assert ours == {name for name, model in MODELS.items() if model.feature in (None, "gate")}
    assert len(ours) <= 48
    assert shop.values(
        "select gate.verdict, comparisons.delta, mean from (select system_name, delta"
        " from rankmart__comparisons where metric = 'mrr') as comparisons"
        " join rankmart__gate as gate using (system_name) join rankmart__history as history"
        " using (system_name) where history.metric = 'mrr' and history.dimension = 'all'"
    ) == [("pass", 0.5, 1)]

    if target == "postgres":
        said = cli("build", "--min", "mrr=2", "--output", "report", *shop.location, code=1).stdout
        assert "next shows no detectable difference from live" in said
        assert "Gate: fail" in Path("report/report.md").read_text()


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({}, "gate"),
        ({"baseline": None}, "gate reference archive query_history"),
        ({"as_of": "2026-01-05"}, "gate reference archive query_history"),
        ({"stratify": "shelf", "docs": "products", "demo": False}, "gate"),
        ({"reference": "previous"}, "gate reference archive query_history"),
        ({"judges": ["mock"]}, "gate judges agreement pool costs"),
        ({"min_kappa": 0, "holdout": "50%"}, "gate holdout agreement"),
        ({"suites": {"a": None, "b": {"audit": "graded"}}}, "gate audit unknowns pool"),
        ({"features": [], "judge": "mock"}, ""),
        ({"features": "changes, pool"}, "changes pool"),
        ({"features": ["query_history_days", "aggregate", "small"]}, ""),
        ({"features": "all"}, " ".join(Macros().feature_definitions())),
    ],
)
def test_the_vars_decide_which_features_are_on(variables, expected):
    variables = {"baseline": "live"} | variables
    macros = Macros({f"rankmart_{name}": value for name, value in variables.items()})
    assert macros.switched_on_features() == expected.split()


def test_an_input_switches_its_feature_on_under_a_bare_build(postgres):
    shop = Consumer("postgres")
    votes = "select 'j' as judge_name, 2 as query_id, 15 as doc_id, 3 as grade"
    votes += ", 'It fits.' as reason, 0.002 as cost_usd"
    write(shop.folder / "models" / "votes.sql", votes)
    shop.add_vars(rankmart_judgments="{{ ref('shop', 'votes') }}")
    shop.dbt("build", "--warn-error")
    judged = "select doc_id, grade from rankmart__labels where label_source = 'judge'"
    assert shop.values(judged) == [("15", 3)]
    assert shop.values("select reason, cost_usd from rankmart__votes") == [("It fits.", 0.002)]


def test_the_cli_adds_what_its_flags_and_files_need(postgres):
    shop = Consumer("postgres")
    shop.dbt("build", "--select", "package:shop", "--exclude", "quality_dashboard")
    cli("load", "--judgments", write("votes.txt", "2 0 15 3\n1 0 10 3\n1 0 9 0"), *shop.location)
    said = shop.dbt("run", "--select", "stg_rankmart__inputs", ok=False)
    assert "Add judges to the var rankmart_features, as in [gate, judges]" in said

    cli("build", "--holdout", "50%", *shop.location)
    assert shop.values("select count(*) from rankmart__votes where doc_id = '15'") == [(1,)]
    assert shop.values("select count(*) from rankmart__holdout") == [(2,)]
    assert "only 2 gold pairs" in cli("gate", "--min-kappa", -1, *shop.location, code=3).stdout
    assert "Add changes to" in refusal("sql", "from rankmart__overlap", *shop.location)


def test_commands_name_the_feature_that_is_off():
    shop = Consumer("duckdb")
    shop.add_vars(**RULES, rankmart_features=["gate"])
    shop.dbt("build")
    cli("export", "--output", "copy.duckdb", *shop.location)
    for feature, *arguments in [
        ("agreement", "gate", "--min-kappa", 0.5),
        ("judges", "build", "--judge", "mock"),
        ("reference", "compare"),
        ("unknowns", "queue", "--output", "queue.csv"),
        ("pool", "sql", "select * from rankmart__pool"),
    ]:
        assert f"Add {feature} to the var rankmart_features" in refusal(*arguments, *shop.location)
    files = ("--run", write("a.run", "1 Q0 10 1 1 x"), "--qrels", write("a.txt", "1 0 10 3"))
    assert "archive was off" in refusal("evaluate", *files, "--reference", "copy.duckdb")


def build(features, **flags):
    """Every model that is switched on, whether it is idle or not."""
    with find_target().connect() as connection:
        selectors = ["tag:", *(f"+{name}" for name in MODELS)]
        request, variables = {"flags": flags, "demo": False}, {"rankmart_features": features}
        with drafted(connection, selectors, request, variables, in_memory):
            query = f"select mean from {connection.ref('rankmart__system_metrics')}"
            return connection.rows(f"{query} where metric = 'mrr'").values


@pytest.mark.parametrize("features", [[], *([name] for name in Macros().feature_definitions())])
def test_each_feature_builds_alone(features):
    rankmart.load(runs=ranked(q="a b"), qrels=grades(q={"b": 3}))
    assert build(features) == [(0.5,)]


@pytest.mark.parametrize(
    ("features", "inputs", "flags", "words"),
    [
        ([], {}, {"max_drop": ["0"]}, "gate is off, and --max-drop needs it"),
        (["gate"], {}, {"reference": "1"}, "Add reference to the var rankmart_features"),
        (["gate"], {"judgments": grades(q={"a": 1})}, {}, "the input judgments needs it"),
        ("gate,judges", {"audit": grades(q={"a": 1})}, {}, "audit is off"),
        (["gates"], {}, {}, "lists gates, which is not a feature"),
    ],
)
def test_what_needs_a_feature_that_is_off_names_the_switch(features, inputs, flags, words):
    rankmart.load(runs=ranked(q="a b"), qrels=grades(q={"b": 3}), **inputs)
    with pytest.raises(SettingsError, match=words):
        build(features, **flags)
