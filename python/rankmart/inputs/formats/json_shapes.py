"""Finding the records in JSON: lines, arrays, wrappers, maps by id, and pandas' columns."""

from collections.abc import Iterator
from typing import Any

from rankmart.inputs.columns import Vocabulary
from rankmart.inputs.formats.json_values import RepeatedKeys, entries
from rankmart.inputs.formats.records import Record, Records, list_keys
from rankmart.inputs.table import listing, refusal, shown

_WRAPPERS = ("run", "qrels", "results", "data", "queries", "docs", "documents", "corpus")


def find_records(values: Records, vocabulary: Vocabulary) -> Records:
    """Finds the records in a file's top-level values."""
    shapes = _Shapes(values.label, vocabulary)
    if len(values.head) == 1:
        return Records(values.label, "record", enumerate(shapes.records(values.head[0]), 1))
    # Lines are records, unless the first shows that each is an array or a map from id to results.
    if not shapes.is_collection(values.head[0]):
        return values
    records = ((place, record) for place, value in values for record in shapes.records(value))
    return Records(values.label, "line", records)


class _Shapes:
    def __init__(self, label: str, vocabulary: Vocabulary) -> None:
        self.label, self.vocabulary = label, vocabulary
        self.of_pairs = vocabulary.kind not in ("queries", "docs")

    def is_record(self, value: Record) -> bool:
        scalars = [key for key, inner in value.items() if not isinstance(inner, list | dict)]
        roles = self.vocabulary.candidates(scalars)
        if self.vocabulary.kind == "docs":
            return "doc_id" in roles
        if roles.keys() & {"query_id", "query_text"}:
            return True
        keys = list_keys(value, self.vocabulary)
        return "id" in scalars and bool(keys) and not self._holds_records(value[keys[0]])

    def is_collection(self, line: Any) -> bool:
        if isinstance(line, dict):
            return len(line) == 1 and not self.is_record(line)
        return isinstance(line, list)

    def _holds_records(self, value: Any) -> bool:
        if not (isinstance(value, list) and value and isinstance(value[0], dict)):
            return False
        return self.is_record(value[0])

    def records(self, value: Any) -> Iterator[Any]:
        if isinstance(value, list):
            yield from value
        elif not isinstance(value, dict):
            yield value
        elif lists := self._wrapped_lists(value):
            yield from self._only(value, lists)
        elif self.is_record(value):
            yield value
        elif self._is_columns(value):
            yield from self._from_columns(value)
        elif keys := [key for key in _WRAPPERS if self._is_wrapped_map(value.get(key))]:
            yield from self.records(self._only(value, keys))
        else:
            yield from self._from_map(value)

    def _wrapped_lists(self, value: Record) -> list[str]:
        """Finds the lists inside a wrapper, such as OpenSearch's judgmentRatings and
        querySetQueries.
        """
        keys = [key for key, inner in value.items() if self._holds_records(inner)]
        if self.of_pairs:
            # A result may repeat its query, and the results of a query are no wrapper.
            return [] if self.is_record(value) or len(keys) == len(value) > 1 else keys
        stem = "quer" if self.vocabulary.kind == "queries" else "doc"
        named = [key for key in keys if stem in key.lower()]
        if self.vocabulary.kind == "queries" and isinstance(value.get("queries"), list):
            return ["queries"]
        return named or ([] if self.is_record(value) else keys)

    def _only(self, value: Record, keys: list[str]) -> Any:
        if isinstance(value, RepeatedKeys):
            raise refusal(self.label, f"the key {shown(value.repeated)} occurs twice. Keep one.")
        if len(keys) > 1:
            problem = f"holds several collections ({listing(keys)}). Put each in a file of its own."
            raise refusal(self.label, problem)
        return value[keys[0]]

    def _is_wrapped_map(self, value: Any) -> bool:
        kinds = (dict, list) if self.of_pairs else (dict, str)
        is_map = isinstance(value, dict) and all(isinstance(v, kinds) for v in value.values())
        return is_map and bool(value) and not self.is_record(value)

    def _is_columns(self, value: Record) -> bool:
        if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
            return True
        shapes = {(type(v), len(v)) if isinstance(v, list | dict) else None for v in value.values()}
        if len(shapes) != 1 or None in shapes or self.vocabulary.missing(value):
            return False
        columns = list(value.values())
        return isinstance(columns[0], list) or all(c.keys() == columns[0].keys() for c in columns)

    def _from_columns(self, value: Record) -> Iterator[Any]:
        if "columns" in value and "data" in value:
            names = [str(name) for name in value["columns"]]
            for row in value["data"]:
                fits = isinstance(row, list) and len(row) == len(names)
                yield dict(zip(names, row, strict=True)) if fits else row
            return
        first = next(iter(value.values()))
        for index in first if isinstance(first, dict) else range(len(first)):
            yield {name: column[index] for name, column in value.items()}

    def _from_map(self, value: Record) -> Iterator[Record]:
        """Reads a map from id to results, labels or text, as ranx, pytrec_eval and BEIR have it."""
        kind = self.vocabulary.kind
        id_name, text_name = ("doc_id", "text") if kind == "docs" else ("query_id", "query_text")
        for key, inner in entries(value):
            if self.of_pairs and isinstance(inner, dict) and list_keys(inner, self.vocabulary):
                yield inner | {id_name: key}
            elif self.of_pairs and isinstance(inner, list | dict):
                yield {id_name: key, "results": inner}
            elif not self.of_pairs and isinstance(inner, dict):
                has_id = id_name in self.vocabulary.candidates(inner)
                yield inner if has_id else inner | {id_name: key}
            elif not self.of_pairs and isinstance(inner, str):
                yield {id_name: key, text_name: inner}
            else:
                raise refusal(
                    self.label,
                    f"cannot find the {kind} in this JSON: its keys are {listing(value)}, and "
                    f"{shown(key)} holds none. Write a list of objects that each have a {id_name}, "
                    f"or name the key with --column {id_name}=NAME.",
                )
