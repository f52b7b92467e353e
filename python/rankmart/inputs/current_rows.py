"""Leaves out the rows of an input that do not count: those of other dates, and withdrawn votes."""

import re

import polars as pl

from rankmart.common.macros import macro_constant
from rankmart.inputs.cells import as_text
from rankmart.inputs.columns import Vocabulary, name_key
from rankmart.inputs.dates import read_dates
from rankmart.inputs.rules import refuse_date
from rankmart.inputs.table import Table, counted, first_where, listing

_WITHDRAWN = macro_constant("withdrawn_words")
_WITHDRAWN_FLAG = re.compile(f"(is|was)?({'|'.join(_WITHDRAWN)}|deleted|tainted)")


def keep_date(table: Table, vocabulary: Vocabulary, as_of: str | None) -> bool:
    """Keeps the rows of that date, and returns whether there are any.

    Without a date, an input that lists its rows anew for each date keeps the latest one. Any other
    input keeps all of its rows.
    """
    kind, columns = vocabulary.kind, vocabulary.candidates(table.names).get("data_date")
    if not columns:
        if as_of and kind in ("runs", "queries") and "date" in map(name_key, table.names):
            table.note("every row counts. To pick those of a date, add --column data_date=date.")
        return True
    if as_of is None and not _is_listed_anew(table, vocabulary, columns[0]):
        n_dates = table.rows[columns[0]].n_unique()
        only = read_dates(table, columns[0])[0] if n_dates == 1 else None
        note_dates(table, str(only or "any date in it. To pick one, add --as-of"))
        return True
    dates = read_dates(table, columns[0]).cast(pl.String)
    if row := first_where(table.rows, dates.is_null()):
        raise table.error("the data_date is blank. Write a date such as 2026-01-31.", row)
    as_of = as_of or str(dates.max())
    note_dates(table, as_of)
    table.rows = table.rows.filter(dates == as_of).drop(columns[0])
    if table.rows.is_empty() and kind in ("runs", "qrels", "queries", "docs"):
        refuse_date(table.label, as_of, min(dates.filter(dates > as_of).unique(), default=None))
    return not table.rows.is_empty()


def _is_listed_anew(table: Table, vocabulary: Vocabulary, date_column: str) -> bool:
    """A run is listed anew for each date. So are queries or documents that have several dates."""
    found = vocabulary.candidates(table.names)
    keys = {
        "queries": found.get("query_id") or found.get("query_text"),
        "docs": found.get("doc_id"),
    }
    key = keys.get(vocabulary.kind)
    if not key:
        return vocabulary.kind == "runs"
    dated = table.rows.select(key[0], date_column).drop_nulls().unique()
    return bool(dated[key[0]].is_duplicated().any())


def note_dates(table: Table, dates: str) -> None:
    """The macro check_dates_of_files compares the stored date with the date of each build."""
    table.note(f"the rows that count are those whose data_date is {dates}.", data_date=dates[:10])


def drop_withdrawn_votes(table: Table) -> None:
    for name in table.names:
        is_flag = _WITHDRAWN_FLAG.fullmatch(name_key(name))
        if not (is_flag or name_key(name).endswith("status") or name_key(name) == "state"):
            continue
        said = as_text(table.rows[name]).str.to_lowercase()
        is_out = said.is_in(["true", "yes", "1"] if is_flag else _WITHDRAWN).fill_null(False)
        table.rows, kept = table.rows.filter(~is_out), said.filter(~is_out).drop_nulls().unique()
        if is_out.any():
            table.note(f"left out {counted(int(is_out.sum()), 'vote')} that {name!r} withdraws.")
        if len(kept) > 1 and not is_flag:
            table.note(f"votes count whether their {name!r} is {listing(kept.sort(), 5)}.")
