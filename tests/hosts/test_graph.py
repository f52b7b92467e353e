"""The graph runs one way, and a feature meets the core only where it is meant to."""

import json
import re
from pathlib import Path

import jinja2
import pytest
import yaml

from rankmart.common.macros import Macros, input_kinds
from rankmart.common.settings import DEFINITIONS
from rankmart.warehouse.engine.graph import MODELS, select_models
from support.commands import ROOT, dbt
from support.shared_parse import SETTINGS_READ_BY_THE_PARSE

STAGES = ("inputs", "labels", "metrics", "statistics", "publish")
HISTORY = {name for name, model in MODELS.items() if model.is_appended}
# Each core model that reads a feature, with those that it reads.
MEETING_POINTS = {
    "stg_rankmart__relation_results": {"clicks"},
    "int_rankmart__population": {"judges", "clicks"},
    "rankmart__settings": {"judges", "evals"},
    "rankmart__metrics": {"evals"},
    "rankmart__labels": {"judges", "pool"},
    "rankmart__query_metrics": {"evals"},
    "rankmart__system_metrics": {"evals"},
    "stg_rankmart__lists": {"fusion"},
    "int_rankmart__results": {"audit", "pool", "fusion"},
    "int_rankmart__observations": {"audit", "judges"},
    "rankmart__history": {"reference"},
    "rankmart__evaluations": {"gate", "query_history", "reference", "dashboard", "clicks"},
    "int_rankmart__input_cautions": {"judges"},
    "rankmart__cautions": {"judges", "clicks", "agreement", "audit", "unknowns", "evals", "fusion"},
    "int_rankmart__contents": set(Macros().feature_definitions())
    - {"archive", "query_history", "dashboard"},
    "rankmart__history_inputs": {"archive", "evals"},
}


def ancestors(name):
    return set(select_models([f"+{name}"], lambda feature: True)) - {name}


def test_no_staging_model_reads_a_later_layer():
    for name, model in MODELS.items():
        if name.startswith("stg_"):
            assert all(parent.startswith("stg_") for parent in model.parents), name


def test_the_core_runs_from_inputs_to_publishing():
    stage = {
        model["name"]: place
        for place, name in enumerate(STAGES)
        for model in yaml.safe_load((ROOT / f"models/marts/_{name}.yml").read_text())["models"]
    }
    for name, place in stage.items():
        assert [other for other in ancestors(name) if stage.get(other, 0) > place] == [], name


def test_the_history_comes_after_all_else_and_the_gates_table_last():
    later = {
        "rankmart__trend",
        "rankmart__query_facts",
        "rankmart__gate",
        "rankmart__gate_checkpoint",
    }
    for name in HISTORY:
        assert MODELS.keys() - HISTORY - later <= ancestors(name), name
    assert MODELS.keys() - ancestors("rankmart__gate") == {
        "rankmart__gate",
        "rankmart__gate_checkpoint",
    }
    # Under dbt, the model of evaluations adds the waiting rows of its own parents.
    of_evaluations = {name for name in HISTORY if "evaluation_id" in MODELS[name].columns}
    assert HISTORY & set(MODELS["rankmart__evaluations"].parents) == of_evaluations - {
        "rankmart__evaluations"
    }


def test_a_changed_input_rebuilds_every_model():
    """Else slim CI would mix this build's tables with those of production's last suite."""
    first = "stg_rankmart__inputs"
    assert [name for name in MODELS if first not in ancestors(name)] == [first]


def test_features_meet_the_core_at_named_points():
    found = {
        name: features
        for name, model in MODELS.items()
        if not model.feature and (features := {MODELS[p].feature for p in model.parents} - {None})
    }
    assert found == MEETING_POINTS


def test_each_model_of_a_feature_has_its_switch():
    for name, model in MODELS.items():
        if not model.is_python:
            switch = re.findall(r"enabled=rankmart.feature_is_on\('(\w+)'\)", read(model.path))
            assert switch == [model.feature] * bool(model.feature), name


def test_a_python_model_is_switched_as_the_macro_says():
    """Its switch is in a .yml file, which cannot call the macro."""
    names = Macros().var_names()
    lists = [
        "",
        [],
        "all",
        "gate,judges",
        ["gates"],
        *([f] for f in Macros().feature_definitions()),
    ]
    projects = [
        {},
        *({"rankmart_features": listed, "rankmart_judge": "mock"} for listed in lists),
        *({f"rankmart_{name}": value} for name in names for value in ("x", "", None, False)),
        *({"rankmart_suites": {"site": {name: "x"}}} for name in names),
    ]
    for name, model in MODELS.items():
        if model.is_python and model.feature:
            (file,) = (ROOT / model.path).parent.glob("*.yml")
            (entry,) = (m for m in yaml.safe_load(file.read_text())["models"] if m["name"] == name)
            switch = jinja2.Template(entry["config"]["enabled"])
            for variables in projects:
                found = switch.render(var=variables.get, modules={"re": re}, project_name="shop")
                expected = Macros(variables).feature_is_on(model.feature)
                assert found == str(expected), f"Run `make graph`: {name}, {variables}"


def test_settings_do_not_change_what_dbt_parses():
    """The tests rely on this when they share a parse. Nor may a bad value stop a user's parse."""

    def parsed(**variables):
        dbt("parse", variables={f"rankmart_{name}": value for name, value in variables.items()})
        nodes = json.loads(Path("target/manifest.json").read_text())["nodes"]
        return {
            n: (node["config"], {*node["depends_on"].get("nodes", [])}) for n, node in nodes.items()
        }

    by_kind = {"boolean": True, "date": "2026-01-05", "mapping": {"a": 1}, "gain": "linear"}
    settings = {
        name: by_kind.get(definition["kind"], definition.get("choices", [1])[-1])
        for name, definition in DEFINITIONS.items()
        if name not in SETTINGS_READ_BY_THE_PARSE
    }
    inputs = {kind: f"own_{kind}" for kind in input_kinds()}
    assert parsed(**settings | inputs | {"metric": "map", "depth": "deep"}) == parsed()


def test_the_runner_fails_on_what_it_does_not_know():
    with pytest.raises(jinja2.UndefinedError, match="'ref' is undefined"):
        Macros().render_model(MODELS["rankmart__inputs"].path)
    with pytest.raises(AttributeError, match="no macro nothing"):
        Macros().nothing()


def read(path):
    return (ROOT / path).read_text(encoding="utf-8")
