import itertools
import random

import polars as pl
import pytest

import rankmart
from support.collections import grades, long_frame, ranked
from support.commands import cli, values, write
from support.plain_metrics import plain_metric

EXACT = ["dcg@3", "precision@3", "rbp@3", "mrr@3", "success@2"]
OUTER = ["ndcg@3", "ndcg@2", "recall@3", "f1@3"]


def extreme_deltas(metric, baseline, system, qrels, gaps):
    """By trying every grade on every gap."""
    options = []
    for query, known in qrels.items():
        deltas = set()
        for filled in itertools.product(range(4), repeat=len(gaps[query])):
            labels = known | dict(zip(gaps[query], filled, strict=True))
            own, theirs = (plain_metric(metric, run[query], labels) for run in (system, baseline))
            deltas.add(None if own is None else own - theirs)
        numbers = deltas - {None}
        options.append(deltas & {None} | ({min(numbers), max(numbers)} if numbers else set()))
    choices = ([d for d in choice if d is not None] for choice in itertools.product(*options))
    means = [sum(choice) / len(choice) for choice in choices if choice]
    return min(means), max(means)


def test_no_grading_of_the_gaps_leaves_the_range():
    draw = random.Random(3)
    qrels = {f"q{n}": {d: draw.choice([0, 0, 1, 2, 3]) for d in "abc"} for n in range(4)}
    qrels["q4"] = {"a": 0, "b": 0, "c": 0}
    runs = {f"s{n}": {query: draw.sample("abcxyz", 3) for query in qrels} for n in range(5)}
    runs["twin"] = runs["s0"]
    evaluation = rankmart.evaluate(
        runs={
            name: ranked(**{q: " ".join(docs) for q, docs in run.items()})
            for name, run in runs.items()
        },
        qrels=long_frame(qrels, "grade"),
        metric=[*OUTER, *EXACT, "map@3", "ndcg@1"],
    )
    assert evaluation.unknowns.height == 5 * (len(OUTER + EXACT) + 3)
    gaps = {q: sorted({d for run in runs.values() for d in run[q]} - set("abc")) for q in qrels}

    for row in evaluation.unknowns.filter(pl.col("metric").is_in(EXACT + OUTER)).to_dicts():
        low, high = extreme_deltas(row["metric"], runs["s0"], runs[row["system_name"]], qrels, gaps)
        found = (row["delta_min"], row["delta_max"])
        if row["metric"] in EXACT or row["system_name"] == "twin":
            assert found == pytest.approx((low, high), abs=1e-9), row
        else:
            assert -1 <= found[0] <= low + 1e-9, row
            assert high - 1e-9 <= found[1] <= 1, row
            assert found[1] - found[0] < 2 * (high - low), row
    assert not evaluation.unknowns.filter(system_name="twin")["verdict_could_flip"].any()
    assert evaluation.unknowns.filter(metric="ndcg@3")["sign_could_flip"].any()
    assert evaluation.unknowns.filter(metric="map@3")["delta_min"].is_null().all()


def test_only_gaps_that_reach_the_bar_could_flip_a_verdict():
    queries = [f"q{n}" for n in range(30)]

    def run(n_wins, n_gaps):
        firsts = ["good"] * n_wins + ["gap"] * n_gaps + ["dull"] * 30
        return ranked(**dict(zip(queries, firsts, strict=False)))

    evaluation = rankmart.evaluate(
        runs={"base": run(5, 0), "clear": run(25, 1), "level": run(7, 1), "open": run(7, 20)},
        qrels=grades(**{query: {"good": 3, "dull": 0} for query in queries}),
        metric="precision@1",
        pool_depth=1,
    )
    assert evaluation.unknowns["system_name", "verdict_could_flip"].rows() == [
        ("clear", False),
        ("level", False),
        ("open", True),
    ]


def test_the_queue_puts_contested_pairs_first_and_its_grades_override_judges():
    inputs = {
        "runs": {"old": ranked(q="gold shared deep"), "new": ranked(q="top shared gold")},
        "judgments": {"j": grades(q={"top": 3, "gold": 3})},
        "docs": write("docs.csv", "doc_id,title\ntop,=SUM(1)\ndeep,Lamp"),
        "metric": "dcg@3",
    }
    gold = grades(q={"gold": 2})
    rankmart.evaluate(qrels=gold, **inputs)
    assert values("select doc_id, impact from rankmart__labelling_queue order by priority") == [
        ("top", 7),
        ("deep", pytest.approx(3.5)),
        ("shared", 0),
    ]

    cli("queue", "--size", 2)
    sheet = pl.read_csv("queue.csv")
    assert sheet["doc_id", "result"].rows() == [("top", "'=SUM(1)"), ("deep", "Lamp")]
    sheet.with_columns(grade=pl.Series([0, None])).write_csv("queue.csv")
    rankmart.evaluate(qrels=[gold, "queue.csv"], **inputs)
    assert values("select doc_id, grade, label_source from rankmart__labels order by 1") == [
        ("gold", 2, "gold"),
        ("top", 0, "gold"),
    ]


def test_the_queue_puts_first_what_the_judges_differ_on():
    runs = {"old": ranked(q="x", r="x", s="x"), "new": ranked(q="agreed", r="split", s="unseen")}
    judgments = {
        name: grades(q={"agreed": 2}, r={"split": vote})
        for name, vote in zip("abc", (2, 2, 0), strict=True)
    }
    gold = grades(q={"x": 2}, r={"x": 2}, s={"x": 2})
    rankmart.evaluate(runs=runs, judgments=judgments, qrels=gold, metric="precision@1")
    # Grades 0 and 1 have 1/8 and 1/4 of a vote, beside 1/2 and 1/4 for the relevant ones.
    assert values("select doc_id, doubt from rankmart__labelling_queue order by priority") == [
        ("split", pytest.approx((1.375 / 4.125) ** 0.5)),
        ("unseen", 0.5),
        ("agreed", pytest.approx((0.375 / 4.125) ** 0.5)),
    ]
