"""The graph runs one way, and a feature meets the core only where it is meant to."""

import re

import jinja2
import pytest
import yaml

from rankmart.common.macros import Macros
from rankmart.warehouse.engine.graph import MODELS, select_models
from support.commands import ROOT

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
    "rankmart__comparisons": {"audit"},
    "rankmart__evidence": {"audit"},
    "rankmart__cautions": {"judges", "clicks", "agreement", "audit", "unknowns", "evals"},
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
    later = {"rankmart__history_query_metrics", "rankmart__trend", "rankmart__gate"}
    later |= {name for name, model in MODELS.items() if model.feature == "dashboard"}
    for name in HISTORY:
        assert MODELS.keys() - HISTORY - later <= ancestors(name), name
    assert ancestors("rankmart__gate") == MODELS.keys() - {"rankmart__gate"}
    assert HISTORY - later - {"rankmart__evaluations"} <= ancestors("rankmart__evaluations")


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


@pytest.mark.parametrize("listed", [None, "", [], *([f] for f in Macros().feature_definitions())])
def test_a_python_model_is_switched_as_the_macro_says(listed):
    """Its switch is in a .yml file, which cannot call the macro."""
    variables = {} if listed is None else {"rankmart_features": listed}
    for name, model in MODELS.items():
        if model.is_python and model.feature:
            (file,) = (ROOT / model.path).parent.glob("*.yml")
            (entry,) = (m for m in yaml.safe_load(file.read_text())["models"] if m["name"] == name)
            switch = jinja2.Template(entry["config"]["enabled"]).render(var=variables.get)
            assert switch == str(Macros(variables).feature_is_on(model.feature)), name


def test_the_runner_fails_on_what_it_does_not_know():
    with pytest.raises(jinja2.UndefinedError, match="'ref' is undefined"):
        Macros().render_model(MODELS["rankmart__inputs"].path)
    with pytest.raises(AttributeError, match="no macro nothing"):
        Macros().nothing()


def read(path):
    return (ROOT / path).read_text(encoding="utf-8")
