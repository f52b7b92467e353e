"""Data dates, the trend, and the values per query that are kept."""

from datetime import date
from statistics import mean

import polars as pl
import pytest

import rankmart
from rankmart import InputError, SettingsError
from support.collections import grades, ranked
from support.commands import cli, refusal, values, write
from support.llm_server import LLMServer
from support.nightly import NEXT, QRELS, dated_runs, mrr
from support.relations import built_on

TREND = (
    "select day(as_of_date), mean from rankmart__trend"
    " where system_name = 'next' and dimension = 'all' order by 1"
)
KEPT_DAYS = "select distinct day(as_of_date) from rankmart__history_query_metrics order by 1"
FILES = ("--run", "runs.csv", "--qrels", "qrels.csv", "--metric", "mrr", "--min-coverage", 0)


@pytest.fixture
def files():
    dated_runs().write_csv("runs.csv")
    QRELS.write_csv("qrels.csv")


def test_a_backfill_gives_one_point_a_date_and_a_rerun_supersedes_it(files):
    rules = ("--baseline", "live", "--max-drop", 0.05)
    said = cli("backfill", "2025-12-31", "2026-01-03", *FILES, *rules, code=1).stdout.splitlines()
    assert said[0] == "2025-12-31: passed over. runs.csv has no rows whose data_date is 2025-12-31."
    assert ["Gate: fail" in line for line in said[1:]] == [False, False, True]
    expected = [(day, pytest.approx(mean(mrr(ranks)))) for day, ranks in NEXT.items()]
    assert values(TREND) == expected

    dated_runs([1]).with_columns(data_date=date(2026, 1, 2)).write_csv("runs.csv")
    cli("evaluate", *FILES, "--as-of", "2026-01-02")
    assert values(TREND) == [expected[0], (2, expected[0][1]), expected[2]]
    assert values(
        "select day(as_of_date), avg(value) from rankmart__history_query_metrics"
        " where system_name = 'next' group by 1 order by 1"
    ) == [expected[0], (2, expected[0][1]), expected[2]]
    assert values("select count(*) from rankmart__evaluations") == [(4,)]
    assert (
        "No date of that range"
        in cli("backfill", "2026-02-01", "2026-02-01", *FILES, code=2).stderr
    )
    assert "Give the earlier date first" in refusal("backfill", "2026-02-02", "2026-02-01")


def test_previous_is_the_latest_earlier_date_whatever_the_order_of_the_builds(files):
    for day in (3, 2, 1):
        cli("evaluate", *FILES, "--as-of", f"2026-01-0{day}")
    for _ in range(2):
        cli(
            "evaluate",
            *FILES,
            "--as-of",
            "2026-01-03",
            "--reference",
            "previous",
            "--max-drop",
            0.05,
            code=1,
        )
        assert values("select distinct reference_number from rankmart__reference_comparisons") == [
            (2,)
        ]


def test_values_per_query_expire_by_suite(files):
    cli("evaluate", *FILES, "--as-of", "2026-01-01", "--suite", "other")
    cli("backfill", "2026-01-01", "2026-01-03", *FILES, "--query-history-days", 2)
    assert values(KEPT_DAYS.replace("order", "where suite = 'default' order")) == [(2,), (3,)]
    cli("evaluate", *FILES, "--as-of", "2026-01-03", "--query-history-days", 0)
    assert values(KEPT_DAYS) == [(1,)]
    assert len(values(TREND)) == 4


def test_one_budget_covers_a_backfill_and_a_date_is_no_part_of_a_document(files):
    QRELS.head(2).with_columns(query_text=pl.col("query_id")).drop("doc_id", "grade").write_csv(
        "q.csv"
    )
    docs = dated_runs().select("data_date", "doc_id", title="doc_id").unique(maintain_order=True)
    docs.write_csv("docs.csv")
    given = ("2026-01-01", "2026-01-03", *FILES, "--queries", "q.csv", "--docs", "docs.csv")
    with LLMServer() as server:
        cli("backfill", *given, "--judge", server.spec(), "--max-judgments", 2, code=3)
        assert len(server.requests) == 2
        cli("backfill", *given, "--judge", server.spec())
        # The pairs without gold: x1 of q0, and x1 to x3 of q1.
        assert len(server.requests) == 4


@pytest.mark.parametrize("written", ["2026-02-30", "2026-02-00", "26-1-5", "yesterday", "20260105"])
def test_a_bad_date_is_refused(written):
    with pytest.raises(SettingsError, match="a date such as"):
        rankmart.build(as_of=written)


def test_dates_in_files():
    runs = "query_id,doc_id,rank,Data_Date\nq,a,1,2026-01-05 23:59:00\nq,b,2,2026-01-06T01:00"
    given = {"qrels": grades(q={"b": 3}), "metric": "mrr"}
    found = rankmart.evaluate(runs=write("r.csv", runs), as_of=date(2026, 1, 6), **given)
    assert found.system_metrics["mean"].to_list() == [1]
    (loaded,) = rankmart.load(runs="r.csv")
    assert "data_date is 2026-01-06" in loaded.notes[0]
    assert "not loaded as of 2026-01-05 (source_file r.csv)" in refusal(
        "build", "--as-of", "2026-01-05"
    )
    with pytest.raises(InputError, match="line 4: the data_date '06/01/2026' can be read in two"):
        rankmart.load(runs=write("r.csv", runs + "\nq,c,3,06/01/2026"), as_of="2026-01-06")
    # Judgments may have none that day.
    votes = grades(q={"a": 3}).with_columns(data_date=date(2026, 1, 1))
    assert rankmart.evaluate(
        runs=ranked(q="a b"), judgments=votes, as_of="2026-01-06", **given
    ).is_complete


def test_dates_in_relations():
    runs = "select 's' as system_name, 'q' as query_id, * from (values"
    runs += " ('a', 1, timestamp '2026-01-05 10:00'), ('b', 2, '2026-01-06'))"
    runs += " as t(doc_id, rank, data_date)"
    relations = {"runs": runs, "qrels": "select 'q' as query_id, 'b' as doc_id, 3 as grade"}
    for as_of in ("2026-01-06", None):
        with built_on(relations, metric="mrr", as_of=as_of) as select:
            assert select("select mean, day(as_of_date) from {system_metrics}") == [(1, 6)]
    with pytest.raises(InputError, match="no rows whose"), built_on(relations, as_of="2026-01-07"):
        pass


def test_a_report_names_a_suite_and_a_date_that_were_chosen(files, tmp_path):
    cli("evaluate", *FILES, "--suite", "site", "--as-of", "2026-01-02", "--output", "dated")
    assert "suite site, data of 2026-01-02," in (tmp_path / "dated/report.md").read_text("utf-8")
    page = (tmp_path / "dated/report.html").read_text("utf-8")
    assert "<span>suite site</span><span>data of 2026-01-02</span>" in page

    dated_runs([1]).drop("data_date").write_csv("runs.csv")
    cli("evaluate", *FILES, "--output", "plain")
    footer = (tmp_path / "plain/report.md").read_text("utf-8").splitlines()[-1]
    assert "evaluation 2" in footer and "suite" not in footer and "data of" not in footer


def test_a_dated_run_and_a_dated_query_set_need_no_flag():
    run = "data_date,query_id,doc_id,rank\n2026-03-14,q,a,1\n2026-03-25,q,b,1\n2026-03-25,r,a,1"
    queries = "data_date,query_id,query_text,weight\n2026-03-14,q,rug,9\n"
    queries += "2026-03-25,q,rug,1\n2026-03-25,r,lamp,3"
    evaluation = rankmart.evaluate(
        runs=write("live.csv", run),
        queries=write("queries.csv", queries),
        qrels={"q": {"a": 3}, "r": {"a": 3}},
        metric="mrr",
    )
    assert evaluation.system_metrics["mean"].to_list() == [0.75]


def test_a_query_that_is_repeated_on_one_date_does_not_hide_the_other_dates():
    queries = "data_date,query_id,query_text\n2026-03-14,q,rug\n2026-03-14,q,rug\n2026-03-25,r,lamp"
    evaluation = rankmart.evaluate(
        runs={"live": {"q": ["a"], "r": ["b", "a"]}},
        queries=write("queries.csv", queries),
        qrels={"q": {"a": 3}, "r": {"a": 3}},
        metric="mrr",
    )
    assert evaluation.system_metrics["mean"].to_list() == [0.75]
