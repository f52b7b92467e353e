"""Online figures, against plain sums and statsmodels' clustered errors."""

import json
from pathlib import Path

import polars as pl
import pytest
from scipy import stats
from statsmodels.api import OLS

import rankmart
from support.click_logs import simulated_log
from support.commands import cli

QRELS = {f"q{n}": {"a": 3, "b": 2, "c": n % 2} for n in range(12)}
RUNS = {
    "old": {query: [*"xcba"][: 2 + n % 3] for n, query in enumerate(QRELS)},
    "new": dict.fromkeys(QRELS, "abcx"),
}


def test_figures_and_tests():
    log = simulated_log(RUNS, QRELS, 3000)
    nothing = {"search_id": range(-20, 0), "system_name": "old", "query_id": "none"}
    pl.concat([log, pl.DataFrame(nothing)], how="diagonal").write_csv("log.csv")
    shown = cli("evaluate", "--clicks", "log.csv", "--baseline", "old", "--output", "out").stdout
    found = rankmart.sql("select * from rankmart__online_metrics where time_period = 'all'")

    errors = []
    for (system,), rows in log.group_by("system_name"):
        own = {row["measure"]: row for row in found.filter(system_name=system).to_dicts()}
        searches = rows.group_by("search_id").agg(
            first=pl.col("position").filter("clicked").min(), bought=pl.any("conversion")
        )
        n_all = searches.height + 20 * (system == "old")
        assert {measure: row["value"] for measure, row in own.items()} == pytest.approx(
            {
                "click_through_rate": rows["clicked"].mean(),
                "abandonment": searches["first"].is_null().mean(),
                "first_click_reciprocal_rank": (1 / searches["first"]).fill_null(0).mean(),
                "zero_results": 1 - searches.height / n_all,
                "conversion": searches["bought"].sum() / n_all,
            }
        )
        clustered = {"cov_type": "cluster", "cov_kwds": {"groups": rows["search_id"].to_numpy()}}
        errors += [
            *OLS(rows["clicked"].cast(float).to_numpy(), [1] * rows.height).fit(**clustered).bse
        ]
        assert own["click_through_rate"]["standard_error"] == pytest.approx(errors[-1])

    compared = {
        row["measure"]: row
        for row in json.loads(Path("out/report.json").read_text())["online_comparisons"]
    }
    rate = compared["click_through_rate"]
    z = rate["delta"] / (errors[0] ** 2 + errors[1] ** 2) ** 0.5
    assert rate["p_value"] == pytest.approx(2 * stats.norm.sf(abs(z)), rel=1e-5)
    assert {row["verdict"] for row in compared.values()} == {"better"}
    assert compared["abandonment"]["delta"] < 0
    for text in (shown, Path("out/report.md").read_text(), Path("out/report.html").read_text()):
        assert text.index("ndcg@10, offline") < text.index("click-through rate")


def test_an_even_split_is_seldom_called_different():
    """Each date is one trial."""
    log = simulated_log({"a": RUNS["new"], "b": RUNS["new"]}, QRELS, 200_000)
    log = log.with_columns(
        data_date=pl.date(2020, 1, 1) + pl.duration(days=pl.col("search_id") % 500)
    )
    log.write_parquet("log.parquet")
    rankmart.evaluate(clicks="log.parquet")
    tests = rankmart.sql("select * from rankmart__online_comparisons where time_period <> 'all'")
    trials = tests.group_by("data_date").agg(
        called=pl.col("verdict").is_in(["better", "worse"]).any()
    )
    assert trials.height == 500
    assert trials["called"].mean() <= 0.07
    assert 0.03 <= (tests.filter(measure="click_through_rate")["p_value"] < 0.05).mean() <= 0.07
