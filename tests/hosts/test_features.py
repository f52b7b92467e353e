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

RULES = {"rankmart_features": ["gate"], "rankmart_max_drop": 0, "rankmart_min_coverage": 0}


@pytest.mark.slow
@pytest.mark.parametrize("target", ["duckdb", "postgres"], indirect=True)
def test_a_consumer_with_only_the_gate(target):
    shop = Consumer(target)
    shop.add_vars(**RULES)
    shop.dbt("build", "--warn-error")
    nodes = json.loads(Path("target/manifest.json").read_text())["nodes"].values()
    ours = {n["name"] for n in nodes if n["unique_id"].startswith("model.rankmart.")}
    assert ours == {name for name, model in MODELS.items() if model.feature in (None, "gate")}
    assert len(ours) <= 35
    assert shop.values(
        "select verdict, comparisons.delta, mean from (select system_name, delta"
        " from rankmart__comparisons where metric = 'mrr') as comparisons"
        " join rankmart__gate using (system_name) join rankmart__history as history"
        " using (system_name) where history.metric = 'mrr' and history.dimension = 'all'"
    ) == [("pass", 0.5, 1)]

    if target == "postgres":
        said = cli("build", "--min", "mrr=2", "--output", "report", *shop.location, code=1).stdout
        assert "next shows no detectable difference from live" in said
        assert "Gate: fail" in Path("report/report.md").read_text()


@pytest.mark.slow
def test_commands_name_the_feature_that_is_off():
    shop = Consumer("duckdb")
    shop.add_vars(**RULES)
    shop.dbt("build")
    cli("export", "--output", "copy.duckdb", *shop.location)
    for feature, *arguments in [
        ("judges", "build", "--judge", "mock"),
        ("agreement", "gate", "--min-kappa", 0.5),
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


@pytest.mark.slow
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
        (["gates"], {}, {}, "lists gates, which is no feature"),
    ],
)
def test_what_needs_a_feature_that_is_off_names_the_switch(features, inputs, flags, words):
    rankmart.load(runs=ranked(q="a b"), qrels=grades(q={"b": 3}), **inputs)
    with pytest.raises(SettingsError, match=words):
        build(features, **flags)
