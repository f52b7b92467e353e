"""A log must look like result pages, whether it is files or a relation."""

import json

import duckdb
import polars as pl
import pytest
import sqlglot

import rankmart
from support.commands import ROOT, cli, refusal, values, write
from support.consumer import Consumer
from support.manual import blocks
from support.relations import built_on

NAMES = ["search_id", "query_text", "doc_id", "position", "clicked"]
LOG = pl.DataFrame(
    [
        *(("s1", "rug", "a", 1, 0), ("s1", "rug", "b", 2, 1), ("s1", "rug", "c", 3, 0)),
        *(("s2", "rug", "a", 1, 1), ("s2", "rug", "b", 2, 0), ("s3", "lamp", None, None, 0)),
    ],
    NAMES,
    orient="row",
)
RATES = "select doc_id, impressions, clicks from {click_rates} order by 1"
SEARCHES = (
    "select n_searches from {online_metrics} where measure = 'zero_results' and time_period = 'all'"
)
COUNTS = [("a", 2, 1), ("b", 2, 1), ("c", 1, 0)]
POSITION = pl.col("position")
CLICKS = LOG.filter(clicked=1)
PAGED = LOG.with_columns(page=(POSITION + 1) // 2, position=(POSITION - 1) % 2 + 1)


def counted(as_files, **inputs):
    if as_files:
        rankmart.evaluate(**inputs, test="t")
        names = {name: f"rankmart__{name}" for name in ("click_rates", "online_metrics")}
        return [values(query.format(**names)) for query in (RATES, SEARCHES)]
    for kind, rows in inputs.items():
        rows.write_parquet(f"{kind}.parquet")
    with built_on({kind: f"select * from '{kind}.parquet'" for kind in inputs}, test="t") as query:
        return [query(RATES), query(SEARCHES)]


@pytest.mark.parametrize("as_files", [True, False])
@pytest.mark.parametrize(
    "inputs",
    [
        {"clicks": pl.concat([LOG, LOG.tail(3)])},
        {"clicks": pl.concat([LOG.with_columns(pl.col("clicked") * 0), CLICKS])},
        {"clicks": PAGED.with_columns(page_size=2)},
        {"clicks": LOG.with_columns(impressions=900, clicks=40)},
        {
            "clicks": LOG.drop("clicked"),
            "click_events": pl.concat([CLICKS] * 2)["search_id", "doc_id"],
        },
    ],
    ids=["overlap", "clicks as rows", "pages", "popularity", "two tables"],
)
def test_other_shapes_give_the_same_counts(as_files, inputs):
    assert counted(as_files, **inputs) == [COUNTS, [(3,)]]


@pytest.mark.parametrize("as_files", [True, False])
@pytest.mark.parametrize(
    ("log", "cause"),
    [
        (CLICKS, "hold only the clicks"),
        (LOG.with_columns(clicked=0), "No result in the search log was clicked"),
        (LOG.drop("clicked"), "has no column clicked"),
        (
            LOG.drop("search_id").rename({"clicked": "clicks"}).with_columns(pl.col("clicks") * 9),
            "needs a column impressions",
        ),
        (PAGED, "positions start again on each page"),
        (PAGED.drop("page"), "several documents at one position"),
        (
            LOG.rename({"search_id": "query_id"}).with_columns(doc_id=pl.col("doc_id")).head(5),
            "name one search",
        ),
        (
            LOG.with_columns(data_date=pl.date(2026, 1, POSITION.fill_null(1) * 3)),
            "belong to the item",
        ),
    ],
)
def test_what_cannot_be_result_pages_is_refused(as_files, log, cause):
    with pytest.raises(rankmart.RankmartError, match=cause):
        counted(as_files, clicks=log)


def test_several_files_are_one_log_and_are_replaced_together():
    LOG.head(5).write_csv("first.csv")
    LOG.tail(3).with_columns(POSITION - 1).write_parquet("second.parquet")
    assert counted(True, clicks=["first.csv", "second.parquet"]) == [COUNTS, [(3,)]]
    assert "name all of them again" in refusal("load", "--clicks", "first.csv")
    assert "have no text" not in cli("validate", "--clicks", "first.csv").output.split("docs")[0]

    # This export numbers its searches anew, as its first id shows.
    LOG.with_columns(pl.col("search_id").replace({"s1": "s3", "s3": "s1"})).write_csv("other.csv")
    assert counted(True, clicks=["first.csv", "other.csv"])[1] == [(5,)]


def ubi(*records):
    return write("ubi.jsonl", "\n".join(map(json.dumps, records)))


def event(action, search, doc, **position):
    attributes = {"object": {"object_id": doc}, "position": position}
    return {"action_name": action, "query_id": search, "event_attributes": attributes}


def test_ubi_pages_applications_and_actions():
    def query(search, hits, application="site", **more):
        own = {"query_id": search, "user_query": "rug", "query_response_objects_ids": hits}
        return own | {"application": application} | more

    log = ubi(
        query("s1", ["a", None, "c"]),
        query("s2", ["d", "e"], query_attributes={"from": 3}),
        query("s3", ["a", "b"], "type-ahead"),
        event("impression", "s3", "b", xy={"x": 1, "y": 2}),
        event("tile_tap", "s2", "e", ordinal=5),
    )
    assert "has the actions 'tile_tap'" in refusal("evaluate", "--clicks", log)
    cli("evaluate", "--clicks", log, "--column", "clicked=tile_tap")
    shown = "select system_name, doc_id, shown_at, clicks from rankmart_store__logged_results"
    assert values(f"{shown} order by 1, 2") == [
        *(("site", "a", 1, 0), ("site", "c", 3, 0), ("site", "d", 4, 0), ("site", "e", 5, 1)),
        ("type-ahead", "b", 2, 0),
    ]
    log = ubi(query("s1", [17, 4]), event("click", "s1", "B07X", ordinal=1))
    assert "object_id_field" in refusal("evaluate", "--clicks", log)


def test_clicks_without_their_impressions_ask_for_the_other_file():
    CLICKS.drop("clicked").write_csv("clicks.csv")
    assert "Name them with --clicks" in refusal("load", "--click-events", "clicks.csv")
    clicks = ubi(event("click", "s1", "a", ordinal=1))
    assert "Add the other file with --clicks" in refusal("load", "--clicks", clicks)
    hits = {"query_id": "s1", "user_query": "rug", "query_response_hit_ids": ["a", "b"]}
    cli("load", "--clicks", clicks, "--clicks", write("queries.jsonl", json.dumps(hits)))
    shown = "select doc_id, clicks from rankmart_store__logged_results order by 1"
    assert values(shown) == [("a", 1), ("b", 0)]


def recipe(name):
    (sql,) = (
        s
        for _, s in blocks((ROOT / "docs" / "clicks.md").read_text("utf-8"))
        if f"/{name}.sql" in s
    )
    return sql.replace("{{ ref('searches') }}", "searches").replace(
        "{{ source('ga4', 'events') }}", "events"
    )


SEARCHES_AS_LISTS = """create table searches as select * from (values
    ('s1', 'rug', array['a', 'b', 'c'], array['b']), ('s2', 'rug', array['a', 'b'], array['a']),
    ('s3', 'lamp', null, null)) as t(search_id, query_text, shown_ids, clicked_ids)"""


def test_the_recipes_for_lists_and_for_ga4():
    with duckdb.connect() as client:
        client.execute(SEARCHES_AS_LISTS)
        assert counted(True, clicks=client.sql(recipe("search_log")).pl()) == [COUNTS, [(3,)]]

        def ga4_event(name, rows):
            search, text = rows.row(0)[:2]
            parameters = {"search_id": search, "search_term": text}
            return {
                "event_date": "20260209",
                "event_name": name,
                "event_params": [
                    {"key": k, "value": {"string_value": v}} for k, v in parameters.items()
                ],
                "items": [
                    {
                        "item_id": doc,
                        "item_list_index": str(place),
                        "item_list_name": "Search results",
                    }
                    for doc, place in rows["doc_id", "position"].rows()
                ],
            }

        events = [
            ga4_event("view_item_list", rows) for rows in LOG.head(5).partition_by("search_id")
        ]
        events += [ga4_event("select_item", rows) for rows in CLICKS.partition_by("search_id")]
        client.register("events", pl.DataFrame(events).to_arrow())
        (translated,) = sqlglot.transpile(recipe("ga4_search_log"), "bigquery", "duckdb")
        assert counted(False, clicks=client.sql(translated).pl()) == [COUNTS, [(2,)]]


def test_on_postgres_with_lists_separate_clicks_pages_and_small_conversions(postgres):
    postgres.cursor().execute(
        f"{SEARCHES_AS_LISTS}; create view log as {recipe('search_log')};"
        " create view shown as select search_id, query_text, doc_id,"
        " (position - 1) % 2 + 1 as position,"
        " (position + 1) / 2 as page, 2 as page_size, date '2026-02-09' as data_date"
        " from (select * from log union all select * from log) as twice;"
        " create view clicks as select search_id, doc_id, 0.49 as conversion from log where clicked"
    )
    shop = Consumer("postgres", bare=True)
    shop.set_vars(
        rankmart_clicks="shown", rankmart_click_events="clicks", rankmart_features="clicks"
    )
    shop.dbt("build")
    assert shop.values(RATES.format(click_rates="rankmart__click_rates")) == COUNTS
    converted = "select distinct value from rankmart__online_metrics where measure = 'conversion'"
    assert shop.values(converted) == [(pytest.approx(2 / 3),)]
