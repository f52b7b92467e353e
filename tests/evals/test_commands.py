"""Through the warehouse. Each build is slow, so each test checks much."""

import csv
import json
from pathlib import Path
from statistics import fmean

import pytest
import pytrec_eval
from scipy import stats

from rankmart.evals import QUERIES, evaluate, llm
from rankmart.evals._collection import collect
from rankmart.evals._runner import RunOptions, run_evals, select
from rankmart.operations.job import Job
from support.commands import ROOT, cli, refusal, values, write

EXAMPLES = ROOT / "examples"
SEEDS = ROOT / "seeds"


def read_csv(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def contains_by_case():
    cases = values("select query_id, expected, output from rankmart__cases order by query_id")
    return [float(expected in output) for _, expected, output in cases]


def test_the_question_answering_example(monkeypatch):
    example = EXAMPLES / "answers_eval.py"
    first = cli("run", example)
    assert "factuality of answers is unvalidated" in first.stdout
    assert "Spent in this run: 155 model calls" in first.stderr
    before = contains_by_case()
    assert values("select mean from rankmart__scorers where scorer = 'contains'") == [
        (pytest.approx(fmean(before)),)
    ]

    tree = cli("show", "answers", "p001").stdout
    assert tree.count("│  │  └─ llm mock") == tree.count("├─ span take_note") == 3
    assert "'p001'" in refusal("show", "answers", "p01")

    cli("show", "--sheet", "sheet.csv")
    assert "may hold someone's scores" in refusal("show", "--sheet", "sheet.csv")
    sheet = read_csv("sheet.csv")
    assert len(sheet) == 31
    # A rule stands in for the person.
    filled = [f"{row['item']},{int(row['expected'] in row['output'])}" for row in sheet]
    write("filled.csv", "\n".join(["item,human_score", *filled]))

    job, options = Job({}), RunOptions()
    again = run_evals(select(collect([example]), job, options), job, options)
    assert (again.spend.n_calls, sum(trial.n_cached_calls for trial in again.trials)) == (0, 155)

    seen = dict(values("select query_id, output from rankmart__cases"))
    monkeypatch.setenv("N_SOURCES", "1")
    second = cli("run", example, "--human-scores", "filled.csv", "--min", "contains=0.9", code=1)
    assert "unvalidated" not in second.output
    graded = values(
        "select query_id, expected, output, value from rankmart__cases"
        " join rankmart__scores using (query_id) where uses_llm"
    )
    pairs = [
        (v, int(wanted in output)) for case, wanted, output, v in graded if seen[case] == output
    ]
    assert 2 < len(pairs) < 31
    assert values("select n_human, human_correlation from rankmart__scorers where uses_llm") == [
        (len(pairs), pytest.approx(stats.pearsonr(*zip(*pairs, strict=True)).statistic))
    ]

    moved = [b - a for a, b in zip(before, contains_by_case(), strict=True) if a != b]
    compared = json.loads(cli("compare", "--format", "json").stdout)["comparisons"]
    (row,) = [row for row in compared if row["metric"] == "contains"]
    assert row["delta"] == pytest.approx(sum(moved) / 31)
    # With differences of 1 and -1 the sign-flip test is the sign test.
    exact = stats.binomtest(moved.count(1), len(moved)).pvalue
    assert row["p_value"] == pytest.approx(exact, abs=0.002)


def test_the_ranking_example_agrees_with_trec_eval():
    cli("run", EXAMPLES / "ranking_eval.py", "--preset", "trec", "--stratify", "intent")
    qrels = {}
    for label in read_csv(SEEDS / "rankmart_demo_qrels.csv"):
        qrels.setdefault(label["query_id"], {})[label["doc_id"]] = int(label["grade"])
    for system in ("titles", "titles-and-text"):
        where = f"where system_name = '{system}'"
        run = {
            case: {hit["doc_id"]: -rank for rank, hit in enumerate(json.loads(output))}
            for case, output in values(f"select query_id, output from rankmart__cases {where}")
        }
        scored = pytrec_eval.RelevanceEvaluator(qrels, {"ndcg_cut.10"}).evaluate(run)
        mean = sum(row["ndcg_cut_10"] for row in scored.values()) / len(qrels)
        query = f"select mean from rankmart__system_metrics {where} and metric = 'ndcg@10'"
        assert values(query) == [(pytest.approx(mean),)]
    assert values("select count(*) from rankmart__segment_metrics where segment = 'brand'") != [
        (0,)
    ]


def test_errors_are_counted_and_prints_stay_out_of_the_results(capfd):
    write(
        "noisy_eval.py",
        """
import os
from rankmart.evals import Case, evaluate

def task(n):
    print("chatter")
    os.write(1, b"chatter")
    if n == 0:
        raise ValueError("\\x1b[2J")
    return n

def third(output):
    return None if output == 1 else 1 / (output - 2)

evaluate(name="it's", cases=[Case(id=n, input=n) for n in range(30)], task=task, scorers=[third])
""",
    )
    result = cli("run", "--fail-on-error", "--repeats", 2, code=1)
    assert "chatter" in result.stderr
    assert "chatter" not in result.stdout + capfd.readouterr().out
    assert "covers 27 of 30 cases" in result.stdout
    assert values("select mean from rankmart__scorers") == [
        (pytest.approx(fmean(1 / (n - 2) for n in range(3, 30))),)
    ]
    failed = cli("show", "it's", "--failed").stdout
    assert [line[:4] for line in failed.splitlines()[3:]] == ["0 #1", "0 #2", "2 #1", "2 #2"]
    for text in (result.stderr, failed, cli("show", "it's", "0", "--full").stdout):
        assert "ValueError:" in text and " [2J" in text


def test_a_script_gets_results_on_the_warehouses_queries():
    write("queries.csv", "query_id,query_text,kind\n01,a,x\n02,b,y\n03,c,y")
    write("qrels.csv", "query_id,doc_id,grade\n01,a,2\n02,z,2\n03,z,2")

    def task(text):
        return ["a", "z"] if llm.call("mock", text) else None

    evaluation = evaluate(
        name="mine",
        cases=QUERIES,
        task=task,
        scorers={"is_y": lambda metadata: metadata["kind"] == "y"},
        ranking=True,
        concurrency=1,
        settings={
            "queries": "queries.csv",
            "qrels": "qrels.csv",
            "metric": "mrr",
            "max_judgments": 2,
        },
    )
    assert not evaluation.is_complete
    means = evaluation.system_metrics.select("metric", "mean", "n_queries")
    assert sorted(means.rows()) == [("is_y", 0.5, 2), ("mrr", 0.75, 2)]
