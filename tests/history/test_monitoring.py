"""What is stored for one system from date to date, on files."""

from datetime import date

import polars as pl
import pytest

import rankmart
from support.collections import long_frame, ranked
from support.commands import cli, refusal, values

QRELS = long_frame({f"q{n}": {"a": 3, "b": 0} for n in range(80)}, "grade")
TREND = (
    "select delta, label_delta, mix_delta from rankmart__trend"
    " where as_of_date = '2026-01-02' and segment = '{}'"
)


def night(day, queries, lost=(), **settings):
    lists = {f"q{n}": "b a" if n in lost else "a b" for n in queries}
    described = pl.DataFrame({"query_id": list(lists), "query_text": "sofa"})
    described = described.with_columns(shelf=pl.Series(["xy"[n % 2] for n in queries]))
    settings |= {"metric": "success@1", "stratify": "shelf", "as_of": f"2026-01-{day:02}"}
    return rankmart.evaluate(
        runs={"live": ranked(**lists)}, qrels=QRELS, queries=described, **settings
    )


def test_a_change_of_the_sample_is_told_from_a_change_of_the_ranking():
    night(1, range(60))
    # Four shared queries of the shelf x break, and ten of the twenty new queries are hard.
    later = night(2, range(20, 80), lost={20, 22, 24, 26, *range(70, 80)}, max_drop=0.05)
    assert later.gate["verdict", "value"].rows() == [("fail", pytest.approx(4 / 40))]
    assert values(TREND.format("all")) == [pytest.approx((-4 / 40, 0, -14 / 60 + 4 / 40))]
    assert values(TREND.format("y")) == [pytest.approx((0, 0, -5 / 30))]
    assert values(
        "select query_id from rankmart__query_facts where success_1_delta < 0 order by 1"
    ) == [(f"q{n}",) for n in (20, 22, 24, 26)]


def test_too_few_shared_queries_are_no_pass():
    night(1, range(40))
    assert night(2, range(35, 75), max_drop=0.05).gate["verdict"].item() == "inconclusive"


def log(days):
    """Each day has 100 searches of one query. `days` gives its page and its clicks."""
    rows = [
        (f"{day}-{n}", date(2026, 1, day), "q0", doc, position, int(doc == "a" and n < n_clicks))
        for day, (page, n_clicks) in days.items()
        for n in range(100)
        for position, doc in enumerate(page, start=1)
    ]
    names = ["search_id", "data_date", "query_id", "doc_id", "position", "clicked"]
    return pl.DataFrame(rows, names, orient="row")


def test_a_logged_system_is_scored_on_the_searches_of_its_date():
    given = {"clicks": log({1: ("ab", 80), 2: ("ab", 80), 3: ("ba", 20)}), "qrels": QRELS}
    given |= {"metric": "mrr", "max_drop": [0.1, "click_through_rate=0.05", "zero_results=0.01"]}
    rankmart.evaluate(**given, as_of="2026-01-02", accept=True)
    last = rankmart.evaluate(**given, as_of="2026-01-03", min="click_through_rate=0.05")
    assert last.gate["metric", "verdict", "value"].rows() == [
        ("click_through_rate", "pass", pytest.approx(0.1)),
        ("mrr", "fail", 0.5),
        ("click_through_rate", "fail", pytest.approx(0.3)),
        ("zero_results", "pass", 0),
    ]
    assert values(
        "select day(as_of_date), value, n_searches from rankmart__history_online"
        " where measure = 'click_through_rate' order by 1"
    ) == [(2, pytest.approx(0.4), 100), (3, pytest.approx(0.1), 100)]

    shown = "select impressions from rankmart__click_rates where doc_id = 'a'"
    assert values(shown) == [(300,)]
    rankmart.evaluate(**given, as_of="2026-01-03", click_days=2)
    assert values(shown) == [(200,)]


def test_backfill_goes_only_over_dates_with_data():
    run = ranked(q0="a b")
    dated = (run.with_columns(data_date=date(2026, 1, day)) for day in (1, 20))
    pl.concat(dated).write_csv("live.csv")
    run.write_csv("undated.csv")
    QRELS.write_csv("qrels.csv")
    years = ("backfill", "1026-01-01", "3026-01-01", "--qrels", "qrels.csv")
    assert len(cli(*years, "--run", "live.csv").stdout.splitlines()) == 5
    assert values("select day(as_of_date) from rankmart__evaluations order by 1") == [(1,), (20,)]
    assert "no input has a data_date" in refusal(*years, "--run", "undated.csv")
    cli("evaluate", "--qrels", "qrels.csv", "--run", "live.csv")
    assert values("select day(as_of_date) from rankmart__settings") == [(20,)]
