"""The one reader of dates. A time with a zone counts on its day in UTC, any other as written."""

import re
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

import polars as pl
from dateutil import parser

from rankmart.inputs.cells import as_text
from rankmart.inputs.numbers import ASCII_FORMS
from rankmart.inputs.table import Table, first_where, shown

_THREE_NUMBERS = re.compile(r"(\d\d?)[./-] ?(\d\d?)[./-] ?(\d{4}|\d\d)\b(.*)")
# The places of the year, the month and the day among those numbers.
_ORDERS = ((3, 1, 2), (3, 2, 1), (1, 2, 3))
# These drop what cannot change the day, so that few distinct values are left to parse.
_SIMPLIFICATIONS = {
    r"^(1\d{7})\d\d(\d{3}){0,3}(\.\d+)?$": "${1}00",
    r"(?i)[T,\s]+\d\d?:\d\d[\d:.,]*\s*([AP]M)?\s*(Z|UTC|GMT|[+-]00:?(00)?)?$": "",
    r"(:\d\d):\d\d([.,]\d+)?": "${1}",
    r"(GMT|UTC)([+-][\d:]+)( \(.*\))?$": "${2}",
}


def read_dates(table: Table, column: str) -> pl.Series:
    """Returns the day of each cell. One order of day and month must fit the whole column."""
    values = table.rows[column]
    if isinstance(values.dtype, pl.Datetime):
        return (values.dt.convert_time_zone("UTC") if values.dtype.time_zone else values).dt.date()
    text = as_text(values).str.replace_many(ASCII_FORMS)
    for pattern, simpler in _SIMPLIFICATIONS.items():
        text = text.str.replace(pattern, simpler)
    forms = text.drop_nulls().unique()
    readings = [
        text.replace_strict({f: _day(f, order) for f in forms}, default=None, return_dtype=pl.Date)
        for order in _ORDERS
    ]
    best = min(readings, key=pl.Series.null_count)
    problems = [(best.is_null() & text.is_not_null(), "is not a complete date that can be read")]
    problems += [
        (other != best, "can be read in two ways, since the order of day and month is unclear")
        for other in readings
        if other.null_count() == best.null_count()
    ]
    for is_wrong, problem in problems:
        if row := first_where(table.rows, is_wrong):
            way_out = "Write the dates as 2026-01-31, and any time zone as +01:00."
            raise table.error(f"the data_date {shown(row[column])} {problem}. {way_out}", row)
    return best


def _day(text: str, order: tuple[int, int, int]) -> date | None:
    if re.fullmatch(r"1\d{9}", text):
        return datetime.fromtimestamp(int(text), UTC).date()
    if re.fullmatch(r"[3-6]\d{4}([.,]\d+)?", text):
        # Spreadsheets store a date as its number of days since this one.
        return date(1899, 12, 30) + timedelta(int(text[:5]))
    if numbers := _THREE_NUMBERS.fullmatch(text):
        year, month, day = (numbers[place] for place in order)
        text = f"{year if len(year) == 4 else '20' + year}-{month}-{day}{numbers[4]}"
    return None if text.isdecimal() and len(text) < 8 else _parsed(text)


@lru_cache(maxsize=100_000)
def _parsed(text: str) -> date | None:
    try:
        # A part that the text lacks is taken from the default, and so differs between the two.
        first, second = (
            parser.parse(text, default=datetime(2000 + n, n, n), tzinfos=_offset) for n in (1, 3)
        )
        day = (first.astimezone(UTC) if first.tzinfo else first).date()
    except (ValueError, OverflowError):
        return None
    return day if first == second and day.year >= 1900 else None


def _offset(name: str | None, seconds: int | None) -> int | None:
    if name and seconds is None:
        raise ValueError("An abbreviation such as CST stands for several zones.")
    return seconds
