"""A verdict on judges' labels must survive their possible errors."""

import math
import random

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import cohen_kappa_score

import rankmart
from rankmart.judges import Judge, Vote
from support.collections import long_frame, ranked
from support.commands import cli, values
from support.consumer import Consumer

QUERIES = [f"q{number:02}" for number in range(24)]
OLD, NEW = ([f"{side}{rank}" for rank in range(10)] for side in "on")


def run(docs):
    return ranked(**dict.fromkeys(QUERIES, " ".join(docs)))


def truth(new_grades):
    draw = random.Random(0)
    return {
        query: {doc: draw.choice([0, 1, 1, 2, 2, 3]) for doc in OLD}
        | {doc: draw.choice(new_grades) for doc in NEW}
        for query in QUERIES
    }


def voted(grades, vote, docs=OLD + NEW):
    votes = {q: {doc: vote(own[doc]) for doc in docs} for q, own in grades.items()}
    return long_frame(votes, "grade")


def inputs(new_grades, vote=int, docs=OLD + NEW, candidate=NEW):
    """Gold covers the baseline, and a judge has voted on `docs`."""
    grades = truth(new_grades)
    return {
        "runs": {"live": run(OLD), "new": run(candidate)},
        "qrels": voted(grades, int, OLD),
        "judgments": {"llm": voted(grades, vote, docs)},
        "metric": "ndcg@10",
        "max_drop": 0.01,
        "grade_map": "0=0,1=1,2=2,3=3",
    }


def lenient(grade):
    return min(grade + 1, 3)


def outcome(**arguments):
    result = rankmart.evaluate(**arguments)
    return result.comparisons["verdict"][0], result.gate["verdict"][0]


def test_a_lenient_judge_is_calibrated_unless_an_aggregate_is_named():
    given = inputs([0, 1, 1, 1, 2], lenient)
    assert outcome(**given) == ("worse", "fail")
    assert outcome(**given, aggregate="majority") == ("not established", "inconclusive")
    assert outcome(**given, aggregate="majority", trust_judges=True) == ("better", "pass")


@pytest.mark.parametrize(
    ("vote", "docs", "code"),
    [
        (int, NEW, "unvalidated_judge"),
        (int, [*NEW, "o0"], "unvalidated_judge"),
        (lambda grade: 3 - grade, OLD + NEW, "chance_judge"),
        (lambda grade: 3, OLD + NEW, "chance_judge"),
    ],
)
@pytest.mark.parametrize("new_grades", [[0], [3]])
def test_an_unvalidated_judge_decides_nothing_until_it_is_trusted(vote, docs, code, new_grades):
    result = rankmart.evaluate(**inputs(new_grades, vote, docs))
    assert result.comparisons["verdict", "equivalence"].row(0) == ("not established", "not shown")
    assert result.gate["verdict", "finding"].row(0) == ("inconclusive", "judges_could_decide")
    assert result.cautions.filter(code=code)["message"].item() in result.gate["reason"][0]
    assert rankmart.gate(trust_judges=True).verdict == ("pass" if vote(new_grades[0]) else "fail")


def test_the_range_equals_a_plain_calculation():
    """The judge is exact, so both deltas agree, and two results differ between the lists."""
    candidate = ["n0", *OLD[1:9], "n1"]
    row = rankmart.evaluate(**inputs([3], candidate=candidate)).comparisons.row(0, named=True)
    discounts = [1 / math.log2(rank + 1) for rank in range(1, 11)]
    allowance = 0.05 * (discounts[0] + discounts[9]) / sum(discounts)
    reach = max(allowance, math.sqrt(2 * allowance / len(QUERIES)))
    assert (row["human_low"], row["human_high"]) == pytest.approx(
        (row["delta"] - reach, row["delta"] + reach), abs=1e-6
    )


def test_judged_results_that_keep_their_ranks_need_no_allowance():
    given = inputs([1, 2], docs=NEW)
    given["runs"] = {name: run(OLD[:5] + NEW[:5]) for name in ("live", "same")}
    result = rankmart.evaluate(**given)
    assert result.comparisons["human_low", "human_high"].row(0) == (0, 0)
    assert result.gate["verdict"].item() == "pass"


def test_pairs_segments_and_a_reference_are_as_careful():
    given = inputs([3], docs=NEW)
    rankmart.evaluate(runs={"new": given["runs"]["live"]}, qrels=given["qrels"])
    given["runs"]["twin"] = given["runs"]["live"]
    halves = {"early": "query_id < 'q12'"}
    rankmart.evaluate(**given, segment=halves, reference=1, holdout="50%")
    for table in ("pair_comparisons", "segment_comparisons", "holdout", "reference_comparisons"):
        verdicts = values(f"select distinct verdict from rankmart__{table} where delta <> 0")
        assert verdicts == [("not established",)], table
    assert values("select verdict from rankmart__gate where system_name = 'new'") == [
        ("inconclusive",)
    ]


def test_the_labels_of_a_reference_stay_unvalidated():
    given = inputs([0], docs=NEW)
    rankmart.evaluate(**given | {"runs": {"live": run(NEW)}, "max_drop": None})
    later = rankmart.evaluate(
        runs={"live": run(OLD)}, qrels=given["qrels"], reference=1, max_drop=0.01
    )
    assert later.gate["finding"].item() == "judges_could_decide"


def test_a_validated_judge_displaces_one_that_is_not():
    given = inputs([3])
    for name in ("a", "b"):
        given["judgments"][name] = voted(truth([3]), lambda grade: 0, NEW)
    assert outcome(**given) == ("better", "pass")
    assert outcome(**given, aggregate="majority") == ("not established", "inconclusive")


class Generous(Judge):
    is_free = True

    def grade(self, pair):
        return Vote(3)


def test_the_caution_says_what_calibrating_would_take():
    given = inputs([3]) | {"judgments": None, "judge": Generous()}
    texts = {"queries": pl.DataFrame({"query_id": QUERIES, "query_text": QUERIES})}
    texts["docs"] = pl.DataFrame({"doc_id": OLD + NEW, "title": OLD + NEW})
    message = rankmart.evaluate(**given, **texts).cautions.filter(code="unvalidated_judge")
    assert "--calibrate, which takes 240 more calls" in message["message"].item()
    assert values("select count(*) from rankmart__votes") == [(240,)]


def test_a_verdict_that_the_gaps_could_explain_is_not_established():
    given = inputs([3], candidate=OLD[:4] + NEW[:6]) | {"judgments": None}
    assert rankmart.evaluate(**given).comparisons["open_because"].item() == "gaps"
    assert outcome(**given, min_coverage=0) == ("worse", "fail")


def test_a_pass_must_survive_the_extra_gaps_of_the_baseline():
    grades = long_frame({q: dict.fromkeys(OLD, 3) | {"n1": 0, "n2": 1} for q in QUERIES}, "grade")
    runs = {"live": run([*OLD[:2], "n0", *OLD[2:9]]), "new": run([*OLD[:2], "n2", *OLD[2:9]])}
    result = rankmart.evaluate(runs=runs, qrels=grades, metric="ndcg@10", max_drop=0.01)
    assert result.gate["finding"].item() == "uneven_labels"
    cli("gate", "--min-coverage", "0")


def test_coverage_weighs_ranks_as_each_metric_does():
    docs = [f"d{rank}" for rank in range(1, 21)]
    grades = long_frame({q: {"d2": 0, "d3": 2, "d12": 3} for q in QUERIES}, "grade")

    def share(weight, depth):
        ranks = range(1, depth + 1)
        return sum(weight(rank) for rank in (2, 3, 12) if rank <= depth) / sum(map(weight, ranks))

    def log(rank):
        return 1 / math.log(rank + 1)

    expected = {
        "ndcg@10": share(log, 10),
        "map": share(log, 20),
        "map:judged": share(log, 10),
        "err@5": share(lambda rank: 1 / rank, 5),
        "mrr": share(lambda rank: 1 / rank, 3),
        "rbp": share(lambda rank: 0.9**rank, 20),
        "recall@100": 3 / 20,
        "rprec": 1 / 2,
    }
    rankmart.evaluate(runs={"live": run(docs)}, qrels=grades, metric=list(expected))
    found = dict(values("select metric, coverage from rankmart__evidence where dimension = 'all'"))
    assert {metric: found[metric] for metric in expected} == pytest.approx(expected, abs=1e-5)


def plain_calibration(votes, gold):
    """Each pair's grade by the documented method. Both map (query, doc) to a grade."""
    pairs = sorted(gold)
    x, y = (np.array([side[pair] for pair in pairs], float) for side in (votes, gold))
    own = {query: np.array([pair[0] == query for pair in pairs]) for query in QUERIES}
    within = [np.concatenate([v[rows] - v[rows].mean() for rows in own.values()]) for v in (x, y)]
    slope = (within[0] @ within[1] + 0.1 * (x - x.mean()) @ (y - y.mean())) / (
        within[0] @ within[0] + 0.1 * (x - x.mean()) @ (x - x.mean())
    )
    line = {pair: y.mean() + slope * (vote - x.mean()) for pair, vote in votes.items()}
    scores = {}
    for pair in votes:
        others = [gold[p] - line[p] for p in pairs if p[0] == pair[0] and p != pair]
        scores[pair] = round(line[pair] + sum(others) / (len(others) + 2), 6)
    known = sorted(scores[pair] for pair in pairs)
    cuts = [np.mean(known[(n := int((y < grade).sum())) - 1 : n + 1]) for grade in (1, 2, 3)]
    return {pair: sum(score > cut for cut in cuts) for pair, score in scores.items()}


def test_a_plain_dbt_build_on_postgres_calibrates_and_has_a_kappa(postgres):
    draw = random.Random(1)
    given = inputs([2, 3, 3], lambda grade: min(grade + draw.choice([0, 0, 1]), 3))
    votes, gold = given["judgments"]["llm"], given["qrels"]
    shop = Consumer("postgres", bare=True)
    shop.add_tables(
        own_runs=pl.concat(r.with_columns(system_name=pl.lit(n)) for n, r in given["runs"].items()),
        own_qrels=gold,
        own_judgments=votes.with_columns(judge_name=pl.lit("llm")),
    )
    relations = {
        f"rankmart_{kind}": f"{{{{ target.schema }}}}.own_{kind}"
        for kind in ("runs", "qrels", "judgments")
    }
    rules = {"rankmart_max_drop": 0.01, "rankmart_min_kappa": 0.4}
    shop.set_vars(**relations, **rules, rankmart_baseline="live")
    shop.dbt("build")

    votes, gold = ({(q, doc): grade for q, doc, grade in rows.rows()} for rows in (votes, gold))
    panel = shop.values("select query_id, doc_id, grade from rankmart__panel")
    assert {(q, doc): grade for q, doc, grade in panel} == plain_calibration(votes, gold)
    checked = [votes[pair] for pair in gold], list(gold.values())
    assert shop.values(
        "select kappa, mean_bias from rankmart__judge_scorecard where not is_panel"
    ) == [pytest.approx((cohen_kappa_score(*checked), np.subtract(*checked).mean()))]
    assert shop.values("select method from rankmart__calibration") == [("regression",)]
    assert shop.values("select distinct verdict from rankmart__gate") == [("pass",)]
