"""polars, pandas and Arrow frames, dicts, and Parquet files."""

from collections.abc import Iterable, Iterator, Mapping, Set
from decimal import Decimal
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from rankmart.errors import InputError
from rankmart.inputs.columns import Vocabulary
from rankmart.inputs.formats.records import Records, list_keys
from rankmart.inputs.table import PLACE, Table, refusal

_FAILURES = (pl.exceptions.PolarsError, pl.exceptions.PanicException, TypeError, ValueError)


def to_polars(frame: Any, label: str, value_name: str) -> pl.DataFrame:
    """`value_name` says what the numbers in a dict are."""
    try:
        if isinstance(frame, pl.DataFrame | pl.LazyFrame):
            return frame.lazy().collect()
        if isinstance(frame, Mapping):
            return _from_dict(frame, value_name)
        if hasattr(frame, "iloc") and hasattr(frame, "columns"):
            return _from_pandas(frame)
        if hasattr(frame, "__arrow_c_stream__") or hasattr(frame, "__arrow_c_array__"):
            return pl.DataFrame(frame)
    except _FAILURES as error:
        raise refusal(label, f"cannot be converted ({error}). Check its columns.") from error
    raise InputError(
        f"{label}: cannot read a {type(frame).__name__}. "
        "Give a path, a dict, or a polars, pandas or Arrow frame."
    )


def is_by_query(given: Mapping[Any, Any]) -> bool:
    """Whether it is {query: {document: number}} or {query: [document]}, and not inputs by name."""
    lists = list(given.values())
    if not lists or not all(isinstance(each, Mapping | list | tuple | Set) for each in lists):
        return False
    if any(isinstance(each[0], PathLike) for each in lists if isinstance(each, list) and each):
        return False
    first = next((next(iter(e.values())) for e in lists if isinstance(e, Mapping) and e), None)
    return not isinstance(first, Mapping | list | tuple | Set)


def _from_dict(by_query: Mapping[Any, Any], value_name: str) -> pl.DataFrame:
    if not is_by_query(by_query):
        raise ValueError("a dict must be {query: {document: number}} or {query: [document]}")
    if not any(isinstance(each, Mapping) for each in by_query.values()):
        if value_name == "score" and any(isinstance(each, Set) for each in by_query.values()):
            raise ValueError("a set has no order")
        if any(isinstance(i, tuple | list | Mapping) for each in by_query.values() for i in each):
            raise ValueError("a query's list must hold ids. For pairs with a number, use dict()")
        ids = [[_as_json(doc_id) for doc_id in each] for each in by_query.values()]
        results = pl.Series(ids, dtype=pl.List(pl.String))
        return pl.DataFrame({"query_id": [*map(_as_json, by_query)], "results": results})
    if not all(isinstance(each, Mapping) for each in by_query.values()):
        raise ValueError("some queries have a dict of documents, and others a list")
    lists = [documents or {None: None} for documents in by_query.values()]
    queries = (query for query, each in zip(by_query, lists, strict=True) for _ in each)
    return pl.DataFrame(
        [
            _column("query_id", queries),
            _column("doc_id", chain.from_iterable(lists)),
            _column(value_name, chain.from_iterable(each.values() for each in lists)),
        ]
    )


def _column(name: str, given: Iterable[Any]) -> pl.Series:
    values = list(given)
    kinds = set(map(type, values))
    if kinds in ({str}, {float}) or (kinds == {int} and max(map(abs, values)) < 2**63):
        return pl.Series(name, values)
    return pl.Series(
        name, [str(v) if isinstance(v, bool) else _as_json(v) for v in values], pl.String
    )


def _from_pandas(frame: Any) -> pl.DataFrame:
    if levels := [name for name in frame.index.names if name and name not in frame.columns]:
        frame = frame.reset_index(levels)
    columns = []
    for name, values in frame.items():
        # Arrow would store the periods and bins of pd.cut as bare numbers.
        dtype = getattr(values.dtype, "categories", values).dtype
        if dtype.name.startswith(("period", "interval")):
            values = values.astype("string")
        try:
            columns.append(pl.Series(pl.from_pandas(values)).alias(str(name)))
        except (*_FAILURES, OverflowError):
            # Arrow has no type for a column that mixes numbers and text.
            cells = zip(values, values.isna(), strict=True)
            texts = [None if blank else str(_as_json(value)) for value, blank in cells]
            columns.append(pl.Series(str(name), texts, pl.String))
    return pl.DataFrame(columns)


def frame_bytes(frame: pl.DataFrame) -> Iterator[bytes]:
    """The frame's content, the same however it is laid out in memory."""
    yield repr(frame.schema).encode()
    is_plain = all(dtype.is_numeric() or dtype == pl.String for dtype in frame.dtypes)
    for part in frame.iter_slices(100_000):
        yield (part.write_csv() if is_plain else repr(part.rows())).encode()


def read_parquet(path: Path, label: str) -> pl.DataFrame:
    try:
        return pl.read_parquet(path, glob=False, hive_partitioning=False)
    except (*_FAILURES, OSError) as error:
        problem = f"is a damaged Parquet file ({str(error).strip()}). Write or copy it again."
        raise refusal(label, problem) from error


def frame_content(frame: pl.DataFrame, label: str, vocabulary: Vocabulary) -> Table | Records:
    """Returns a frame as a table, or as records if the lists or objects in it matter."""
    frame = pl.DataFrame(
        _readable(values, label) for values in frame if not values.name.startswith("__index_level_")
    )
    nested: dict[str, Any] = {values.name: [] for values in frame if values.dtype.is_nested()}
    if vocabulary.kind not in ("queries", "docs") and not list_keys(nested, vocabulary):
        # An embedding beside each result is no reason to leave the vectorised path.
        used = {name for names in vocabulary.candidates(frame.columns).values() for name in names}
        if not vocabulary.missing(frame.columns) and not used & nested.keys():
            frame, nested = pl.DataFrame(v for v in frame if v.name not in nested), {}
    if nested:
        records = (_as_json(row) for row in frame.iter_rows(named=True))
        return Records(label, "row", enumerate(records, 1))
    rows = frame.with_row_index(PLACE, 1)
    if frame.width and all(values.has_nulls() for values in frame):
        rows = rows.filter(pl.any_horizontal(pl.exclude(PLACE).is_not_null()))
    return Table(label, rows, "row")


def _readable(values: pl.Series, label: str) -> pl.Series:
    if isinstance(values.dtype, pl.BaseExtension):
        values = values.ext.storage()
    if values.dtype in (pl.Object, pl.Duration):
        return pl.Series(values.name, [None if v is None else str(v) for v in values], pl.String)
    if values.dtype == pl.Binary:
        try:
            return values.cast(pl.String)
        except pl.exceptions.PolarsError:
            problem = f"the column {values.name!r} holds bytes, not text. Convert it or drop it."
            raise refusal(label, problem) from None
    return values.cast(pl.String) if values.dtype.is_decimal() else values


def _as_json(value: Any) -> Any:
    """Converts a value to what the JSON reader would give, with numbers as text."""
    if isinstance(value, dict):
        return {str(key): _as_json(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_as_json(inner) for inner in value]
    if isinstance(value, float) and abs(value) >= 2**53:
        # In this form it is still the same score, and is refused as an id.
        return f"{Decimal(str(value)):E}"
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return value if value is None or isinstance(value, bool) else str(value)
