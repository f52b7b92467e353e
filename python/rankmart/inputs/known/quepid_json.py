"""Quepid's books and snapshots. Their numeric query ids differ between cases, so text is the id."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from rankmart.inputs.columns import Vocabulary, name_key
from rankmart.inputs.formats.json_values import DECODER, entries
from rankmart.inputs.formats.records import Record, Records, records_table, rows_table
from rankmart.inputs.known.format import Format
from rankmart.inputs.table import PLACE, Table, counted, refusal, shown


def _is_snapshot(records: Records, vocabulary: Vocabulary) -> bool:
    document = records.document
    queries = document.get("queries")
    if not (isinstance(document.get("docs"), dict) and isinstance(queries, list)):
        return False
    return any(isinstance(query, dict) and "query_text" in query for query in queries)


def _read_book(records: Records, vocabulary: Vocabulary) -> Table:
    book, label = records.document, records.label
    pairs = _objects(book["query_doc_pairs"], label, "query_doc_pairs")
    if vocabulary.kind == "runs":
        raise refusal(label, "is a Quepid book, which holds labels. Give it as --qrels.")
    if vocabulary.kind == "queries":
        return _queries(pairs, label)
    documents = (_document(place, pair) for place, pair in enumerate(pairs, 1))
    docs = rows_table(documents, label, "pair")
    if vocabulary.kind == "docs":
        return docs
    voter = "judge_name" if vocabulary.kind == "judgments" else "rater"
    votes = (
        row for place, pair in enumerate(pairs, 1) for row in _votes(place, pair, voter, label)
    )
    table = rows_table(votes, label, "pair")
    table.fixed_columns, table.docs = True, docs
    return table


def _read_snapshot(records: Records, vocabulary: Vocabulary) -> Table:
    snapshot, label = records.document, records.label
    queries = _objects(snapshot["queries"], label, "queries")
    if vocabulary.kind == "queries":
        return _queries(queries, label)
    ratings = list(_ratings(queries))
    if vocabulary.kind == "qrels" and ratings:
        table = rows_table(ratings, label, "query")
        table.fixed_columns = True
        return table
    if vocabulary.kind != "runs":
        raise refusal(label, "is a Quepid snapshot, which holds results. Give it as --run.")
    by_id = {str(query.get("query_id")): query for query in queries}
    lists = []
    for query_id, docs in entries(snapshot["docs"]):
        if query_id not in by_id:
            problem = f"has results for query {shown(query_id)}, but not its text. Export it again."
            raise refusal(label, problem)
        # rated_only rows come from a second search, among the rated documents alone.
        results = [
            doc.get("id") for doc in _objects(docs, label, "docs") if not doc.get("rated_only")
        ]
        lists.append(_query(by_id[query_id]) | {"results": results})
    table = records_table(Records(label, "query", enumerate(lists, 1)), Vocabulary("runs", {}))
    if ratings:
        table.note(f"its {counted(len(ratings), 'rating')} count only if it is also among --qrels.")
    return table


def _ratings(queries: list[Record]) -> Iterator[Record]:
    """Returns the case's own ratings, which may be more than its book has, with the raters
    combined.
    """
    for place, query in enumerate(queries, 1):
        if isinstance(query.get("ratings"), dict):
            for doc_id, grade in entries(query["ratings"]):
                if grade is not None:
                    vote = {"doc_id": doc_id, "grade": grade, "is_final": True}
                    yield _query(query) | vote | {PLACE: place}


def _objects(value: Any, label: str, key: str) -> list[Record]:
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise refusal(label, f"{key!r} is not a list of objects as Quepid writes. Export it again.")
    return value


def _query(record: Record) -> Record:
    return {name: record.get(name) for name in ("query_text", "information_need")}


def _queries(records: list[Record], label: str) -> Table:
    """A book repeats each query on every pair, and not always with its information need."""
    queries: dict[str, Record] = {}
    for place, record in enumerate(records, 1):
        query = queries.setdefault(str(record.get("query_text")), _query(record) | {PLACE: place})
        query["information_need"] = query["information_need"] or record.get("information_need")
    return rows_table(queries.values(), label, "record")


def _document(place: int, pair: Record) -> Record:
    fields = pair.get("document_fields")
    if isinstance(fields, str):
        with suppress(ValueError, RecursionError):
            fields = DECODER.decode(fields)
    fields = fields if isinstance(fields, dict) else {"text": fields}
    described = {key.lower(): value for key, value in fields.items() if name_key(key) != "docid"}
    return described | {PLACE: place, "doc_id": pair.get("doc_id")}


def _votes(place: int, pair: Record, voter: str, label: str) -> Iterator[Record]:
    row = _query(pair) | {PLACE: place, "doc_id": pair.get("doc_id")}
    judgements = _objects(pair.get("judgements") or [], label, "judgements")
    if not judgements and voter == "rater":
        yield row | {"grade": None}
    for number, judgement in enumerate(judgements, 1):
        withheld = judgement.get("unrateable") or judgement.get("judge_later")
        name = judgement.get("user_email") or judgement.get("user_id") or f"anonymous {number}"
        yield row | {"grade": None if withheld else judgement.get("rating"), voter: name}


BOOK = Format(
    "a Quepid book", Records, lambda records, _: "query_doc_pairs" in records.document, _read_book
)
SNAPSHOT = Format("a Quepid snapshot", Records, _is_snapshot, _read_snapshot)
