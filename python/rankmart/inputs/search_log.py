"""From a search log to its counts. Only those are stored."""

from pathlib import Path

import polars as pl

from rankmart.inputs.cells import by_role
from rankmart.inputs.columns import Vocabulary
from rankmart.inputs.data_dates import checked_dates, note_dates
from rankmart.inputs.dataset import LOGGED_RESULTS, LOGGED_SEARCHES, Dataset, ReadOptions
from rankmart.inputs.formats.archives import is_parquet
from rankmart.inputs.numbers import to_floats
from rankmart.inputs.rules import count_log
from rankmart.inputs.table import PLACE, Table, first_where, shown
from rankmart.inputs.texts import TOTAL

_COUNTS = ("position", "impressions", "clicks")
_MARKS = ("clicked", "conversion")
_WORDS = {"true": "1", "t": "1", "yes": "1", "y": "1", "false": "0", "f": "0", "no": "0", "n": "0"}


def read_log(table: Table, vocabulary: Vocabulary, options: ReadOptions) -> Dataset:
    roles = _roles(table, vocabulary)
    rows = by_role(table, roles)
    rows = rows.with_columns(
        _numbers(table, rows, role) for role in (*_COUNTS, *_MARKS) if role in roles
    )
    _check_no_total(table, rows, "clicks" if "clicks" in roles else "clicked")
    if "query_id" not in roles:
        # The models group the spellings of a text, and then give it an id.
        rows = rows.drop("query_id")
    if "data_date" in roles:
        rows = rows.with_columns(data_date=checked_dates(table, roles["data_date"]))
    return _counted(table, rows.drop(PLACE), {role: role for role in roles}, options)


def read_typed_log(
    content: Path | pl.DataFrame, label: str, vocabulary: Vocabulary, options: ReadOptions
) -> Dataset | None:
    """The fast path, for Parquet whose columns have their types. No row of it reaches Python."""
    if not isinstance(content, Path) or not is_parquet(content) or options.numeric_ids:
        return None
    try:
        schema = pl.Schema(pl.read_parquet_schema(content))
    except pl.exceptions.PolarsError:
        return None
    table = Table(label, schema.to_frame())
    if vocabulary.missing(table.names):
        return None
    roles = _roles(table, vocabulary)
    if not all(_fits(role, schema[name]) for role, name in roles.items()):
        return None
    return _counted(table, content, roles, options)


def _fits(role: str, kind: pl.DataType) -> bool:
    if role in (*_COUNTS, *_MARKS):
        return kind.is_integer() or (role in _MARKS and kind == pl.Boolean)
    if role == "data_date":
        return kind in (pl.Date, pl.Datetime)
    return kind.is_integer() or kind in (pl.String, pl.Categorical, pl.Enum)


def _roles(table: Table, vocabulary: Vocabulary) -> dict[str, str]:
    if vocabulary.missing(table.names):
        raise table.error(vocabulary.missing_text(table.names))
    roles, _ = vocabulary.resolve(table)
    if "impressions" in roles and "clicks" not in roles:
        roles["clicks"] = roles.pop("clicked")
    return roles


def _numbers(table: Table, rows: pl.DataFrame, role: str) -> pl.Series:
    written = rows[role].str.to_lowercase()
    cells = rows.with_columns(written.replace(_WORDS) if role in _MARKS else written)
    numbers = to_floats(table, cells, role)
    # A conversion may be its value in money.
    is_fit = numbers.is_finite() & ((numbers == numbers.floor()) | (role == "conversion"))
    if row := first_where(rows, written.is_not_null() & ~is_fit.fill_null(False)):
        wanted = "1 or 0, or true or false" if role in _MARKS else "a whole number"
        raise table.error(f"the {role} is {shown(row[role])}. Write {wanted}.", row)
    return numbers.sign().cast(pl.Int8) if role in _MARKS else numbers


def _check_no_total(table: Table, rows: pl.DataFrame, clicks: str) -> None:
    """A spreadsheet's total would become a query that outweighs all the others."""
    last = rows.row(-1, named=True)
    if TOTAL.fullmatch(last["query_id"] or "") and last[clicks] and last["doc_id"] is None:
        raise table.error("this row is the total of the rows above it. Remove it.", last)


def _counted(
    table: Table, log: Path | pl.DataFrame, roles: dict[str, str], options: ReadOptions
) -> Dataset:
    as_of = options.as_of
    results, searches = count_log(log, roles, as_of, options.click_days, table.label)
    if "data_date" in roles:
        note_dates(table, f"{as_of} or earlier" if as_of else "any date in it")
    return Dataset(
        logged_results=results.cast(LOGGED_RESULTS),
        logged_searches=LOGGED_SEARCHES.to_frame()
        if searches is None
        else searches.cast(LOGGED_SEARCHES),
        notes=tuple(table.notes),
        facts=table.facts,
    )
