"""The queries to send, from the user's files."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from rankmart.errors import InputError
from rankmart.inputs import ReadOptions, Source, read


class Query(NamedTuple):
    id: str
    text: str | None
    language: str | None


def read_queries(sources: Sequence[Source], options: ReadOptions) -> tuple[list[Query], list[str]]:
    """Returns the queries, and the notes on how their files were read."""
    queries: dict[str, Query] = {}
    notes: list[str] = []
    for source in sources:
        for dataset in read("queries", source, options):
            notes += dataset.notes
            stated = dataset.query_fields.filter(field="language")
            languages = dict(zip(stated["query_id"], stated["value"], strict=True))
            for query_id, text in dataset.queries.iter_rows():
                query = Query(query_id, text, languages.get(query_id))
                if queries.setdefault(query_id, query) != query:
                    raise InputError(
                        f"{source.label}: query {query_id!r} has another text or language in an"
                        " earlier file. Keep one."
                    )
    if not queries:
        raise InputError("There are no queries to send. Name a file with --queries.")
    return list(queries.values()), notes


def check_queries(queries: Sequence[Query], placeholders: Collection[str]) -> None:
    """Refuses a query that lacks a needed value, which would give wrong results that look real."""
    needs_text = "query" in placeholders or "raw_query" in placeholders
    for query in queries:
        if needs_text and not query.text:
            raise InputError(
                f"Query {query.id!r} has no text to search for. Fill it in, or name its column"
                " with --column query_text=NAME."
            )
        if "lang" in placeholders and not query.language:
            raise InputError(
                f"Query {query.id!r} has no language to fill {{lang}} with. Give the queries a"
                " language column."
            )
