"""A search log as queries, a run and a judge, and what is done with bad rows."""

from datetime import date

import polars as pl
import pytest

import rankmart
from support.click_logs import simulated_log
from support.commands import cli, refusal, values, write
from support.consumer import Consumer

QRELS = {f"q{n}": {"a": 3, "b": 2, "c": 0} for n in range(4)}
RUNS = {"old": dict.fromkeys(QRELS, "cba"), "new": dict.fromkeys(QRELS, "abc")}
COUNTED = "query,doc_id,position,impressions,clicks\n"
TABLES = ("position_bias", "click_rates", "online_metrics", "online_comparisons", "system_metrics")


def tables(read=values):
    """Returns the rows of all the tables, without the id that differs in each evaluation."""
    [(evaluation_id,)] = read("select invocation_id from rankmart__settings")

    def ids(row):
        return repr([value for value in row if isinstance(value, str | int)])

    return [
        tuple(value for value in row if value != evaluation_id)
        for name in TABLES
        for row in sorted(read(f"select * from rankmart__{name}"), key=ids)
    ]


def test_a_log_gives_the_queries_and_a_run():
    log = (
        f"{COUNTED}Red Sofa,a,0,70,30\nRed Sofa,b,1,70,2\nred  sofa,b,0,30,3\nred  sofa,a,1,30,9\n"
    )
    log += "lamp,c,0,40,9\nrug,d,0,30,9\nxyzzy,,,5,0\n"
    cli("evaluate", "--clicks", write("log.csv", log), "--weight", "weight")
    assert values(
        "select query_id, weight, segment from rankmart__queries join rankmart__query_segments"
        " using (query_id) where dimension = 'traffic_band' order by 2 desc"
    ) == [
        ("red sofa", 100, "head"),
        ("lamp", 40, "torso"),
        ("rug", 30, "tail"),
        ("xyzzy", 5, "tail"),
    ]
    ranked = "select system_name, doc_id from rankmart__results where query_id = 'red sofa'"
    assert values(f"{ranked} order by rank") == [("logged", "a"), ("logged", "b")]
    assert values("select n_zero_result_queries from rankmart__coverage") == [(1,)]


def test_every_form_of_a_log_gives_the_same_tables():
    log = simulated_log(RUNS, QRELS, 600)
    log.write_parquet("typed.parquet")
    words = pl.col("clicked", "conversion").replace_strict({True: "Yes", False: "no"})
    log.with_columns(words, pl.col("position") - 1).reverse().write_csv("saved.csv", separator=";")
    found = []
    for file in ("typed.parquet", "saved.csv"):
        cli("evaluate", "--clicks", file, "--baseline", "old")
        found.append(tables())
    assert found[0] == found[1] != []

    cli("evaluate", "--clicks", "typed.parquet", "--as-of", "2026-01-02")
    assert values("select sum(impressions) from rankmart__click_rates") == [(1200,)]


@pytest.mark.parametrize("target", ["duckdb", "postgres"], indirect=True)
def test_a_relation_under_plain_dbt_equals_the_file(target):
    # No pair moves, so that no Python model is needed.
    log = simulated_log({"a": RUNS["old"], "b": RUNS["old"]}, QRELS, 600)
    # A relation with dates gives its latest one.
    rankmart.evaluate(clicks=log, test="t", as_of="2026-01-03")
    shop = Consumer(target, bare=True)
    shop.add_tables(log=log.with_columns(pl.col("data_date").cast(pl.String)))
    shop.set_vars(
        rankmart_clicks="{{ target.schema }}.log", rankmart_features=["clicks"], rankmart_test="t"
    )
    shop.dbt("build", "--warn-error")
    # The CLI gives dates as text.
    built = [tuple(str(v) if isinstance(v, date) else v for v in r) for r in tables(shop.values)]
    assert built == [pytest.approx(row) for row in tables()]


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("q,a,1,3,4", "more clicks than impressions"),
        ("q,a,1.5,3,1", "Write a whole number"),
        ("q,a,0,9,1\nq,b,1,9,1\nr,a,1,9,1", "start at 0 in only some"),
        ("q,a,-1,3,1", "not a whole number of 0 or more"),
        ("q,a,1,9,2\nq,b,2,9,1\nTotal,,3,18,3", "the total of the rows above"),
        ("q,,,3,0", "shows no result"),
    ],
)
def test_bad_rows_are_refused(rows, words):
    log = write("log.csv", COUNTED + rows)
    assert words in refusal("evaluate", "--clicks", log)
    assert words in cli("validate", "--clicks", log, code=2).output


def test_rows_that_cannot_count_are_counted():
    log = f"{COUNTED}q,a,1,50,20\nq,b,2,0,3\nq,c,,7,0\n,a,1,4,0"
    said = cli("evaluate", "--clicks", write("log.csv", log)).stderr
    for words in (
        "3 clicks have no impression",
        "7 impressions have no position",
        "4 impressions have no query",
    ):
        assert words in said
    assert values("select doc_id, impressions, clicks from rankmart__click_rates") == [
        ("a", 50, 20)
    ]


def test_clicks_vote_without_raising_the_quorum():
    votes = pl.DataFrame({"query_id": "q0", "doc_id": ["never shown"], "grade": 3})
    evaluation = rankmart.evaluate(
        clicks=simulated_log(RUNS, QRELS, 2000),
        runs={"next": {query: ["never shown", "a"] for query in QRELS}},
        judgments={"model": votes},
        qrels={query: QRELS[query] for query in ("q2", "q3")},
        min_coverage=0,
        max_drop=1,
    )
    labels = "select doc_id, grade from rankmart__labels where query_id = 'q0' order by 1"
    assert values(labels) == [("a", 3), ("b", 2), ("c", 0), ("never shown", 3)]
    assert evaluation.judge_scorecard.filter(judge_name="clicks")["n_pairs", "kappa"].row(0) == (
        6,
        1,
    )
    assert evaluation.coverage.filter(system_name="next")["coverage"].item() == 5 / 8
    assert all(
        "favour the system that was logged" in reason for reason in evaluation.gate["reason"]
    )


def test_the_ubi_sample_loads(shared):
    cli("evaluate", "--clicks", shared / "data/clicks/ubi/ubi_queries_events.ndjson.gz")
    ((impressions, clicks),) = values(
        "select sum(impressions), sum(clicks) from rankmart__click_rates"
    )
    assert impressions > clicks > 0


def test_ubi_events_make_the_rows_of_their_search():
    def event(action, doc, position):
        about = f'"object": {{"object_id": "{doc}"}}, "position": {{"ordinal": {position}}}'
        return f'{{"query_id": "s1", "action_name": "{action}", "event_attributes": {{{about}}}}}'

    lines = [
        '{"index": {"_index": "ubi_queries"}}',
        '{"query_id": "s1", "user_query": "Sofa", "query_response_hit_ids": ["a", "b", "z"]}',
        '{"query_id": "s2", "user_query": "sofa", "query_response_hit_ids": ["a"]}',
        *(event("impression", "a", 0), event("impression", "b", 1)),
        *(event("click", "b", 1), event("click", "b", 1), event("hover", "a", 0)),
    ]
    cli("evaluate", "--clicks", write("ubi.ndjson", "\n".join(lines)), "--min-expected-clicks", 0)
    rates = "select query_id, doc_id, impressions, clicks from rankmart__click_rates order by 2"
    assert values(rates) == [("sofa", "a", 2, 0), ("sofa", "b", 1, 1)]
