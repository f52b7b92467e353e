"""Position bias and attractiveness, on real and simulated logs."""

import numpy as np
import polars as pl
import pytest
from scipy import stats
from statsmodels.formula.api import poisson

import rankmart
from support.click_logs import EXAMINATION, simulated_log


def table(name):
    return rankmart.sql(f"select * from rankmart__{name} order by all")


@pytest.fixture(scope="module")
def tops(dl2019):
    """The rankings of each DL 2019 run, and NIST's grades."""
    runs, qrels = {}, {}
    for file in sorted((dl2019 / "runs").iterdir()):
        rows = [line.split() for line in file.read_text().splitlines()]
        for query, _, doc, *_ in sorted(rows, key=lambda row: -float(row[4])):
            runs.setdefault(file.stem, {}).setdefault(query, []).append(doc)
    for query, _, doc, grade in map(str.split, (dl2019 / "qrels.txt").read_text().splitlines()):
        qrels.setdefault(query, {})[doc] = int(grade)
    return runs, qrels


def test_yandex_clicks_are_predicted(shared):
    log = pl.read_csv(
        shared / "data/clicks/yandex/impressions.csv.gz", schema_overrides={"doc_id": pl.String}
    )
    log.filter(split="train").write_parquet("train.parquet")
    rankmart.evaluate(clicks="train.parquet")
    rates = table("click_rates")
    test = log.filter(split="test").join(table("position_bias"), "position")
    test = test.join(rates, ["query_id", "doc_id"], how="left")
    average = (rates["attractiveness"] / rates["click_ratio"]).median()
    chances = (test["examination"] * test["attractiveness"].fill_null(average)).clip(1e-6, 1 - 1e-6)
    loss = -stats.bernoulli.logpmf(test["clicked"], chances).mean()
    assert loss <= 0.3530


def test_examination_and_grades_are_recovered(tops):
    runs, qrels = tops
    rankmart.evaluate(clicks=simulated_log(runs, qrels, 200_000).drop("system_name"))
    bias = table("position_bias")
    assert set(bias["fit_method"]) == {"position-based model"}
    assert bias["examination"].to_numpy() == pytest.approx(EXAMINATION, rel=0.1)
    rates = table("click_rates")
    grades = [qrels[query].get(doc, 0) for query, doc in rates["query_id", "doc_id"].rows()]
    ours, raw = (
        stats.spearmanr(grades, found).statistic
        for found in (rates["attractiveness"], rates["clicks"] / rates["impressions"])
    )
    assert ours > raw


def test_the_model_is_a_poisson_regression_on_pair_and_position():
    runs = {f"s{n}": {"q": np.roll([*"abcd"], n).tolist()} for n in range(3)}
    log = simulated_log(runs, {"q": {"a": 3, "b": 2, "c": 1}}, 30_000)
    counts = log.group_by("doc_id", "position").agg(shown=pl.len(), clicks=pl.sum("clicked"))
    fitted = poisson(
        "clicks ~ C(position) + doc_id", counts.to_pandas(), exposure=counts["shown"].to_numpy()
    )
    expected = np.exp(fitted.fit(disp=0).params.filter(like="position"))
    rankmart.evaluate(clicks=log)
    assert table("position_bias")["examination"].to_list() == pytest.approx(
        [1, *expected], rel=0.003
    )


def test_where_nothing_moved_clicks_over_expected_clicks_vote():
    clicks = {("q", "a"): 60, ("q", "b"): 2, ("r", "c"): 20, ("r", "d"): 18, ("s", "e"): 2}
    log = pl.DataFrame(
        [(q, d, 1 + (d in "bd"), 5 if q == "s" else 100, n) for (q, d), n in clicks.items()],
        ["query_id", "doc_id", "position", "impressions", "clicks"],
        orient="row",
    )
    cautions = rankmart.evaluate(clicks=log).cautions
    assert {"position_bias_not_fitted", "thin_clicks", "click_labels"} <= set(cautions["code"])
    assert table("position_bias")["examination"].to_list() == pytest.approx([1, 0.25], rel=0.02)
    rates = table("click_rates")
    assert rates["expected_clicks"].to_list() == pytest.approx([40, 10, 40, 10, 2], rel=0.02)
    assert rates["grade"].to_list() == [2, 0, 1, 3, None]
