"""Audits under a budget, of whole queries and of pairs, against plain sums."""

import json
import random
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import rankmart
from rankmart.labelling.draws import draw_field, next_round
from support.collections import long_frame
from support.commands import cli, refusal, values
from support.consumer import Consumer
from support.plain_metrics import plain_metric

LUCK = random.Random(1)
QUERIES, DOCS = [f"q{n}" for n in range(60)], [f"d{n}" for n in range(12)]
HUMAN = {q: {d: LUCK.choice([0, 0, 1, 2, 3]) for d in DOCS} for q in QUERIES}
# People find nothing relevant for these, although the judge does.
HUMAN |= {q: dict.fromkeys(DOCS, 0) for q in QUERIES[:4]}
# The judge likes what `new` returns, which is really the worse system.
RUNS = {
    name: {
        q: sorted(DOCS, key=lambda d: -skill * HUMAN[q][d] + LUCK.gauss(0, 2))[:5] for q in QUERIES
    }
    for name, skill in [("old", 1), ("new", 0)]
}
JUDGE = {
    q: {d: min(3, g + 2 * (d not in RUNS["old"][q])) for d, g in HUMAN[q].items()} for q in QUERIES
}
INPUTS = {"runs": RUNS, "judgments": {"j": JUDGE}}
# The first of these metrics is the primary one, which decides what is drawn.
METRICS = {"query": ["ndcg@5", "dcg@5", "precision@5", "mrr"], "pair": ["dcg@5", "precision@5"]}
both_units = pytest.mark.parametrize("unit", list(METRICS))


def human_delta(metric, runs=RUNS):
    deltas = []
    for query in QUERIES:
        pooled = {doc: HUMAN[query][doc] for run in runs.values() for doc in run[query]}
        old, new = (plain_metric(metric, runs[name][query], pooled) for name in ("old", "new"))
        deltas += [] if old is None else [new - old]
    return np.mean(deltas)


def draw(budget, name, *location):
    cli("audit", "--budget", budget, "--output", name, *location)
    sheet = pl.read_csv(name).drop("grade").join(long_frame(HUMAN, "grade"), ["query_id", "doc_id"])
    sheet.write_csv(name)
    return sheet


def deltas(evaluation):
    return {row["metric"]: row for row in evaluation.comparisons.to_dicts()}


def codes(evaluation):
    return {code for code in evaluation.cautions["code"] if code.startswith("audit")}


def findings():
    return values("select verdict, finding from rankmart__gate order by rule_order")


@both_units
def test_rounds_add_up_and_overturn_the_judge(unit):
    given = {"metric": METRICS[unit], "max_drop": 0.02}
    given["trust_judges"] = True
    assert rankmart.evaluate(**INPUTS, **given).gate["verdict"].item() == "pass"
    first = draw(200, "first.csv")
    assert 180 < first.height < 220
    audited = rankmart.build(audit="first.csv", **given)
    for metric, row in deltas(audited).items():
        assert row["ci_low"] < human_delta(metric) < row["ci_high"]
    assert (audited.gate["verdict"].item(), codes(audited)) == ("fail", set())

    second = draw(10_000, "second.csv")
    assert first.join(second, ["query_id", "doc_id"]).is_empty()
    for metric, row in deltas(rankmart.build(audit="second.csv", **given)).items():
        assert row["delta"] == pytest.approx(human_delta(metric), abs=1e-9)
    assert values(
        "select round_number, unit, n_graded_pairs from rankmart__audit_rounds order by 1"
    ) == [
        (1, unit, first.height),
        (2, unit, second.height),
    ]
    assert "nothing to grade" in cli("audit", "--budget", 5, "--output", "third.csv").stdout


@both_units
def test_the_draw_travels_with_the_sheets(unit):
    given = {"metric": METRICS[unit], "max_drop": 0.02}
    rankmart.evaluate(**INPUTS, **given)
    sheets = [draw(120, name) for name in ("first.csv", "second.csv")]
    here = rankmart.build(audit=["first.csv", "second.csv"], **given)
    elsewhere = rankmart.evaluate(
        **INPUTS, **given, audit=["first.csv", "second.csv"], db="ci.duckdb"
    )
    assert here.comparisons.equals(elsewhere.comparisons)
    assert set(here.comparisons["verdict_basis"]) == {"audit"}
    assert values("select distinct n_looks from rankmart__estimates where scope = 'whole'") == [
        (2,)
    ]

    # A labelling tool that drops the column works where the draw is stored.
    bare = pl.concat(sheets).drop("draw")
    assert here.comparisons.equals(rankmart.evaluate(**INPUTS, **given, audit=bare).comparisons)

    # The second round passed over the units of the first, which had the highest chances.
    rankmart.evaluate(**INPUTS, **given, audit="second.csv")
    assert findings() == [("inconclusive", "audit_round_missing")]


def test_the_page_carries_the_draw():
    rankmart.evaluate(**INPUTS, metric="ndcg@5")
    cli("audit", "--budget", 50, "--output", "page.html")
    rankmart.build(metric="ndcg@5")
    for (code,) in values("select distinct draw from rankmart__audit_pairs"):
        assert json.dumps(code) in Path("page.html").read_text(encoding="utf-8")


@both_units
def test_an_audit_that_cannot_correct_leaves_the_verdict_open(unit):
    given = {"metric": METRICS[unit], "max_drop": 0.02}
    rankmart.evaluate(**INPUTS, **given)
    sheet = draw(200, "audit.csv")
    unseen = {q: [d for d in DOCS if d not in RUNS["old"][q] + RUNS["new"][q]] for q in QUERIES}
    changed = RUNS | {"third": {q: unseen[q][:5] for q in QUERIES}}
    for inputs, obstacle in [
        ({"qrels": sheet}, "audit_leaked"),
        ({"audit": sheet.head(4)}, "audit_too_small" if unit == "pair" else "audit_unfinished"),
        ({"runs": changed}, "audit_outdated" if unit == "pair" else "audit_unfinished"),
    ]:
        found = rankmart.evaluate(**INPUTS | {"audit": sheet} | inputs, **given)
        assert (set(findings()), codes(found)) == ({("inconclusive", obstacle)}, {obstacle})
        assert set(found.comparisons["verdict"]) == {"not established"}
        assert found.corrected_comparisons["estimate"].is_null().all()

    # A further round brings the added run within reach.
    more = draw(10_000, "more.csv")
    found = rankmart.evaluate(**INPUTS | {"runs": changed}, **given, audit=pl.concat([sheet, more]))
    for metric, delta in found.comparisons.filter(system_name="new")["metric", "delta"].rows():
        assert delta == pytest.approx(human_delta(metric, changed), abs=1e-9)


def test_a_result_without_a_grade_keeps_its_query_and_widens_the_interval():
    rankmart.evaluate(**INPUTS, metric="ndcg@5")
    sheet = draw(200, "audit.csv")
    whole = deltas(rankmart.build(audit="audit.csv", metric="ndcg@5"))["ndcg@5"]
    n_audited = values("select n_audited from rankmart__corrected_comparisons")
    is_last = pl.col("doc_id") == pl.col("query_id").replace_strict(
        {q: RUNS["new"][q][-1] for q in QUERIES}
    )
    unsure = sheet.with_columns(grade=pl.when(is_last).then(pl.lit("?")).otherwise("grade"))
    found = rankmart.evaluate(**INPUTS, metric="ndcg@5", audit=unsure)
    row = deltas(found)["ndcg@5"]
    assert "audit_partial" in codes(found)
    assert values("select n_audited from rankmart__corrected_comparisons") >= n_audited
    assert row["ci_low"] < whole["ci_low"] < whole["delta"] < row["ci_high"]
    assert draw(0, "again.csv").height == sheet.filter(is_last).height


def test_drawn_pairs_leave_other_metrics_open():
    given = {"metric": ["dcg@5", "mrr"], "max_drop": ["0.02", "mrr=0.02"]}
    rankmart.evaluate(**INPUTS, **given)
    draw(200, "audit.csv")
    found = rankmart.build(audit="audit.csv", **given)
    assert findings() == [("fail", "broken"), ("inconclusive", "audit_of_pairs")]
    assert deltas(found)["mrr"]["verdict"] == "not established"


def test_with_no_labels_at_all_and_how_many_more_it_takes():
    cli("audit", "--budget", 5, code=2)
    rankmart.evaluate(runs=RUNS, metric="dcg@5")
    draw(30, "few.csv")
    said = cli("build", "--audit", "few.csv", "--metric", "dcg@5")
    assert "corrected by the audit" in said.stdout
    ((needed,),) = values("select labels_needed from rankmart__corrected_comparisons")
    assert f"About {needed} more labels" in said.stderr
    draw(300, "more.csv")
    said = cli("build", "--audit", "more.csv", "--metric", "dcg@5")
    assert "new is worse than old" in said.stdout


def test_refusals():
    rankmart.evaluate(**INPUTS, metric="ndcg@5")
    assert "either --budget" in refusal("audit")
    assert "has a field colour" in refusal("audit", "--budget", 50, "--field", "colour")
    assert values("select count(*) from duckdb_tables() where table_name like '%draws'") == [(0,)]
    draw(50, "audit.csv").with_columns(pl.col("draw").str.head(-1)).write_csv("audit.csv")
    assert "draw of the audit has been changed" in refusal("build", "--audit", "audit.csv")


def test_the_chance_in_a_code_is_that_of_being_drawn():
    units = pl.DataFrame(
        {
            "query_id": [*"abcde"],
            "impact": [20.0, 1, 3, 0, 5],
            "weight_share": [1.0, 1, 1, 0.5, 1],
            "n_pairs": [1, 2, 3, 2, 2],
            "is_taken": [False] * 4 + [True],
        }
    )
    drawn = pl.concat(
        next_round(units, 3, seed, number=1, unit="query", frame="0" * 8) for seed in range(1500)
    )
    chance = draw_field("chance").cast(pl.Int64).first() / 1e9
    found = drawn.group_by("query_id").agg(share=pl.len() / 1500, chance=chance).sort("query_id")
    assert found["query_id"].to_list() == [*"abcd"]
    assert found["share"].to_list() == pytest.approx(found["chance"].to_list(), abs=0.035)
    assert found["chance"].dot(units["n_pairs"][:4]) == pytest.approx(3)


@both_units
def test_a_labelling_tool_on_postgres_gets_the_same_from_plain_dbt(postgres, unit):
    shop = Consumer("postgres", bare=True)
    shop.set_vars(rankmart_features=["judges", "audit"])
    found, metric = [], METRICS[unit][0]
    for name, keywords, flags in [
        ("ours.csv", {}, ()),
        ("theirs.csv", shop.keywords, shop.location),
    ]:
        rankmart.load(**INPUTS, **keywords)
        rankmart.build(metric=metric, **keywords)
        found.append(draw(150, name, *flags))
    assert found[0].equals(found[1])
    expected = deltas(rankmart.build(audit="ours.csv", metric=metric))[metric]
    shop.add_tables(graded=found[1]["query_id", "doc_id", "grade"])
    shop.add_vars(rankmart_audit="{{ target.schema }}.graded", rankmart_metric=metric)
    shop.dbt("build", "--warn-error")
    figures = ["delta", "raw_delta", "ci_low", "ci_high", "p_value", "verdict", "verdict_basis"]
    assert shop.values(f"select {', '.join(figures)} from rankmart__comparisons") == [
        pytest.approx([expected[name] for name in figures])
    ]
    assert shop.values("select count(grade) from rankmart__audit_pairs") == [(found[1].height,)]
