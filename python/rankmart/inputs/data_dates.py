"""Picks one date's rows out of a file that has a data_date column."""

import polars as pl

from rankmart.inputs.dataset import Kind
from rankmart.inputs.rules import refuse_date
from rankmart.inputs.table import Table, first_where, shown


def keep_date(table: Table, kind: Kind, as_of: str | None) -> bool:
    """Leaves the table with that date's rows, and without the column. False if there are none.

    Without a date, a run keeps its latest one, and any other input keeps all of its rows.
    """
    column = next((name for name in table.names if name.strip().lower() == "data_date"), None)
    if column is None:
        return True
    if as_of is None and kind != "runs":
        days = table.rows[column].cast(pl.String).str.strip_chars().str.slice(0, 10)
        n_dates = days.n_unique()
        note_dates(table, days[0] if n_dates == 1 else f"any of {n_dates:,}. --as-of picks one")
        return True
    dates = checked_dates(table, column).cast(pl.String)
    if row := first_where(table.rows, dates.is_null()):
        raise table.error("the data_date is blank. Write a date such as 2026-01-31.", row)
    as_of = as_of or str(dates.max())
    note_dates(table, as_of)
    table.rows = table.rows.filter(dates == as_of).drop(column)
    if table.rows.is_empty() and kind in ("runs", "qrels", "queries", "docs"):
        refuse_date(table.label, as_of, min(dates.filter(dates > as_of).unique(), default=None))
    return not table.rows.is_empty()


def checked_dates(table: Table, column: str) -> pl.Series:
    """The day of each date or time. A blank stays one."""
    written = table.rows[column].cast(pl.String).str.strip_chars()
    dates = written.str.slice(0, 10).str.to_date("%Y-%m-%d", strict=False)
    if row := first_where(table.rows, dates.is_null() & (written != "")):
        problem = f"the data_date {shown(row[column])} is not a date such as 2026-01-31."
        raise table.error(f"{problem} Write the year first, with hyphens.", row)
    return dates


def note_dates(table: Table, dates: str) -> None:
    """The macro check_dates_of_files compares the stored date with that of each build."""
    table.note(f"the rows that count are those whose data_date is {dates}.", data_date=dates[:10])
