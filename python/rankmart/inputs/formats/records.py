"""From objects to a table: one row for each object, or for each item of its list of results."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any

import polars as pl

from rankmart.inputs.columns import FAILED_WORDS, OK_WORDS, Vocabulary, name_key
from rankmart.inputs.formats.json_values import RepeatedKeys, entries
from rankmart.inputs.table import PLACE, POSITION, Table, listing, refusal, shown

Record = dict[str, Any]

_RESULT_LISTS = {"results", "hits", "docs", "documents", "docids", "ranking", "retrieved", "items"}
_LABEL_LISTS = {"ratings", "judgments", "judgements", "labels", "qrels", "grades", "relevance"}
# Objects whose keys describe the record itself.
_INLINED = ("_source", "fields", "metadata")
_OF_THE_QUERY = {
    *("query_id", "query_text", "language", "information_need", "status", "error", "latency_ms"),
    *("system_name", "run_tag", "judge_name", "rater", "data_date"),
}
# Within a result, looser names such as `keywords` or `topic_id` are the document's own.
_NAME_THE_QUERY = ("queryid", "qid", "querytext", "query")
_BATCH_ROWS = 100_000
_LOOKED_AT = 20


class Records:
    """Values as JSON has them, each with its place. They can be gone through once."""

    def __init__(self, label: str, unit: str, placed: Iterable[tuple[int, Any]]) -> None:
        self.label, self.unit = label, unit
        self._rest = iter(placed)
        self._first = list(islice(self._rest, _LOOKED_AT))
        self.head = [value for _, value in self._first]
        self.keys = {key for value in self.head if isinstance(value, dict) for key in value}

    def __iter__(self) -> Iterator[tuple[int, Any]]:
        return chain(self._first, self._rest)

    @property
    def document(self) -> Record:
        """The one object that is the whole file. Empty if the file is anything else."""
        return self.head[0] if len(self.head) == 1 and isinstance(self.head[0], dict) else {}

    def any_is(self, test: Callable[[Record], object]) -> bool:
        """Whether one of the first objects passes the test."""
        return any(isinstance(value, dict) and test(value) for value in self.head)

    def converted(self, convert: Callable[[Record], Record]) -> "Records":
        """Converts each object.

        Anything else, or a repeated key, is left for `records_table` to refuse.
        """
        placed = ((n, convert(value) if type(value) is dict else value) for n, value in self)
        records = Records(self.label, self.unit, placed)
        records.keys |= self.keys
        return records


def records_table(records: Records, vocabulary: Vocabulary) -> Table:
    flattener = _Flattener(records.label, records.unit, vocabulary)
    rows = (row for place, record in records for row in flattener.rows(place, record))
    table = rows_table(rows, records.label, records.unit)
    if flattener.saw_no_results and "doc_id" not in vocabulary.candidates(table.names):
        table.rows = table.rows.with_columns(doc_id=pl.lit(None, pl.String))
    table.keys = records.keys
    return table


def rows_table(rows: Iterable[Record], label: str, unit: str) -> Table:
    """Builds a table from flat rows that each have a PLACE."""
    batches, batch = [], []
    for row in rows:
        batch.append(row)
        if len(batch) == _BATCH_ROWS:
            batches.append(_frame(batch))
            batch = []
    return Table(label, pl.concat([*batches, _frame(batch)], how="diagonal"), unit)


def _frame(rows: list[Record]) -> pl.DataFrame:
    names = dict.fromkeys([PLACE, *(name for row in rows for name in row)])
    columns = {}
    for name in filter(None, names):
        values = [row.get(name) for row in rows]
        if name in (PLACE, POSITION):
            columns[name] = pl.Series(values, dtype=pl.UInt32)
        else:
            texts = [v if type(v) is str and v.isascii() else _text(v) for v in values]
            columns[_text(name) or ""] = pl.Series(texts, dtype=pl.String)
    return pl.DataFrame(columns)


def _text(value: Any) -> str | None:
    if value is None or value == [] or value == {}:
        return None
    if not isinstance(value, str):
        value = json.dumps(value, ensure_ascii=False, default=str)
    # Half an emoji, left where a text was cut short, is valid in JSON but not in UTF-8.
    return str(value.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))


def inner(value: Any, *keys: str) -> Any:
    """Returns the value at a path of keys, or None if any of them is missing."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def list_keys(record: Record, vocabulary: Vocabulary) -> list[str]:
    """The keys under which a query's record holds its results or labels."""
    nested = [key for key, value in record.items() if isinstance(value, list | dict)]
    if not nested or vocabulary.kind in ("queries", "docs", "clicks", "click_events"):
        return []
    mapped = {name_key(vocabulary.mapped.get("doc_id", "doc_id"))}
    tiers = [mapped, set() if vocabulary.kind == "runs" else _LABEL_LISTS, _RESULT_LISTS]
    return next(filter(None, ([k for k in nested if name_key(k) in tier] for tier in tiers)), [])


@dataclass
class _Flattener:
    label: str
    unit: str
    vocabulary: Vocabulary
    saw_no_results: bool = False
    _roles: dict[tuple[str, ...], dict[str, list[str]]] = field(default_factory=dict)
    _kept_keys: dict[tuple[str, ...], list[str]] = field(default_factory=dict)

    def rows(self, place: int, record: Any) -> Iterator[Record]:
        if isinstance(record, str) and self.vocabulary.kind == "queries":
            record = {"query_text": record}
        record = self._checked(place, record)
        keys = list_keys(record, self.vocabulary)
        # Beside a document id, a list is one of that document's fields.
        if keys and not self._names_document(record):
            yield from self._listed(place, record, keys)
            return
        if self.vocabulary.kind == "runs" and not self._is_result(record):
            self._check_is_failure(place, record)
            self.saw_no_results = True
            yield self._query_of(place, record)
        else:
            yield self._checked_ids(place, record) | {PLACE: place}

    def _is_result(self, record: Record) -> bool:
        roles = self._roles_of(record)
        if "doc_id" not in roles:
            return False
        # In {"id": "q1", "status": "failed"} the id is the query's.
        has_other_id = "query_id" in roles or self._names_document(record)
        return has_other_id or not ("results" in record or self._says(record, FAILED_WORDS))

    def _says(self, record: Record, statuses: tuple[str, ...]) -> bool:
        keys = self._roles_of(record).get("status", [])
        return any(str(record[key]).strip().lower() in statuses for key in keys)

    def _roles_of(self, record: Record) -> dict[str, list[str]]:
        keys = tuple(record)
        if keys not in self._roles:
            self._roles[keys] = self.vocabulary.candidates(keys)
        return self._roles[keys]

    def _names_document(self, record: Record) -> bool:
        keys = self._roles_of(record).get("doc_id", [])
        return any(name_key(k) not in ("id", "url") and isinstance(record[k], str) for k in keys)

    def _checked(self, place: int, record: Any) -> Record:
        if not isinstance(record, dict):
            problem = f"found {shown(_text(record))} where an object with named fields is expected."
            raise refusal(self.label, f"{problem} Give each value a name.", place, self.unit)
        if isinstance(record, RepeatedKeys):
            problem = f"the key {shown(record.repeated)} occurs twice in one object. Keep one."
            raise refusal(self.label, problem, place, self.unit)
        for key in _INLINED:
            if isinstance(nested := record.get(key), dict):
                record = {k: v for k, v in record.items() if k != key}
                record |= {k: nested[k] for k in self._keys_to_inline(record, nested)}
        return dict(record) if PLACE not in record and POSITION not in record else {}

    def _keys_to_inline(self, record: Record, inner: Record) -> list[str]:
        """A product's own sku, score or rating must not displace what the outer object says."""
        taken = {name_key(name) for name in record}
        keys = [key for key in inner if name_key(key) not in taken]
        filled = {*self._roles_of(record), "score", "rank", "grade", "status", "judge_name"}
        asked = {name_key(name) for name in self.vocabulary.mapped.values()}
        rivals = {key for role in filled for key in self._roles_of(inner).get(role, [])}
        return [key for key in keys if key not in rivals or name_key(key) in asked]

    def _checked_ids(self, place: int, record: Record) -> Record:
        roles = self._roles_of(record)
        for role in ("query_id" if "query_id" in roles else "query_text", "doc_id"):
            for key in roles.get(role, []):
                if isinstance(record[key], list | dict):
                    problem = f"{shown(key)} holds a list or an object. Give each id as one value."
                    raise refusal(self.label, problem, place, self.unit)
        return record

    def _check_is_failure(self, place: int, record: Record) -> None:
        roles = self._roles_of(record)
        is_marked = any(record[key] for role in ("status", "error") for key in roles.get(role, []))
        if not is_marked or self._says(record, OK_WORDS):
            raise refusal(
                self.label,
                f"found no results or doc_id among {listing(record)}. Name the key with --column "
                'doc_id=NAME. For no results write "results": [], or "status": "failed".',
                place,
                self.unit,
            )

    def _listed(self, place: int, record: Record, keys: list[str]) -> Iterator[Record]:
        if len(keys) > 1:
            problem = (
                f"has several lists ({listing(keys)}). Keep only the list that should be read."
            )
            raise refusal(self.label, problem, place, self.unit)
        query = self._query_of(place, record)
        items = record[keys[0]]
        is_run = self.vocabulary.kind == "runs"
        value_name = "score" if is_run else "grade"
        if not items:
            self.saw_no_results = True
            yield query | ({POSITION: 0} if is_run else {})
        elif isinstance(items, dict):
            for position, (doc_id, value) in enumerate(entries(items), 1):
                item = self._item(place, value) if isinstance(value, dict) else {value_name: value}
                # The keys of an object have no order, so a missing score cannot be made up for.
                roles = self._roles_of(item)
                score_keys = roles.get("score") or roles.get("engine_score", [])
                if is_run and all(item[key] is None for key in score_keys):
                    problem = f"document {shown(doc_id)} has no score. Give it one, or use a list."
                    raise refusal(self.label, problem, place, self.unit)
                yield item | query | {"doc_id": doc_id, POSITION: position}
        else:
            scores = record.get("scores") if is_run else None
            if isinstance(scores, list) and len(scores) != len(items):
                problem = "its lists of results and scores differ in length. Give each a score."
                raise refusal(self.label, problem, place, self.unit)
            for position, item in enumerate(items, 1):
                if isinstance(item, list) and len(item) == 2:
                    item = {"doc_id": item[0], value_name: item[1]}
                elif not isinstance(item, dict):
                    item = {"doc_id": item}
                if isinstance(scores, list):
                    item = item | {"score": scores[position - 1]}
                yield self._item(place, item) | query | {POSITION: position}

    def _item(self, place: int, item: Record) -> Record:
        item = self._checked_ids(place, self._checked(place, item))
        keys = tuple(item)
        if keys not in self._kept_keys:
            self._kept_keys[keys] = self._keys_to_keep(item)
        return {key: item[key] for key in self._kept_keys[keys]}

    def _keys_to_keep(self, item: Record) -> list[str]:
        # These describe the document here, not the search.
        own = {"status", "error", "system", "language"}
        roles = self._roles_of(item)
        for role in {"query_id", "query_text"} - self.vocabulary.mapped.keys():
            own.update(key for key in roles.get(role, []) if name_key(key) not in _NAME_THE_QUERY)
        return [key for key in item if key not in own]

    def _query_of(self, place: int, record: Record) -> Record:
        roles = self._roles_of(record)
        query = {k: record[k] for role in roles.keys() & _OF_THE_QUERY for k in roles[role]}
        # At this level, id and text are the query's.
        for role, key in (("query_id", "id"), ("query_id", "_id"), ("query_text", "text")):
            if role not in roles and key in record:
                query.setdefault(role, record[key])
        return dict(sorted(self._checked_ids(place, query).items())) | {PLACE: place}
