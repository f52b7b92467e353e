"""An audit of drawn pairs, against plain sums."""

import math
import random

import polars as pl
import pytest

import rankmart
from rankmart.labelling.draws import next_round
from rankmart.warehouse.store import DRAWS
from support.collections import long_frame
from support.commands import cli, refusal, values
from support.consumer import Consumer

LUCK = random.Random(1)
QUERIES, DOCS = [f"q{n}" for n in range(60)], [f"d{n}" for n in range(12)]
HUMAN = {q: {d: LUCK.choice([0, 0, 1, 2, 3]) for d in DOCS} for q in QUERIES}
# The judge likes what `new` returns, which is really the worse system.
RUNS = {
    name: {
        q: sorted(DOCS, key=lambda d: -skill * HUMAN[q][d] + LUCK.gauss(0, 2))[:5] for q in QUERIES
    }
    for name, skill in [("old", 1), ("new", 0.2)]
}
JUDGE = {
    q: {d: min(3, g + 2 * (d not in RUNS["old"][q])) for d, g in HUMAN[q].items()} for q in QUERIES
}
GIVEN = {
    "runs": RUNS,
    "judgments": {"j": JUDGE},
    "metric": ["ndcg@5", "dcg@5", "precision@5", "mrr"],
}


def dcg(docs, grades):
    return sum((2 ** grades[doc] - 1) / math.log2(rank + 1) for rank, doc in enumerate(docs, 1))


def human_deltas(runs=RUNS):
    def of(query):
        old, new = (runs[name][query] for name in ("old", "new"))
        best = sorted({*old, *new}, key=JUDGE[query].get, reverse=True)[:5]
        gained = dcg(new, HUMAN[query]) - dcg(old, HUMAN[query])
        hits = [sum(HUMAN[query][doc] >= 2 for doc in docs) / 5 for docs in (old, new)]
        return gained / dcg(best, JUDGE[query]), gained, hits[1] - hits[0]

    means = (sum(column) / len(QUERIES) for column in zip(*map(of, QUERIES), strict=True))
    return dict(zip(GIVEN["metric"], means, strict=False))


def draw(budget, name, *location):
    cli("audit", "--budget", budget, "--output", name, *location)
    sheet = pl.read_csv(name).drop("grade").join(long_frame(HUMAN, "grade"), ["query_id", "doc_id"])
    sheet.write_csv(name)
    return sheet


def deltas(evaluation):
    return {row["metric"]: row for row in evaluation.corrected_comparisons.to_dicts()}


def codes(evaluation):
    return {code for code in evaluation.cautions["code"] if code.startswith("audit")}


def test_rounds_add_up_and_overturn_the_judge():
    truth = human_deltas()
    assert rankmart.evaluate(**GIVEN, max_drop=0.02).gate["verdict"].item() == "pass"
    first = draw(150, "first.csv")
    assert 120 < first.height < 180
    audited = rankmart.build(audit="first.csv", metric=GIVEN["metric"], max_drop=0.02)
    for metric, human in truth.items():
        assert deltas(audited)[metric]["ci_low"] < human < deltas(audited)[metric]["ci_high"]
    assert "corrects only" in deltas(audited)["mrr"]["reason"]
    assert (audited.gate["verdict"].item(), codes(audited)) == ("fail", set())
    assert audited.corrected_metrics.drop_nulls("estimate")["metric"].unique().sort().to_list() == [
        "dcg@5",
        "precision@5",
    ]

    second = draw(10_000, "second.csv")
    assert first.join(second, ["query_id", "doc_id"]).is_empty()
    whole = rankmart.build(audit="second.csv", metric=GIVEN["metric"])
    assert {metric: deltas(whole)[metric]["estimate"] for metric in truth} == pytest.approx(truth)
    rounds = "select round_number, count(grade) from rankmart__audit_pairs group by 1 order by 1"
    assert values(rounds) == [(1, first.height), (2, second.height)]
    assert "nothing to grade" in cli("audit", "--budget", 5, "--output", "third.csv").stdout


def test_nothing_biases_it_in_silence():
    rankmart.evaluate(**GIVEN)
    sheet = draw(150, "audit.csv")
    unsure = sheet.with_columns(
        grade=pl.when(pl.int_range(pl.len()) < 9).then(pl.lit("?")).otherwise("grade")
    )
    assert codes(rankmart.evaluate(**GIVEN, audit=unsure)) >= {"audit_partial"}
    assert draw(0, "again.csv").height == 9

    leaked = rankmart.evaluate(**GIVEN, audit=sheet, qrels=sheet)
    assert "audit_leaked" in codes(leaked)
    assert leaked.corrected_comparisons["estimate"].is_null().all()

    unseen = {q: [d for d in DOCS if d not in RUNS["old"][q] + RUNS["new"][q]] for q in QUERIES}
    runs = RUNS | {"new": {q: [unseen[q][0], *docs[1:]] for q, docs in RUNS["new"].items()}}
    changed = rankmart.evaluate(**GIVEN | {"runs": runs}, audit=sheet)
    assert "audit_outdated" in codes(changed)
    row = deltas(changed)["dcg@5"]
    assert row["ci_low"] < human_deltas(runs)["dcg@5"] < row["ci_high"]
    assert row["ci_high"] - row["ci_low"] > 7


def test_with_no_labels_at_all_and_how_many_more_it_takes():
    cli("audit", "--budget", 5, code=2)
    rankmart.evaluate(runs=RUNS, metric="dcg@5")
    draw(30, "few.csv")
    said = cli("build", "--audit", "few.csv", "--metric", "dcg@5")
    assert "corrected by the audit" in said.stdout
    ((needed,),) = values("select labels_needed from rankmart__corrected_comparisons")
    assert f"About {needed} more labels" in said.stderr
    draw(250, "more.csv")
    assert (
        "new is worse than old" in cli("build", "--audit", "more.csv", "--metric", "dcg@5").stdout
    )


def test_refusals():
    rankmart.evaluate(**GIVEN | {"metric": "mrr"})
    assert "cannot correct mrr" in refusal("audit", "--budget", 5)
    assert "either --budget" in refusal("audit")
    rankmart.evaluate(**GIVEN)
    assert "has a field colour" in refusal("audit", "--budget", 50, "--field", "colour")
    assert values("select count(*) from duckdb_tables() where table_name like '%draws'") == [(0,)]


def test_the_stored_chances_are_those_of_being_drawn():
    pairs = pl.DataFrame({"query_id": "q", "doc_id": [*"abcd"], "weight_share": 1.0})
    counts = pl.Series([0] * 8)
    for seed in range(1500):
        rounds = DRAWS.to_frame()
        for impacts in ([8.0, 1, 1, 0], [1.0, 5, 0, 3]):
            new = next_round(
                pairs.with_columns(expected_impact=pl.Series(impacts)), rounds, 1, seed
            )
            rounds = pl.concat([rounds, new.select(DRAWS.names()).cast(DRAWS)])
        counts += rounds["is_drawn"]
    assert rounds["chance"].sum() == pytest.approx(2)
    assert (counts / 1500).to_list() == pytest.approx(rounds["chance"].to_list(), abs=0.035)


def test_a_labelling_tool_on_postgres_gets_the_same_from_plain_dbt(postgres):
    shop = Consumer("postgres", bare=True)
    shop.set_vars(rankmart_features=["judges", "audit"])
    found = []
    for name, keywords, flags in [
        ("ours.csv", {}, ()),
        ("theirs.csv", shop.keywords, shop.location),
    ]:
        rankmart.load(runs=RUNS, judgments={"j": JUDGE}, **keywords)
        rankmart.build(metric="ndcg@5", **keywords)
        found.append(draw(150, name, *flags))
    assert found[0].equals(found[1])
    expected = deltas(rankmart.build(audit="ours.csv", metric="ndcg@5"))["ndcg@5"]
    shop.add_tables(graded=found[1]["query_id", "doc_id", "grade"])
    shop.add_vars(rankmart_audit="{{ target.schema }}.graded", rankmart_metric="ndcg@5")
    shop.dbt("build", "--warn-error")
    figures = ["estimate", "ci_low", "ci_high", "p_value"]
    assert shop.values(f"select {', '.join(figures)} from rankmart__corrected_comparisons") == [
        pytest.approx([expected[name] for name in figures])
    ]
    assert shop.values("select count(grade) from rankmart__audit_pairs") == [(found[1].height,)]
