"""Gains, fractional grades, grade maps and raters, and the names that other tools give metrics."""

import math
import random
import statistics

import polars as pl
import pytest

import rankmart
from rankmart.common.macros import Macros
from support.collections import per_query, random_collection
from support.commands import cli, refusal, values, write
from support.plain_metrics import FAMILIES, in_order, plain_metric

METRICS = [*FAMILIES, "ndcg@5"]
ONE_TO_FOUR = ("--grade-map", "1=0,2=1,3=2,4=3")


def plain_values(runs, qrels, **scale):
    top = max(3, math.ceil(max(max(labels.values()) for labels in qrels.values())))
    return {
        (system, query, metric): value
        for system, run in runs.items()
        for query, labels in qrels.items()
        for metric in METRICS
        for ranking in [in_order(run.get(query, {}))]
        if (value := plain_metric(metric, ranking, labels, max_grade=top, **scale)) is not None
    }


@pytest.mark.parametrize("gain", [{1: 0.01, 2: 0.1, 3: 1, 4: 1}, {1: 0, 2: 1, 3: 2.5, 4: 100}])
def test_a_table_of_gains_agrees_with_a_plain_loop(gain):
    runs, qrels = random_collection(21, n_queries=40)
    ours = rankmart.evaluate(runs=runs, qrels=qrels, metric=METRICS, gain=gain)
    assert per_query(ours) == pytest.approx(plain_values(runs, qrels, gain=gain), abs=1e-9)


@pytest.mark.parametrize("gain", ["exponential", {1: 0.01, 2: 0.1, 3: 1, 4: 2}])
def test_fractional_grades_and_their_medians_agree_with_a_plain_loop(gain):
    draw = random.Random(3)
    runs, pairs = random_collection(22, n_queries=40)
    raters = {
        name: {q: {d: draw.choice([0, 0.33, 1.67, 2, 2.33, 3.5]) for d in pairs[q]} for q in pairs}
        for name in ("ann", "bo")
    }
    qrels = {
        q: {d: statistics.median(votes[q][d] for votes in raters.values()) for d in pairs[q]}
        for q in pairs
    }
    ours = rankmart.evaluate(
        runs=runs, qrels=raters, metric=METRICS, gain=gain, fractional_grades=True
    )
    assert per_query(ours) == pytest.approx(plain_values(runs, qrels, gain=gain), abs=1e-9)


def test_fractional_grades_are_kept_exported_and_compared():
    run = ("--run", write("a.run", "q Q0 a 1 2 s\nq Q0 b 2 1 s"), "--metric", "dcg")
    flags = ("--fractional-grades", "--gain", "linear")
    for grade in (2.25, 2.4):
        cli("evaluate", *run, "--qrels", write("gold.txt", f"q 0 a {grade}"), *flags)
    assert values("select grade, exact_grade from rankmart__results where rank = 1") == [(2, 2.4)]
    assert "The labels moved dcg by +0.1500" in cli("compare", 1, 2).stdout
    cli("export", "--format", "qrels", "--output", "out.txt")
    assert pl.read_csv("out.txt", has_header=False).item() == "q 0 a 2.4"
    assert "--fractional-grades" in refusal("build", "--fresh")


@pytest.mark.parametrize("table", ["1,0.1", "0=1,1=2", "1=2,2=1", "1=0", "E=1", "1=-1", "1=nan"])
def test_a_bad_table_of_gains_is_refused(table):
    assert "GRADE=GAIN" in refusal("demo", "--gain", table)


def test_a_table_must_have_each_grade_in_use():
    files = ("--run", write("a.run", "q Q0 a 1 2 s"), "--qrels", write("g", "q 0 a 1\nq 0 b 3"))
    assert "lacks a grade that is in use (grade 1)" in refusal("evaluate", *files, "--gain", "3=1")
    said = cli("evaluate", *files, "--gain", "3=1.0, 1=.5").stdout
    assert "Gains 0=0,1=0.5,3=1;" in said


def test_a_map_goes_to_its_own_file_and_never_to_a_sheet():
    write("a.run", "q Q0 a 1 4 s\nq Q0 b 2 3 s\nq Q0 c 3 2 s\nq Q0 d 4 1 s")
    write("sheet.csv", "query_id,doc_id,searched_for,result,grade\nq,c,sofa,A sofa,3")
    files = ["--run", "a.run", "--judgments", write("llm.txt", "q 0 d 2"), "--qrels", "sheet.csv"]
    files += ["--qrels", write("crowd.txt", "q 0 a 4"), "--qrels", write("esci.txt", "q 0 b S")]
    own = ("--grade-map-for", "esci.txt=E=3,S=2")
    grades = "select grade from rankmart__labels order by doc_id"

    assert "--grade-map-for llm=1=0" in cli("evaluate", *files, *ONE_TO_FOUR, *own).stderr
    assert values(grades) == [(3,), (2,), (3,), (2,)]
    of_judges = ("--grade-map-for", "judgments=1=0,2=1")
    assert "llm.txt was not loaded with its grade map" in refusal("build", *of_judges)
    cli("evaluate", *files, *ONE_TO_FOUR, *own, *of_judges)
    assert values(grades) == [(3,), (2,), (3,), (1,)]
    said = refusal("evaluate", *files, *ONE_TO_FOUR, *own, "--grade-map-for", "lmm=1=0")
    assert "names lmm, which is not an input" in said


def test_a_name_makes_a_file_a_rater():
    files = ["--run", write("a.run", "q Q0 a 1 1 s")]
    write("1.txt", "q 0 a 1\nq 0 b 3")
    write("2.txt", "q 0 a 3")
    for command in ("evaluate", "validate"):
        said = cli(command, *files, "--qrels", "1.txt", "--qrels", "2.txt", code=2).stderr
        assert "--qrels NAME=FILE" in said
    cli("evaluate", *files, "--qrels", "ann=1.txt", "--qrels", "bo=2.txt")
    assert values("select grade, n_votes from rankmart__labels where doc_id = 'a'") == [(2, 2)]


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        *[("ndcg_cut_10", "ndcg@10"), ("ndcg_cut.5", "ndcg@5"), ("nDCG@10", "ndcg@10")],
        *[("P_10", "precision@10"), ("P@10", "precision@10"), ("set_P", "precision")],
        *[("recall_100", "recall@100"), ("R@100", "recall@100"), ("success_1", "success@1")],
        *[("recip_rank", "mrr"), ("RR@10", "mrr@10"), ("AP", "map"), ("map_cut_5", "map@5")],
        *[("P(judged_only=True, rel=2)@5", "precision@5:rel2:judged"), ("AP(rel=2)", "map:rel2")],
        *[("Rprec", "rprec"), ("Judged@5", "judged@5"), ("P", "p"), ("ndcg_cut", "ndcg_cut")],
    ],
)
def test_other_tools_names(theirs, ours):
    assert Macros().metric_name(theirs) == ours


def test_those_names_serve_in_rules_and_bring_a_note_on_conventions():
    files = ("--run", write("a.run", "q Q0 a 1 2 s"), "--qrels", write("g", "q 0 a 2\nq 0 b 2"))
    asked = ("--metric", "P_2,P@2,RR@10", "--min", "P@2=0.6")
    assert "--preset trec" in cli("evaluate", *files, *asked, code=1).stderr
    assert values("select metric, verdict from rankmart__gate") == [("precision@2", "fail")]
    assert "--preset trec" not in cli("evaluate", *files, *asked[:2], "--preset", "trec").stderr
