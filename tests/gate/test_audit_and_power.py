"""Which figures a verdict comes from, and whether its test could have found anything."""

import random

import numpy as np
import polars as pl
import pytest
from scipy import stats
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.multitest import multipletests

import rankmart
from support.collections import grades, ranked
from support.commands import cli, rows, values

QUERIES = [f"q{n}" for n in range(60)]
RUNS = {name: ranked(**dict.fromkeys(QUERIES, name)) for name in ("old", "new")}
BANDS = pl.DataFrame({"query_id": QUERIES, "band": ["x", "y"] * 29 + ["z"] * 2})


def graded(queries, **systems):
    """Each system's one document has its name, and a grade that is a function of the query."""
    return grades(
        **{q: {doc: grade(int(q[1:])) for doc, grade in systems.items()} for q in queries}
    )


def evaluate(votes, audit, **settings):
    inputs = {"runs": RUNS, "judgments": votes, "audit": audit, "queries": BANDS}
    return rankmart.evaluate(**inputs | {"metric": "dcg@1", "gain": "linear"} | settings)


def verdicts(evaluation):
    return evaluation.gate.select("segment", "verdict").rows()


def test_the_audit_decides_in_each_segment_and_the_plain_figures_stay():
    votes = graded(QUERIES, old=lambda n: 2, new=lambda n: 3)
    audit = graded(QUERIES[:30], old=lambda n: 2, new=lambda n: 3 * (n % 2))
    rules = {"max_drop": ["0.01", "0.1,by=band"], "min": 2, "stratify": "band"}
    evaluation = evaluate(votes, audit, **rules)
    # z has no audited query, so its figure is a prediction and decides nothing.
    assert verdicts(evaluation) == [
        ("all", "fail"),
        ("all", "fail"),
        ("x", "fail"),
        ("y", "pass"),
        ("z", "inconclusive"),
    ]
    assert evaluation.gate["value"].to_list() == pytest.approx([1.5, 0.5, 2, -1, 0.5], abs=0.06)
    assert evaluation.gate["finding"].to_list()[-2:] == ["holds", "audit_too_small"]
    assert evaluation.comparisons.select(
        "delta", "raw_delta", "verdict", "verdict_basis"
    ).rows() == [(-0.5, 1, "no detectable difference", "audit")]
    said = cli("build", "--alpha", 0.2, "--output", "r", code=1).stdout
    assert "new is worse than old on dcg@1, corrected by the audit: -0.5000" in said


def test_corrected_p_values_agree_with_scipy_and_statsmodels():
    draw = random.Random(0)
    human = {
        doc: [draw.randint(low, 3) for _ in QUERIES]
        for doc, low in zip("abcd", (1, 0, 1, 2), strict=True)
    }
    evaluation = evaluate(
        graded(QUERIES, **dict.fromkeys(human, lambda n: 2)),
        graded(QUERIES, **{doc: own.__getitem__ for doc, own in human.items()}),
        runs={doc: ranked(**dict.fromkeys(QUERIES, doc)) for doc in human},
    )
    # An audit of every query leaves the t-test on its grades.
    expected = [stats.ttest_rel(human[doc], human["a"]).pvalue for doc in "bcd"]
    found = evaluation.corrected_comparisons
    assert found["p_value"].to_list() == pytest.approx(expected, abs=1e-6)
    assert found["p_adjusted"].to_list() == pytest.approx(
        multipletests(expected, method="holm")[1], abs=1e-6
    )


def test_a_weak_audit_cannot_clear_what_the_labels_fail():
    votes = graded(QUERIES, old=lambda n: 3, new=lambda n: 2)
    audit = graded(QUERIES[:6], old=lambda n: 2, new=lambda n: 1 + 2 * (n % 2))
    for significant_only in (False, True):
        gate = evaluate(votes, audit, max_drop=0.1, significant_only=significant_only).gate
        assert "6 audited queries are too few" in gate["reason"][0]
    audit = graded(QUERIES[:30], old=lambda n: 2, new=lambda n: 3)
    assert verdicts(evaluate(votes, audit, max_drop=0.1)) == [("all", "pass")]
    # Under five queries there is no estimate, and the labels do not decide in its place.
    evaluation = evaluate(votes, audit.head(8), max_drop=0.1)
    assert (verdicts(evaluation), evaluation.comparisons["verdict_basis"][0]) == (
        [("all", "inconclusive")],
        "labels",
    )


def test_an_audit_corrects_the_delta_from_a_reference():
    gold, votes = graded(QUERIES, old=lambda n: 2 + n % 2), graded(QUERIES, new=lambda n: 3)
    evaluate(votes, None, runs={"s": RUNS["old"]}, qrels=gold)
    settings = {"runs": {"s": RUNS["new"]}, "qrels": gold, "reference": "1", "max_drop": 0.1}
    assert verdicts(evaluate(votes, graded(QUERIES[:30], new=lambda n: 3), **settings)) == [
        ("all", "pass")
    ]
    gate = evaluate(votes, graded(QUERIES[:30], new=lambda n: n % 2), **settings).gate
    assert gate.select("verdict", "value").rows() == [("fail", pytest.approx(2))]
    assert "-2.0000" in cli("compare", 1, "last").stdout

    # Nobody has graded the results of a reference that only the judge labelled.
    votes = graded(QUERIES, old=lambda n: 1 + n % 2, new=lambda n: 3)
    evaluate(votes, None, runs={"s": RUNS["old"]})
    audit = graded(QUERIES[:30], new=lambda n: 2)
    gate = evaluate(votes, audit, runs={"s": RUNS["new"]}, reference="previous", max_drop=0.1).gate
    assert gate.select("verdict", "finding").rows() == [("inconclusive", "ungraded_could_decide")]


def test_the_scorecard_prefers_the_audited_gaps():
    truth = {"old": lambda n: n % 4, "new": lambda n: n // 2 % 4}
    judge = {"old": truth["old"], "new": lambda n: n // 2 % 4 if n % 3 else 3}
    settings = {"qrels": graded(QUERIES, old=truth["old"]), "min_kappa": 0.9}
    settings["aggregate"] = "majority"
    votes = graded(QUERIES, **judge)
    on_gold = evaluate(votes, None, **settings)
    assert on_gold.judge_scorecard.select("checked_on", "n_pairs", "kappa").rows() == [
        ("gold", 60, 1)
    ]
    assert "gold pairs may be unlike the gaps" in cli("build").stdout

    on_audit = evaluate(votes, graded(QUERIES[:30], **truth), **settings)
    kappa = cohen_kappa_score(*([grade["new"](n) for n in range(30)] for grade in (truth, judge)))
    assert on_audit.judge_scorecard.select("checked_on", "n_pairs", "kappa").rows() == [
        ("audit", 30, pytest.approx(kappa))
    ]
    assert (verdicts(on_gold), verdicts(on_audit)) == ([("all", "pass")], [("all", "fail")])
    assert "on 30 audited pairs" in on_audit.gate["reason"][0]
    assert values("select sum(n_pairs) from rankmart__confusion") == [(30,)]
    assert values(
        "select value from rankmart__agreement where comparison = 'gold' and statistic = 'kappa'"
    ) == [(1,)]
    assert (
        "unvalidated_judge" not in evaluate(votes, graded(QUERIES[:30], **truth)).cautions["code"]
    )


def test_scales_must_fit_until_they_are_stated():
    def gate(gold_top, judge_top, **settings):
        gold = graded(QUERIES, old=lambda n: gold_top, other=lambda n: n % 2)
        votes = graded(QUERIES, new=lambda n: judge_top, other=lambda n: n % 2)
        return evaluate(votes, None, qrels=gold, max_drop=1, trust_judges=True, **settings).gate[
            "verdict"
        ][0]

    assert (gate(2, 3), gate(3, 2), gate(2, 2), gate(3, 3)) == ("inconclusive",) * 2 + ("pass",) * 2
    for grade_map in ("0=0,1=1,2=3", "0=0,1=1,2=2"):
        assert gate(2, 3, grade_map=grade_map) == "pass"
    for grade_map in ("0=0,1=1,2=1,3=2", "0=0,1=1,2=2,3=3"):
        assert gate(3, 2, grade_map=grade_map) == "pass"


def run(lost=()):
    return ranked(**{q: "b a" if n in lost else "a b" for n, q in enumerate(QUERIES)})


def gate_on_mrr(runs, **settings):
    qrels = grades(**{query: {"a": 3, "b": 0} for query in QUERIES})
    given = {"qrels": qrels, "metric": "mrr", "queries": BANDS, "significant_only": True}
    return rankmart.evaluate(runs=runs, **given | settings)


def test_holm_covers_only_the_systems_and_segments_of_the_rule():
    runs = {"base": run(), "new": run(range(0, 16, 2))} | {f"other{n}": run([n]) for n in range(4)}
    evaluation = gate_on_mrr(
        runs, stratify="band", max_drop=["0.01,system=new,by=band", "0.01,system=new"]
    )
    reasons = dict(evaluation.gate.filter(verdict="fail").select("segment", "reason").rows())
    assert reasons.keys() == {"x", "all"}
    # Eight losses give 2 / 2^8 in the whole. The segment has the t-test, and is one of three.
    in_segment = 3 * stats.ttest_1samp([0.5] * 8 + [0] * 21, 0).pvalue
    found = [float(reasons[segment].split("p = ")[1][:6]) for segment in ("all", "x")]
    assert found == pytest.approx([2 / 2**8, in_segment], rel=0.25)


def test_ties_and_weights_count_in_the_power():
    tied = gate_on_mrr({"base": run(), "new": run(range(4))}, max_drop=0.01)
    assert "Only 4 queries differ" in tied.gate["reason"][0]
    assert tied.unknowns["min_detectable_delta"].to_list() == [None]

    # Every query differs, and three have nearly all the weight.
    runs = {"base": run(range(3, 60, 2)), "new": run({0, 1, 2, *range(4, 60, 2)})}
    queries = BANDS.with_columns(hits=pl.Series([1000] * 3 + [1] * 57))
    weighted = gate_on_mrr(runs, max_drop=0.01, queries=queries, weight="hits")
    assert "60 queries differ, worth 3 of equal weight" in weighted.gate["reason"][0]
    assert "too_few_queries" in weighted.cautions["code"]

    gate_on_mrr({"base": run(range(4)), "new": run(range(4, 10))}, max_drop=0.01)
    deltas = np.array([0.5] * 4 + [-0.5] * 6 + [0] * 50)
    [row] = rows("select verdict, min_detectable_delta from rankmart__gate, rankmart__unknowns")
    expected = stats.sem(deltas) * stats.t.ppf([0.975, 0.8], 10 - 1).sum()
    assert row == {"verdict": "pass", "min_detectable_delta": pytest.approx(expected)}
