import itertools
import math
import statistics
from collections import Counter

import polars as pl
import pytest

import rankmart
from support.collections import grades, ranked


def majority(votes):
    counts, mean = Counter(votes), statistics.mean(votes)
    return min(counts, key=lambda grade: (-counts[grade], abs(grade - mean), grade))


COMBINE = {
    "majority": majority,
    "mean": lambda votes: math.floor(statistics.mean(votes) + 0.5),
    "median": lambda votes: math.floor(statistics.median(votes) + 0.5),
    "min": min,
    "max": max,
}


def labels():
    rows = rankmart.sql("select doc_id, grade, label_source from rankmart__labels").rows()
    return {doc: (grade, source) for doc, grade, source in rows}


@pytest.mark.parametrize(
    ("aggregate", "min_votes"),
    [("majority", None), ("majority", 1), ("mean", 2), ("median", 2), ("min", 4), ("max", None)],
)
def test_every_ballot_of_four_judges(aggregate, min_votes):
    ballots = {f"d{i}": b for i, b in enumerate(itertools.product([None, 0, 1, 2, 3], repeat=4))}
    judgments = {
        f"judge{j}": grades(q={doc: b[j] for doc, b in ballots.items() if b[j] is not None})
        for j in range(4)
    }
    rankmart.evaluate(judgments=judgments, aggregate=aggregate, min_votes=min_votes)
    votes = {doc: [vote for vote in ballot if vote is not None] for doc, ballot in ballots.items()}
    assert labels() == {
        doc: (COMBINE[aggregate](cast), "judge")
        for doc, cast in votes.items()
        if len(cast) >= (min_votes or 3)
    }


def test_gold_wins_and_judges_count_only_within_the_pool():
    evaluation = rankmart.evaluate(
        runs={"a": ranked(q="gold gap deep"), "b": ranked(q="unvoted theirs gold")},
        qrels=grades(q={"gold": 0, "unretrieved": 3}),
        judgments={"j": grades(q={"gold": 3, "gap": 2, "deep": 3, "theirs": 1, "elsewhere": 3})},
        metric="ndcg@2",
    )
    assert labels() == {
        "gold": (0, "gold"),
        "unretrieved": (3, "gold"),
        "gap": (2, "judge"),
        "theirs": (1, "judge"),
    }
    counts = evaluation.coverage.select("n_gold", "n_judge", "n_unlabelled", "coverage")
    assert counts.rows() == [(1, 1, 0, 1.0), (0, 1, 1, 0.5)]
    assert evaluation.cautions.filter(code="low_coverage")["system_name"].to_list() == ["b"]


def test_repeated_votes_reduce_to_one_and_a_stray_grade_fails_unless_clipped():
    def votes(*rows):
        return pl.DataFrame([("q", *row) for row in rows], ["qid", "docid", "grade"], orient="row")

    judgments = {
        "chatty": votes(("a", 3), ("a", 3), ("a", 3), ("a", 0), ("b", 10)),
        "second": votes(("a", 1), ("b", 3)),
        "third": votes(("a", 1), ("b", -1)),
    }
    evaluation = rankmart.evaluate(judgments=judgments)
    assert labels() == {"a": (1, "judge")}
    assert evaluation.cautions.filter(code="votes_out_of_range").height == 2

    rankmart.build(clip_grades=True)
    assert labels() == {"a": (1, "judge"), "b": (3, "judge")}


def test_human_raters_combine_by_the_median_unless_there_is_a_final_grade():
    sheet = pl.DataFrame(
        [("half", 1, 2, None, None), ("odd", 0, 0, 3, None), ("ruled", 0, 0, 0, 3)],
        ["doc_id", "rater_1", "rater_2", "rater_3", "final_grade"],
        orient="row",
    ).with_columns(query_id=pl.lit("q"))
    rankmart.evaluate(runs=ranked(q="half"), qrels=sheet)
    assert labels() == {"half": (2, "gold"), "odd": (0, "gold"), "ruled": (3, "gold")}


def test_binary_gold_lowers_the_threshold_and_says_so():
    evaluation = rankmart.evaluate(runs=ranked(q="a b"), qrels=grades(q={"b": 1}), metric="mrr")
    assert evaluation.system_metrics["mean"].to_list() == [0.5]
    assert "binary_gold" in evaluation.cautions["code"]


@pytest.mark.parametrize(
    ("gold", "settings", "suggestion"),
    [
        ({"a": 0, "b": 1}, {"judge": "mock"}, "--grade-map 0=0,1=2"),
        ({"a": 0, "b": 4}, {"judge": "mock"}, "--grade-map 0=0,4=3"),
        ({"a": 0, "b": 1, "c": 10, "d": 100}, {}, "--grade-map 0=0,1=1,10=2,100=3"),
    ],
)
def test_gold_on_another_scale_is_refused_with_a_map(gold, settings, suggestion):
    with pytest.raises(rankmart.InputError, match=suggestion):
        rankmart.evaluate(runs=ranked(q="a b"), qrels=grades(q=gold), **settings)


def test_the_mock_judge_fills_gaps_through_the_ledger():
    def evaluate(*judges):
        return rankmart.evaluate(
            runs=ranked(q="all most none gold", other="all"),
            qrels=grades(q={"gold": 2}),
            queries=pl.DataFrame({"query_id": ["q"], "query_text": ["كفش ورزشي ۴۲"]}),
            docs=pl.DataFrame(
                {
                    "doc_id": ["all", "most", "none", "gold"],
                    "title": ["کفش‌ورزشی سایز 42", "کفش ورزشی", "کتاب", "کتاب داستان"],
                }
            ),
            judge=judges,
        )

    evaluation = evaluate("mock")
    assert {doc: grade for doc, (grade, _) in labels().items()} == {
        "all": 3,
        "most": 2,
        "none": 0,
        "gold": 2,
    }
    assert "no signal of quality" in evaluation.cautions.filter(code="mock_judge")["message"][0]

    evaluate("mock", "mock=noise=1,seed=1")
    calls = rankmart.sql("select judge_name, doc_id, grade from rankmart_ledger")
    assert calls.group_by("judge_name").len()["len"].to_list() == [3, 3]
    assert (calls.group_by("doc_id").agg(pl.col("grade").n_unique())["grade"] == 2).all()
