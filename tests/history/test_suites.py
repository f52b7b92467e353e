"""Suites keep their inputs, settings and history apart."""

import json
from pathlib import Path

import pytest

import rankmart
from rankmart import InputError, SettingsError
from rankmart.common.macros import Macros
from support.collections import grades, ranked
from support.commands import cli, refusal, values, write

QRELS = grades(q={"a": 3, "b": 0})
GOOD, BAD = ranked(q="a b"), ranked(q="b a")
SUITES = {"site": {"metrics": ["mrr"], "max_drop": 0}, "suggest": None}


def settings(variables, context=(), **request):
    return Macros(variables, request, context=dict(context)).settings(may_be_demo=False)


def test_a_flag_beats_the_command_line_which_beats_the_suite_which_beats_a_var():
    variables = {"rankmart_suites": SUITES, "rankmart_metric": "map", "rankmart_seed": 4}
    found = settings(variables)
    assert (found["suite"], found["metric"], found["seed"]) == ("site", ["mrr"], 4)
    assert settings(variables | {"rankmart_suite": "suggest"})["metric"] == ["map"]
    assert settings(variables, flags={"suite": "suggest"})["max_drop"] == []
    assert settings(variables, flags={"metric": ["err"]})["metric"] == ["err"]
    command_line = {"invocation_args_dict": {"vars": {"rankmart_metric": "map"}}}
    assert settings(variables, command_line)["metric"] == ["map"]


def test_runs_that_no_suite_uses_are_still_the_default():
    own = {"rankmart_suites": {"suggest": {"runs": "b"}}, "rankmart_runs": "a"}
    assert Macros(own).suite_names() == ["default", "suggest"]
    assert Macros(own | {"rankmart_suites": SUITES}).suite_names() == ["site", "suggest"]


@pytest.mark.parametrize(
    ("variables", "words"),
    [
        ({"suites": SUITES, "suite": "sight"}, "no suite sight.*site, suggest"),
        ({"suites": {"site": {"max_dorp": 0}}}, "site has max_dorp, which is not an input"),
        ({"suites": {"site": {"rankmart_seed": 1}}}, "has rankmart_seed.*without rankmart_"),
        ({"suites": {"site": {"features": ["gate"]}}}, "site has features"),
        ({"suites": {"site": {"metric": "mrr", "metrics": "map"}}}, "gives metric again"),
        ({"suites": {"site": {"seed": "x"}}}, "seed of the suite site is x"),
        ({"suites": ["site"]}, "must map each name"),
    ],
)
def test_a_bad_suite_is_named(variables, words):
    with pytest.raises(SettingsError, match=words):
        settings({f"rankmart_{name}": value for name, value in variables.items()})


def test_previous_history_and_compare_stay_within_a_suite():
    given = {"qrels": QRELS, "metric": "mrr"}
    rankmart.evaluate(runs={"s": GOOD}, suite="site", **given)
    rankmart.evaluate(runs={"s": BAD}, suite="suggest", **given)
    found = rankmart.evaluate(
        runs={"s": BAD}, suite="site", reference="previous", max_drop=0, **given
    )
    assert found.gate.select("verdict", "value").rows() == [("fail", 0.5)]

    listed = cli("history", "--format", "json")
    assert [row["evaluation_number"] for row in json.loads(listed.stdout)] == [1, 3]
    assert "to see another: suggest" in listed.stderr
    assert "Before: evaluation 1" in cli("compare").stdout
    assert "no evaluation 2 in the suite site" in refusal("compare", 2, 3)
    assert "no evaluation previous" in refusal("compare", "--suite", "suggest")
    cli("gate", "--suite", "site", "--reference", 2, code=3)
    assert "belongs to the suite site" in refusal("gate", "--suite", "suggest")
    cli("report", "--output", "report")
    report = json.loads(Path("report/report.json").read_text())
    assert [row["evaluation_number"] for row in report["history"]] == [1, 3]

    cli("export", "--output", "main.duckdb")
    elsewhere = given | {"runs": {"s": BAD}, "db": "pr.duckdb", "reference": "main.duckdb"}
    assert rankmart.evaluate(**elsewhere, suite="suggest", max_drop=0).gate["value"][0] == 0
    with pytest.raises(InputError, match=r"no evaluation of the suite default.*site, suggest"):
        rankmart.evaluate(**elsewhere)


def test_all_suites_builds_each_on_its_own_files_and_rules():
    write(
        "rankmart.yml", "metric: mrr\nsuites:\n  empty:\n  site: {min: 0.9}\n  suggest: {min: 0.4}"
    )
    rankmart.load(runs={"s": BAD}, qrels=QRELS, suite="site")
    rankmart.load(runs={"t": BAD}, qrels=QRELS, suite="suggest")
    assert "Left out: empty, suggest" in cli("build", "--suite", "site", code=1).stderr
    # Another suite's load does not outdate this one.
    rankmart.load(runs={"t": GOOD}, suite="suggest")
    cli("gate", "--suite", "site", code=1)

    said = cli("build", "--all-suites", "--output", "reports", code=2)
    assert "Error in the suite empty: There are no runs" in said.stderr
    assert "Left out" not in said.stderr
    assert (
        said.stdout.index("Gate: fail")
        < said.stdout.index("Suite suggest")
        < said.stdout.index("Gate: pass")
    )
    assert "reports/site/report.html" in said.stdout
    trend = (
        "select suite, system_name, mean from rankmart__trend where dimension = 'all' order by 1"
    )
    assert values(trend) == [("site", "s", 0.5), ("suggest", "t", 1)]
    assert "takes no --suite" in refusal("build", "--all-suites", "--suite", "site")
