import random
from pathlib import Path

import polars as pl
import pytest
import pytrec_eval
from sklearn.metrics import cohen_kappa_score, confusion_matrix

import rankmart
from support.collections import grades, ranked
from support.commands import cli, values, write


def trec_labels(path):
    return {(q, d): int(g) for q, _, d, g in map(str.split, path.read_text().splitlines())}


def assert_scorecard_matches(path):
    expected = pl.read_csv(path)
    columns = ", ".join(f"round({column}, 4)" for column in expected.columns[1:])
    found = values(
        f"select judge_name, {columns} from rankmart__judge_scorecard where not is_panel"
    )
    assert sorted(found) == sorted(expected.rows())


def test_the_four_dl2019_judges_with_system_order(dl2019):
    result = cli(
        *("evaluate", "--qrels", dl2019 / "qrels.txt", "--run", dl2019 / "runs"),
        *("--judgments", dl2019 / "judges", "--preset", "trec", "--metric", "ndcg@10"),
    )
    assert_scorecard_matches(dl2019 / "expected-judges.csv")
    assert "0.9159" in result.stdout

    gold, judge = trec_labels(dl2019 / "qrels.txt"), trec_labels(dl2019 / "judges" / "gpt-4o.txt")
    matrix = confusion_matrix(list(gold.values()), [judge[pair] for pair in gold])
    assert values(
        "select n_pairs from rankmart__confusion where judge_name = 'gpt-4o'"
        " order by gold_grade, judge_grade"
    ) == [(count,) for count in matrix.ravel() if count]


def test_the_calibrated_panel_fills_the_gaps_of_stale_gold(dl2019):
    evaluation = rankmart.evaluate(
        qrels=dl2019 / "stale-qrels.txt",
        runs=dl2019 / "runs",
        judgments=dl2019 / "judges",
        aggregate="calibrated",
        preset="trec",
        metric="ndcg@10",
        baseline="bm25base_p",
    )
    nist = trec_labels(dl2019 / "qrels.txt")
    labels = rankmart.sql(
        "select query_id, doc_id, grade, label_source from rankmart__labels"
    ).rows()
    gaps = [(nist[q, d], grade) for q, d, grade, source in labels if source == "judge"]
    assert cohen_kappa_score(*zip(*gaps, strict=True)) >= 0.53

    pool = {}
    for query, doc, *_ in labels:
        pool.setdefault(query, {})[doc] = nist[query, doc]
    oracle = pytrec_eval.RelevanceEvaluator(pool, {"ndcg_cut_10"})
    truth = {}
    for file in (dl2019 / "runs").iterdir():
        scores = oracle.evaluate(pytrec_eval.parse_run(file.read_text().splitlines()))
        truth[file.stem] = sum(row["ndcg_cut_10"] for row in scores.values()) / len(pool)
    errors = [
        abs(delta - (truth[system] - truth["bm25base_p"]))
        for system, delta in evaluation.comparisons["system_name", "delta"].rows()
    ]
    assert sum(errors) / len(errors) <= 0.015
    assert "calibration" in evaluation.cautions["code"]


def test_unvalidated_judges_repeated_votes_and_human_raters():
    def votes(name, rows):
        return pl.DataFrame([("q", *row) for row in rows], ["qid", "docid", *name], orient="row")

    evaluation = rankmart.evaluate(
        runs={"old": ranked(q="a b"), "new": ranked(q="gap a")},
        qrels=votes(
            ["rater", "grade"], [("a", "x", 3), ("a", "y", 3), ("b", "x", 0), ("b", "y", 1)]
        ),
        judgments={
            "checked": votes(["grade"], [("a", 3), ("a", 3), ("gap", 2), ("gap", 1)]),
            "unchecked": grades(q={"gap": 1}),
        },
    )
    cards = {row["judge_name"]: row for row in evaluation.judge_scorecard.to_dicts()}
    assert [(card["n_pairs"], card["is_validated"]) for card in cards.values()][::2] == [
        (1, False),
        (0, False),
    ]
    assert cards["checked"]["kappa"] is None
    assert cards["checked"]["reason"]
    assert evaluation.cautions.filter(code="unvalidated_judge").height == 2
    assert values("select doc_id from rankmart__labels where is_unvalidated") == [("gap",)]
    assert values(
        "select comparison, value from rankmart__agreement where (comparison, statistic)"
        " in (('raters', 'unanimous_share'), ('self', 'exact')) order by 1"
    ) == [("raters", pytest.approx(0.5)), ("self", pytest.approx(0.5))]


def test_a_plain_list_of_pairs_becomes_the_challenges_file(shared):
    folder = shared / "data" / "llmjudge"
    cli(
        *("evaluate", "--pairs", folder / "test-pairs.txt", "--judge", "mock"),
        *("--queries", folder / "queries.txt", "--docs", folder / "passages.jsonl.gz"),
        *("--qrels", folder / "test-qrels.txt"),
    )
    cli("export", "--judge", "mock", "--output", "submission.txt")
    submitted, gold = trec_labels(Path("submission.txt")), trec_labels(folder / "test-qrels.txt")
    assert submitted.keys() == gold.keys()
    kappa = cohen_kappa_score(list(gold.values()), [submitted[pair] for pair in gold])
    assert values("select kappa from rankmart__judge_scorecard") == [(pytest.approx(kappa),)]


@pytest.mark.parametrize(("gold", "has_tau"), [("stale-qrels.txt", False), ("qrels.txt", True)])
def test_a_die_gets_no_tau_from_gold_that_covers_the_systems_unevenly(dl2019, gold, has_tau):
    pairs = [line.split()[:3] for line in (dl2019 / gold).read_text().splitlines()]
    die = random.Random(0)
    write("die.txt", "\n".join(f"{' '.join(pair)} {die.randrange(4)}" for pair in pairs))
    runs = sorted((dl2019 / "runs").iterdir())[::3]
    found = rankmart.evaluate(runs=runs, qrels=dl2019 / gold, judgments="die.txt", test="t")
    assert (found.judge_scorecard["kendall_tau"].item() is not None) == has_tau
    ((reason,),) = values("select reason from rankmart__agreement where statistic = 'kendall_tau'")
    assert has_tau or "unevenly" in reason
