"""What `previous` means, and when `gate` must not repeat a verdict."""

import polars as pl
import pytest

import rankmart
from rankmart.operations.job import Job
from support.collections import long_frame, ranked
from support.commands import cli, refusal, values, write
from support.consumer import Consumer

QUERIES = [f"q{number}" for number in range(8)]
QRELS = long_frame({query: {"a": 3, "b": 1, "c": 0} for query in QUERIES}, "grade")
GOOD, BAD, WORSE = (ranked(**dict.fromkeys(QUERIES, docs)) for docs in ("a b c", "b a c", "c b a"))
RULES = {"reference": "previous", "max_drop": 0.01}


def night(run, **settings):
    gate = rankmart.evaluate(runs={"live": run}, qrels=QRELS, **settings).gate
    return gate["verdict"].item() if gate.height else None


@pytest.mark.parametrize("is_dated", [False, True])
def test_a_regression_stays_until_it_is_accepted(is_dated):
    nights = [
        (GOOD, False, "inconclusive"),
        (GOOD, False, "inconclusive"),
        (GOOD, True, "inconclusive"),
        (WORSE, False, "fail"),
        (BAD, False, "fail"),
        (BAD, True, "fail"),
        (BAD, False, "pass"),
    ]
    for day, (run, accept, verdict) in enumerate(nights, start=1):
        date = f"2026-01-0{day}" if is_dated else None
        assert night(run, **RULES, accept=accept, as_of=date) == verdict, day


def test_what_a_later_gate_decided_counts():
    night(GOOD)
    night(WORSE)
    cli("gate", "--reference", "previous", "--max-drop", 0.01, code=1)
    night(BAD)
    cli("gate", "--reference", "previous", "--max-drop", 0.01, code=1)
    cli("gate", "--reference", "previous", "--max-drop", 0.01, "--accept")
    assert values(
        "select verdict, is_accepted from rankmart__history_gate order by decided_at"
    ) == [
        ("fail", False),
        ("fail", False),
        ("fail", True),
    ]
    assert night(BAD, **RULES) == "pass"


def test_pruning_by_age_keeps_previous():
    night(GOOD, as_of="2020-01-01")
    night(BAD, **RULES, as_of="2020-01-02")
    cli("prune", "--before", "2021-01-01", "--yes")
    assert night(BAD, **RULES, as_of="2020-01-03") == "fail"


def test_a_file_cannot_accept_every_evaluation():
    write("rankmart.yml", "accept: true")
    with pytest.raises(rankmart.SettingsError, match="is for one evaluation"):
        night(GOOD, min=0.5)


def test_gate_refuses_after_an_evaluation_that_was_cut_off(monkeypatch):
    def interrupted(job):
        raise KeyboardInterrupt

    night(GOOD, min=0.5)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Job, "build", interrupted)
        night(WORSE, min=0.5)
    assert "did not finish" in refusal("gate")
    cli("build")
    cli("gate")
    refusal("build", "--min-coverage", "2")
    assert "was refused" in refusal("gate")


def test_gate_needs_a_suite_where_there_are_several():
    night(WORSE, suite="a", min=0.9)
    night(GOOD, suite="b", min=0.9)
    assert "several suites (a, b)" in refusal("gate")
    cli("gate", "--suite", "b")


def test_a_plain_dbt_build_accepts_and_gate_sees_a_changed_relation(postgres):
    shop = Consumer("postgres", bare=True)
    shop.set_vars(
        rankmart_runs="{{ target.schema }}.own_runs",
        rankmart_qrels="{{ target.schema }}.own_qrels",
        **{f"rankmart_{name}": value for name, value in RULES.items()},
    )
    live = {"system_name": pl.lit("live")}
    shop.add_tables(own_runs=GOOD.with_columns(**live), own_qrels=QRELS)
    assert '--vars "rankmart_accept: true"' in shop.dbt(
        "build", variables={"rankmart_accept": True}
    )
    shop.dbt("build")
    shop.add_tables(own_runs=BAD.with_columns(**live))
    assert "the results of live have changed" in refusal("gate", *shop.location)
