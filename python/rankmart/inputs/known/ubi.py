"""User Behavior Insights: OpenSearch's queries and events, together in one file.

Its query_id names one search. Lines of a bulk request, and other events, are passed over.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from rankmart.inputs.columns import Vocabulary
from rankmart.inputs.formats.records import Record, Records, rows_table
from rankmart.inputs.known.format import Format
from rankmart.inputs.table import PLACE, Table, refusal

_CLICKS = ("click", "item_click", "click_through")
_CONVERSIONS = ("add_to_cart", "purchase")


@dataclass
class _Search:
    place: int
    text: Any = None
    date: str | None = None
    application: str = ""
    # None unless a query lists its hits.
    hits: list[Any] | None = None
    # Each document's position, as the application counts.
    shown: dict[str, Any] = field(default_factory=dict)
    clicked: set[str] = field(default_factory=set)
    is_converted: bool = False


def _is_ubi(record: Record) -> bool:
    record = _inner(record, "_source") or record
    return "query_id" in record and (
        "action_name" in record or ("user_query" in record and "doc_id" not in record)
    )


def _inner(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _date(timestamp: Any) -> str | None:
    """From ISO text, or milliseconds since 1970."""
    text = str(timestamp or "")
    if text.isdecimal() and len(text) < 15:
        return datetime.fromtimestamp(int(text) / 1000, UTC).date().isoformat()
    return text or None


def _searches(records: Records) -> dict[str, _Search]:
    searches: dict[str, _Search] = {}
    for place, value in records:
        record = _inner(value, "_source") or value
        if not isinstance(record, dict) or not _is_ubi(record):
            continue
        # An event that names no search is a search of its own.
        search = searches.setdefault(str(record["query_id"] or place), _Search(place))
        action = record.get("action_name")
        doc_id = _inner(record, "event_attributes", "object", "object_id")
        hits = record.get("query_response_hit_ids", record.get("query_response_object_ids"))
        is_telling = action == "impression" or (bool(hits) and not search.shown)
        if record.get("user_query") and (is_telling or search.text is None):
            search.text = record["user_query"]
        search.date = search.date or _date(record.get("timestamp"))
        search.application = str(record.get("application") or search.application)
        if isinstance(hits, list):
            search.hits = hits or search.hits or []
        elif action == "impression" and doc_id is not None:
            position = _inner(record, "event_attributes", "position", "ordinal")
            search.shown.setdefault(str(doc_id), _inner(position, "index") or position)
        elif action in _CLICKS and doc_id is not None:
            search.clicked.add(str(doc_id))
        search.is_converted |= action in _CONVERSIONS
    return searches


def _rows(searches: dict[str, _Search]) -> Iterator[Record]:
    from_zero = {s.application for s in searches.values() if "0" in s.shown.values()}
    has_conversions = any(search.is_converted for search in searches.values())
    for search_id, search in searches.items():
        offset = search.application in from_zero
        shown: dict[str | None, Any] = {
            doc_id: int(position) + offset if str(position).isdecimal() else position
            for doc_id, position in search.shown.items()
        } or {str(doc_id): position for position, doc_id in enumerate(search.hits or [], 1)}
        shown |= dict.fromkeys(sorted(search.clicked - shown.keys()))
        if not shown and search.hits == []:
            shown[None] = None
        row = {PLACE: search.place, "search_id": search_id, "query_text": search.text}
        row |= {"conversion": search.is_converted} if has_conversions else {}
        row |= {"data_date": search.date} if search.date else {}
        for doc_id, position in shown.items():
            yield row | {
                "doc_id": doc_id,
                "position": position,
                "clicked": doc_id in search.clicked,
            }


def _read(records: Records, vocabulary: Vocabulary) -> Table:
    table = rows_table(_rows(_searches(records)), records.label, records.unit)
    if table.rows.is_empty():
        problem = "holds no UBI impressions or hits. Put the queries and the events in one file."
        raise refusal(records.label, problem)
    table.fixed_columns = True
    return table


EVENTS = Format(
    "a log of User Behavior Insights",
    Records,
    lambda records, vocabulary: vocabulary.kind == "clicks" and records.any_is(_is_ubi),
    _read,
)
