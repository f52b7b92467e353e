"""The ratings file of Rated Ranking Evaluator, which Quepid exports too."""

from collections.abc import Iterator
from typing import Any

from rankmart.inputs.columns import Vocabulary
from rankmart.inputs.formats.json_values import entries
from rankmart.inputs.formats.records import Record, Records, rows_table
from rankmart.inputs.known.format import Format
from rankmart.inputs.table import PLACE, Table

# Each level may be left out.
_LEVELS = ("topics", "query_groups", "queries")


def _rated_queries(node: Any, ratings: Any = None) -> Iterator[tuple[Record, Any]]:
    """Each query's placeholders and ratings. The queries of a group share its ratings."""
    if not isinstance(node, dict):
        return
    ratings = node.get("relevant_documents", ratings)
    if isinstance(node.get("placeholders"), dict):
        yield node["placeholders"], ratings
    for level in _LEVELS:
        for child in node[level] if isinstance(node.get(level), list) else []:
            yield from _rated_queries(child, ratings)


def _grades(ratings: Any) -> Iterator[tuple[Any, Any]]:
    """Reads {document: {"gain": grade}}, {grade: [document]} or [{"document_id", "gain"}]."""
    if isinstance(ratings, list):
        pairs = [(item.get("document_id"), item) for item in ratings if isinstance(item, dict)]
    else:
        pairs = list(entries(ratings)) if isinstance(ratings, dict) else []
    for key, value in pairs:
        if isinstance(value, list):
            yield from ((doc_id, key) for doc_id in value)
        else:
            yield key, value.get("gain", value.get("rating")) if isinstance(value, dict) else value


def _read(records: Records, vocabulary: Vocabulary) -> Table:
    rated = list(_rated_queries(records.document))
    # Queries that differ only in a filter or a language must not become one.
    variants = {tuple(map(str, placeholders.items())) for placeholders, _ in rated}
    needs_ids = len({str(_text(placeholders)) for placeholders, _ in rated}) < len(variants)
    rows = []
    for place, (placeholders, ratings) in enumerate(rated, 1):
        # They stay columns under their own names too, for --column query_text= to choose from.
        text = _text(placeholders)
        query = placeholders | ({} if text is None else {"query_text": text})
        if needs_ids and text is not None:
            query["query_id"] = " | ".join(map(str, placeholders.values()))
        for doc_id, grade in list(_grades(ratings)) or [(None, None)]:
            rows.append(query | {"doc_id": doc_id, "grade": grade, PLACE: place})
    table = rows_table(rows, records.label, "query")
    if "query_id" in table.names and needs_ids:
        table.note(
            "some queries share a text, so each query's id is made of all its placeholders,"
            " joined by ' | '."
        )
    return table


def _text(placeholders: Record) -> Any:
    return (
        next(iter(placeholders.values())) if len(placeholders) == 1 else placeholders.get("$query")
    )


RATINGS = Format(
    "a ratings file of RRE",
    Records,
    lambda records, _: any(_rated_queries(records.document)),
    _read,
    holds="qrels",
)
