"""The rules on metrics, applied to rows of evidence that are written out here."""

import random
from contextlib import chdir

import duckdb
import polars as pl
import pytest

from rankmart.warehouse.duckdb_connection import DuckDBConnection
from rankmart.warehouse.engine.context import macros_on
from rankmart.warehouse.engine.graph import MODELS
from support.relations import built_on

EVIDENCE = "int_rankmart__gate_evidence"
DECIDING = ("int_rankmart__gate_findings", "int_rankmart__metric_verdicts")
QUERIES = "range(100) as queries(n)"
TWO_EQUAL_SYSTEMS = {
    "runs": "select unnest(['old', 'new']) as system_name, n as query_id, 'a' as doc_id, 1 as rank"
    f" from {QUERIES}",
    "qrels": f"select n as query_id, 'a' as doc_id, 3 as grade from {QUERIES}",
}


@pytest.fixture(scope="module")
def sound_row(tmp_path_factory):
    """The evidence for --max-drop 0.01, when two equal systems answer 100 labelled queries."""
    with chdir(tmp_path_factory.mktemp("evidence")):
        settings = {"baseline": "old", "metric": "mrr", "max_drop": 0.01, "significant_only": True}
        with built_on(TWO_EQUAL_SYSTEMS, **settings) as select:
            select(f"copy {{{EVIDENCE}}} to 'evidence.parquet'")
        return pl.read_parquet("evidence.parquet")


@pytest.fixture
def decide(sound_row):
    def verdicts(changes, **settings):
        """Each change to the sound row makes one row of evidence."""
        sound = sound_row.row(0, named=True)
        assert all(change.keys() <= sound.keys() for change in changes)
        rows = [sound | change | {"rule_order": n} for n, change in enumerate(changes)]
        with duckdb.connect() as client:
            client.register(EVIDENCE + "_rows", pl.DataFrame(rows, sound_row.schema))
            client.execute(f"create table {EVIDENCE} as from {EVIDENCE}_rows")
            client.execute("create table rankmart__cautions (code text, message text)")
            client.execute("create table stg_rankmart__inputs (as_of text)")
            macros = macros_on(
                DuckDBConnection(client, "memory", "main"), request={"flags": settings}
            )
            findings, model = (macros.render_model(MODELS[name].path) for name in DECIDING)
            client.execute(f"create table {DECIDING[0]} as {findings}")
            return client.execute(
                f"select verdict, reason from ({model}) order by rule_order"
            ).fetchall()

    return verdicts


def delta(value, lowest=None, highest=None):
    """`lowest` and `highest` are what the delta would be if the missing queries went either way."""
    return {
        "figure": value,
        "value_min": value if lowest is None else lowest,
        "value_max": value if highest is None else highest,
    }


def missing(status, n_queries):
    share = n_queries / 100
    return {f"n_{status}": n_queries, f"{status}_share": share, "compared_share": 1 - share}


FLOOR = {"kind": "min", "is_drop": False, "limit_value": 0.5}
RELATIVE = {"kind": "max_relative_drop", "limit_value": 0.1, "baseline_mean": 0.5}
POWERFUL = {"n_differing": 60, "effective_size": 60.0, "critical_delta": 0.06}
AUDITED = {"basis": "audit", "n_audited": 30}
CASES = [
    (delta(-0.01), "pass", "the limit is a drop of 0.0100"),
    (delta(-0.0101), "fail", "past the limit of 0.0100"),
    (delta(0.02) | {"wants_higher": False}, "fail", "0.0200 worse"),
    (delta(-0.5) | {"wants_higher": False}, "pass", "0.5000 better"),
    (FLOOR | delta(0.5), "pass", "the floor is 0.5000"),
    (FLOOR | delta(0.49), "fail", "under the floor of 0.5000"),
    (RELATIVE | delta(-0.05), "pass", "a drop of 0.0500"),
    (RELATIVE | delta(-0.06), "fail", "past the limit of 0.0500"),
    ({"has_system": False, "only_system": "new"}, "inconclusive", "There is no system new"),
    ({"has_metric": False}, "inconclusive", "mrr was not computed"),
    ({"has_segment": False}, "inconclusive", "There is no dimension"),
    ({"n_intended": 0}, "inconclusive", "No query of new is in this segment"),
    ({"n_not_sampled": 100}, "inconclusive", "is in the sample"),
    ({"k": 10, "kept_depth": 5}, "inconclusive", "deeper than the 5 results"),
    ({"busy_not_sampled_share": 0.21}, "inconclusive", "misses busy queries"),
    (missing("failed", 20), "pass", ""),
    (missing("failed", 21), "inconclusive", "21 of 100 queries failed"),
    (missing("absent", 21), "inconclusive", "21 of 100 queries are absent"),
    (missing("absent", 21) | delta(-0.5, -0.6, -0.2), "fail", "0.5000 worse"),
    (missing("absent", 2) | delta(0, -0.02, 0.02), "inconclusive", "could decide"),
    (missing("absent", 2) | delta(-0.02, -0.04, 0), "inconclusive", "could decide"),
    ({"coverage": 0.79}, "inconclusive", "79% of the results of new"),
    ({"baseline_coverage": 0.79}, "inconclusive", "79% of the results of old"),
    ({"baseline_coverage": None}, "inconclusive", "old has no results"),
    ({"figure": None}, "inconclusive", "has a value for mrr"),
    ({"obstacle": "audit_leaked"}, "inconclusive", "The audit cannot correct"),
    (delta(-0.2) | AUDITED, "fail", "Corrected by the audit, mrr is 0.2000 worse"),
    (
        AUDITED | {"raw_value": -0.1, "human_low": -0.005},
        "pass",
        "30 of 100 queries audited",
    ),
    (AUDITED | {"raw_value": -0.1, "human_low": -0.05}, "inconclusive", "Draw more"),
    ({"human_low": -0.011}, "inconclusive", "that is not established"),
    (delta(-0.05) | {"human_high": 0.041}, "inconclusive", "that is not established"),
    (delta(-0.05) | {"human_high": 0.039}, "fail", "past the limit"),
    ({"baseline_coverage": 0.98}, "inconclusive", "as good as its others"),
    (AUDITED | {"doubt": 0.02}, "inconclusive", "without a human grade could move it by 0.0200"),
]
CASES_UNDER_SIGNIFICANT_ONLY = [
    (delta(-0.05) | POWERFUL | {"p_adjusted": 0.05}, "fail", "adjusted p = 0.0500"),
    (
        delta(-0.05) | POWERFUL | {"p_adjusted": 0.12, "p_one_sided": 0.06},
        "pass",
        "not significant",
    ),
    (
        delta(-0.05) | POWERFUL | {"p_adjusted": 0.5, "p_one_sided": 0.05},
        "inconclusive",
        "one-sided",
    ),
    (delta(-0.05) | POWERFUL | {"p_adjusted": None}, "inconclusive", "can be tested"),
    (delta(-0.05) | {"n_differing": 3, "effective_size": 3.0}, "inconclusive", "Only 3 queries"),
    ({"n_weighted": 4}, "inconclusive", "With 4 queries"),
]


@pytest.mark.parametrize(
    ("cases", "settings"), [(CASES, {}), (CASES_UNDER_SIGNIFICANT_ONLY, {"significant_only": True})]
)
def test_each_condition(decide, cases, settings):
    found = decide([change for change, _, _ in cases], **settings)
    for (change, verdict, words), (found_verdict, reason) in zip(cases, found, strict=True):
        assert (found_verdict, words in reason) == (verdict, True), (change, reason)


@pytest.mark.parametrize("significant_only", [False, True])
def test_no_unknown_turns_a_fail_into_a_pass(decide, sound_row, significant_only):
    failing = delta(-0.2) | POWERFUL | {"p_adjusted": 0.001, "p_one_sided": 0.0005}
    # These two say what the rule is. They are not measurements, so they are never unknown.
    columns = [name for name in sound_row.columns if name not in ("wants_higher", "kind")]
    changes = [failing, *(failing | {name: None} for name in columns)]
    (first, _), *others = decide(changes, significant_only=significant_only)
    assert first == "fail"
    assert [n for n, (verdict, _) in zip(columns, others, strict=True) if verdict == "pass"] == []


def test_random_evidence_is_decided_as_a_plain_rule_would(decide):
    draw = random.Random(0)
    changes, expected = [], []
    for _ in range(3000):
        n_failed, n_absent = (draw.choice([0, 0, 3, 19, 30]) for _ in range(2))
        value, swing = draw.gauss(0, 0.1), (n_failed + n_absent) / 100 * draw.random()
        coverages = [draw.choice([1, 1, 0.85, 0.5]) for _ in range(2)]
        changes.append(
            delta(value, value - swing, value + swing)
            | missing("failed", n_failed)
            | missing("absent", n_absent)
            | {"compared_share": 1 - (n_failed + n_absent) / 100}
            | dict(zip(("coverage", "baseline_coverage"), coverages, strict=True))
        )
        hidden = max(coverages[0] - coverages[1], 0) / coverages[1]
        is_trusted = n_failed <= 20 and min(coverages) >= 0.8
        if is_trusted and value + swing < -0.01:
            expected.append("fail")
        elif is_trusted and n_absent <= 20 and value - swing - hidden >= -0.01:
            expected.append("pass")
        else:
            expected.append("inconclusive")
    assert min(map(expected.count, ("pass", "fail", "inconclusive"))) > 150
    assert [verdict for verdict, _ in decide(changes)] == expected
