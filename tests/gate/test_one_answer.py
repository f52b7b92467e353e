"""Whatever the inputs, every table, the terminal, the reports and the gate give one answer."""

import json
import random
from pathlib import Path

import polars as pl
import pytest
from click.testing import CliRunner

import rankmart
from rankmart.cli import main
from rankmart.common.formatting import number
from rankmart.report.wording import FINDINGS
from support.collections import long_frame
from support.commands import cli, rows

MIRRORED = {"better": "worse", "worse": "better"}


def random_evaluation(luck):
    """Writes the inputs, and returns the flags that score them, with people's grades."""
    queries = [f"q{n}" for n in range(luck.choice([4, 12, 40]))]
    docs = [f"d{n}" for n in range(10)]
    human = {q: {d: luck.choice([0, 0, 0, 1, 2, 3]) for d in docs} for q in queries}
    runs = {}
    for name in "abc"[: luck.randint(2, 3)]:
        skill = luck.choice([0, 0.3, 3])
        runs[name] = {
            q: {d: skill * human[q][d] + luck.random() for d in luck.sample(docs, 7)}
            for q in queries
        }
        long_frame(runs[name], "score").write_csv(f"{name}.csv")
    liked = runs[luck.choice(list(runs))]
    judge = {
        q: {d: 3 if liked[q].get(d, 0) > 0.5 else grade for d, grade in human[q].items()}
        for q in queries
    }
    long_frame(judge, "grade").write_csv("judge.csv")
    long_frame({q: human[q] for q in queries[::5]}, "grade").write_csv("gold.csv")
    described = {"query_id": queries, "hits": [luck.choice([1, 2, 9]) for _ in queries]}
    pl.DataFrame(described | {"shop": "only"}).write_csv("queries.csv")

    flags = [word for name in runs for word in ("--run", f"{name}.csv")]
    flags += ["--judgments", "judge.csv", "--queries", "queries.csv", "--stratify", "shop"]
    flags += ["--metric", luck.choice(["ndcg@5", "precision@5", "dcg@3", "mrr@5"])]
    flags += ["--baseline", luck.choice(list(runs)), "--holdout", "50%"]
    for optional in (["--qrels", "gold.csv"], ["--weight", "hits"], ["--test", "t"]):
        flags += optional if luck.random() < 0.4 else []
    return flags, long_frame(human, "grade"), len(queries)


def audit(luck, human, n_queries):
    size = luck.choice([["--size", n_queries // 2], ["--budget", 4 * n_queries]])
    cli("audit", *size, "--output", "sheet.csv")
    sheet = pl.read_csv("sheet.csv").drop("grade").join(human, ["query_id", "doc_id"])
    sheet.sample(fraction=luck.choice([1, 0.9]), seed=0).write_csv("sheet.csv")
    return ["--audit", "sheet.csv"]


def in_the_tables(system, baseline):
    """Each table's delta and verdict. One that has no verdict gives that of the comparison."""
    own, last = (
        f"system_name = '{system}'",
        "evaluation_id = (select invocation_id from rankmart__settings)",
    )
    verdict = f"(select verdict from rankmart__comparisons where {own})"
    means = "select (select mean from {0} where {1}) - (select mean from {0} where {2}), {3}"
    queries = [
        f"select delta, verdict from rankmart__history_verdicts where {own} and {last}",
        f"select delta, {verdict} from rankmart__history where {own} and {last}",
        f"select delta, {verdict} from rankmart__trend where {own}",
        f"select delta, {verdict} from rankmart__unknowns where {own}",
        f"select delta, {verdict} from rankmart__segment_metrics where {own}",
        f"select delta, {verdict} from rankmart__segment_comparisons where {own}",
        f"select value, {verdict} from rankmart__evidence where {own} and statistic = 'delta'",
        f"select -value, {verdict} from rankmart__gate where {own}",
        *(
            means.format(table, own, f"system_name = '{baseline}'", verdict)
            for table in ("rankmart__system_metrics", "rankmart__leaderboard")
        ),
    ]
    for query in queries:
        found = rankmart.sql(query).rows()
        assert found, query
        yield from ((query, *row) for row in found)
    (pair,) = rows(
        "select * from rankmart__pair_comparisons"
        f" where list_sort([system_name, other_name]) = list_sort(['{system}', '{baseline}'])"
    )
    if pair["system_name"] == system:
        yield "pairs", pair["delta"], pair["verdict"]
    else:
        yield "pairs", -pair["delta"], MIRRORED.get(pair["verdict"], pair["verdict"])


@pytest.mark.parametrize(
    "seed", [*range(10), *(pytest.param(n, marks=pytest.mark.slow) for n in range(10, 80))]
)
def test_every_place_gives_the_same_delta_and_verdict(seed):
    luck = random.Random(seed)
    flags, human, n_queries = random_evaluation(luck)
    if seed % 4:
        cli("evaluate", *flags)
        flags += audit(luck, human, n_queries)
    rules = ["--max-drop", "0", "--significant-only", "--min-coverage", "0", "--output", "report"]
    said = CliRunner().invoke(main, ["evaluate", *flags, *rules], catch_exceptions=False)
    assert said.exit_code != 2, said.output
    texts = [said.stdout, *(Path(f"report/report.{e}").read_text("utf-8") for e in ("md", "html"))]
    report = json.loads(Path("report/report.json").read_text("utf-8"))

    for row in rows("select * from rankmart__comparisons"):
        system, verdict = row["system_name"], row["verdict"]
        for where, *answer in in_the_tables(system, row["baseline_name"]):
            assert answer == [pytest.approx(row["delta"], abs=1e-9), verdict], where

        (published,) = (each for each in report["comparisons"] if each["system_name"] == system)
        assert published == pytest.approx({name: row[name] for name in published})
        verb, _, finding = FINDINGS[verdict]
        (sentence,) = (v["text"] for v in report["verdicts"] if v["system_name"] == system)
        assert sentence.startswith(f"{system} {verb} {finding}")
        assert number(row["delta"], signed=True) in sentence
        opening = sentence.split(" on ")[0]
        assert all(opening in text and f"{abs(row['delta']):.4f}" in text for text in texts)

        (gate,) = rows(f"select * from rankmart__gate where system_name = '{system}'")
        allowed = {"worse": ["fail"], "better": ["pass"], "not established": []}
        # A rule is about these queries alone, so the judges' range can settle it even where the
        # verdict, which also allows for sampling, stays open.
        if row["open_because"] == "judges":
            is_kept = row["human_low"] >= 0
            allowed["not established"] = ["pass"] * is_kept
        assert gate["verdict"] in [*allowed.get(verdict, ["pass"]), "inconclusive"], gate
        assert verdict != "worse" or gate["verdict"] == "fail", gate

    for row in rows("select * from rankmart__estimates where ci_low is not null"):
        top = 7 * 2.131 if row["metric"] == "dcg@3" else 1
        bottom = -top if row["statistic"] == "delta" else 0
        assert bottom <= row["ci_low"] <= row["value"] <= row["ci_high"] <= top, row
        is_all_ties = row["statistic"] == "delta" and not row["n_differing"]
        assert row["ci_low"] < row["ci_high"] or is_all_ties, row
