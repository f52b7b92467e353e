"""User Behavior Insights: OpenSearch's queries and events, in any number of files.

Its query_id names one search. Each file becomes a table of events, and `result_rows` joins those.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import polars as pl

from rankmart.inputs.columns import Vocabulary
from rankmart.inputs.formats.json_values import DECODER
from rankmart.inputs.formats.records import Record, Records, inner, rows_table
from rankmart.inputs.known.format import Format
from rankmart.inputs.table import PLACE, Table, listing, refusal

ACTION = "ubi_action"
_HITS = ("query_response_hit_ids", "query_response_object_ids", "query_response_objects_ids")
_ACTIONS = {"clicked": "click,item_click,click_through", "conversion": "add_to_cart,purchase"}
_OF_A_SEARCH = ["query_text", "data_date", "system_name", "application"]


def _unwrapped(value: Any) -> Iterator[Record]:
    """Yields the queries and events in a line, which may be a whole answer to _search."""
    hits = inner(value, "hits", "hits")
    for item in hits if isinstance(hits, list) else [value]:
        record = inner(item, "_source") or item
        keys = record.keys() if isinstance(record, dict) and "query_id" in record else set()
        if "action_name" in keys or ("user_query" in keys and "doc_id" not in keys):
            yield record


def _events(place: int, record: Record, variant: str) -> Iterator[Record]:
    request = record.get("query")
    with suppress(TypeError, ValueError):
        request = DECODER.decode(request)  # type: ignore[arg-type]
    parts = (request, record.get("query_attributes"), record.get("event_attributes"), record)
    facts = {key: value for part in parts if isinstance(part, dict) for key, value in part.items()}
    row = {PLACE: place, "search_id": record["query_id"], "query_text": record.get("user_query")}
    row |= {"data_date": record.get("timestamp"), "application": record.get("application")}
    row |= {"system_name": facts.get(variant), "doc_id": None, "position": None, "page": None}
    if "action_name" in record:
        position = inner(facts, "position", "ordinal")
        row |= {"doc_id": inner(facts, "object", "object_id"), ACTION: record["action_name"]}
        yield row | {"position": inner(position, "index") or position}
        return
    hits = next((record[key] for key in _HITS if isinstance(record.get(key), list)), None)
    offsets = [int(facts[k]) for k in ("from", "offset", "start") if str(facts.get(k)).isdecimal()]
    row |= {"page": None if offsets else facts.get("page"), ACTION: "\thit"}
    for position, doc_id in enumerate(hits or [], 1 + sum(offsets[:1])):
        if doc_id is not None:
            yield row | {"doc_id": doc_id, "position": str(position)}
    yield row | {ACTION: "\tno hits" if hits == [] else "\tquery"}


def _read(records: Records, vocabulary: Vocabulary) -> Table:
    variant = vocabulary.mapped.get("system_name", "variant")
    found = ((place, record) for place, value in records for record in _unwrapped(value))
    rows = (row for place, record in found for row in _events(place, record, variant))
    table = rows_table(rows, records.label, records.unit)
    total = str(inner(records.document, "hits", "total", "value"))
    if total.isdecimal() and int(total) > len(inner(records.document, "hits", "hits")):
        table.note(
            f"holds only some of the {total} hits of its _search. Raise its size, or scroll."
        )
    return table


def result_rows(tables: Sequence[Table], vocabulary: Vocabulary) -> Table:
    """Returns a row for each result shown: a search's impressions, or else its hits."""
    label, action = " + ".join(table.label for table in tables), pl.col(ACTION)
    events = pl.concat(table.rows for table in tables).drop_nulls("search_id").with_row_index("n")
    named = {role: vocabulary.mapped.get(role, own).split(",") for role, own in _ACTIONS.items()}
    pair, has_doc = ["search_id", "doc_id"], pl.col("doc_id").is_not_null()
    clicks = events.filter(action.is_in(named["clicked"]), has_doc).select(pair).unique()

    # A later request for the same places replaces the earlier one, as when someone goes on typing.
    ordinal, request = pl.col("position").cast(pl.Int64, strict=False), pl.col("request")
    hits = events.with_columns(request=(action == "\tquery").cum_sum()).filter(action == "\thit")
    hits = hits.with_columns(top=ordinal.min().over(request))
    hits = hits.filter(request == request.max().over("search_id", "page", "top"))
    seen = events.filter(action == "impression", has_doc).unique(pair, keep="first")
    seen = seen.with_columns(position=(ordinal + (ordinal.min().over("application") == 0)))
    places = hits.group_by(pair).agg(hit=ordinal.min())
    seen = seen.join(places, pair, "left").with_columns(pl.col("position").fill_null(pl.col("hit")))
    shown = pl.concat([seen, hits.join(seen, "search_id", "anti")], how="diagonal_relaxed")
    empty = (
        events.filter(action == "\tno hits").join(shown, "search_id", "anti").unique("search_id")
    )
    if shown.is_empty():
        raise refusal(label, "holds no UBI impressions or hits. Add the other file with --clicks.")
    rows = pl.concat([shown, empty], how="diagonal_relaxed")
    rows = rows.join(clicks.with_columns(clicked=True), pair, "full", coalesce=True)

    # What a search showed tells its text best, since its first events may come while typing.
    telling = pl.concat([shown.sort("n", descending=True), events], how="diagonal_relaxed")
    searches = telling.group_by("search_id").agg(
        pl.col(_OF_A_SEARCH).first(ignore_nulls=True),
        conversion=action.is_in(named["conversion"]).any(),
    )
    rows = rows.select(PLACE, *pair, "position", "page", pl.col("clicked").fill_null(False))
    rows = rows.join(searches, "search_id").with_columns(pl.col(PLACE).fill_null(1))
    table = Table(label, rows, tables[0].unit, fixed_columns=True)
    if rows["application"].drop_nulls().n_unique() > 1 and not rows["system_name"].count():
        rows = rows.with_columns(system_name="application")
        table.note("each application is read as a system of its own.")
    unused = [name for name in ("data_date", "system_name", "page") if not rows[name].count()]
    table.rows = rows.drop("application", *unused, *["conversion"] * (not rows["conversion"].any()))

    known = ["impression", "\thit", *named["clicked"], *named["conversion"]]
    if len(others := events.filter(has_doc, ~action.is_in(known))[ACTION].unique().sort()):
        advice = f"If one of them is a click, name it as in --column clicked={others[0]}."
        if clicks.is_empty():
            raise table.error(
                f"has no known click, but has the actions {listing(others)}. {advice}"
            )
        table.note(f"the actions {listing(others)} do not count as clicks. {advice}")
    return table


EVENTS = Format(
    "a log of User Behavior Insights",
    Records,
    lambda records, words: words.kind == "clicks" and records.any_is(lambda r: any(_unwrapped(r))),
    _read,
)
