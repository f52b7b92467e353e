"""A table's columns under our names, with ids as checked text."""

import polars as pl

from rankmart.inputs.table import PLACE, POSITION, Table, first_where, shown, trimmed

# What a spreadsheet leaves of a long number, of 3-1 taken for a date, or of a broken formula.
_DAMAGED_ID = (
    r"^([0-9]([.,][0-9]+)?E\+[0-9]{2}|[0-9]\.[0-9]+e\+[0-9]{2}"
    r"|[0-9]{4}-[0-9]{2}-[0-9]{2} 00:00:00|#(N/A|REF!|NAME\?|VALUE!|DIV/0!))$"
)
_PLAIN_ID = "^[A-Za-z0-9_-]+$"
_GROUPED_DIGITS = "^[1-9][0-9]{0,2}([,.\u00a0\u202f][0-9]{3})+$"
_WIDE_DIGIT = "[０-９]"
# No-break and zero-width spaces, direction marks, and accents stored apart from their letters.
_UNSEEN = "[\u00a0\u200b\u200e\u200f\u202a-\u202f\u0300-\u036f]"
_NUMERIC_ROLES = ("score", "rank", "latency_ms", "engine_score")
_MANTISSA_BITS = {"Float64": 53, "Float32": 24, "Float16": 11}
_ID_WORDS = {"query_id": "query id", "doc_id": "document id"}


def by_role(table: Table, roles: dict[str, str]) -> pl.DataFrame:
    """Returns the columns that have a role, named after it.

    A query's text replaces a missing id.
    """
    if "query_text" in roles:
        roles = {"query_id": roles["query_text"]} | roles
    own = [table.rows[name] for name in (PLACE, POSITION) if name in table.rows]
    return pl.DataFrame(
        own + [_cells(table, role, name).alias(role) for role, name in roles.items()]
    )


def as_text(values: pl.Series) -> pl.Series:
    """Trimmed text, null where blank. A whole float loses its `.0`, and NaN is blank."""
    if values.dtype.is_float():
        return values.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    if values.dtype.is_integer():
        return values.cast(pl.String)
    return values.cast(pl.String).to_frame().select(trimmed(pl.first())).to_series()


def require(table: Table, rows: pl.DataFrame, role: str) -> None:
    if rows[role].has_nulls():
        raise table.error(
            f"the {_ID_WORDS.get(role, role)} is blank. Fill it in on every row, and remove rows "
            "that are not data, such as totals.",
            first_where(rows, rows[role].is_null()),
        )


def split_by(table: Table, rows: pl.DataFrame, role: str) -> list[tuple[str, pl.DataFrame]]:
    """Yields each system's or judge's rows, in order of first appearance."""
    require(table, rows, role)
    if rows[role].n_unique() == 1:
        return [(rows[role][0], rows.drop(role))]
    parts = rows.partition_by(role, as_dict=True, include_key=False, maintain_order=True)
    return [(str(name), part) for (name,), part in parts.items()]


def _cells(table: Table, role: str, name: str) -> pl.Series:
    values = table.rows[name]
    if role in _ID_WORDS:
        ids = values if table.plain_ids else _ids(table, values, _ID_WORDS[role])
        if table.numeric_ids:
            return ids.cast(pl.String).str.replace(r"^0*([0-9]+?)(?:\.0+)?$", "${1}")
        _note_float_ids(table, ids, _ID_WORDS[role])
        return ids
    if table.plain_ids or (role in _NUMERIC_ROLES and values.dtype.is_numeric()):
        return values
    return as_text(values).str.normalize("NFC") if role == "rater" else as_text(values)


def _ids(table: Table, values: pl.Series, what: str) -> pl.Series:
    def refuse(wrong: pl.Series, problem: str) -> None:
        if row := first_where(table.rows, wrong):
            raise table.error(f"the {what} {shown(row[values.name])} {problem}", row)

    if values.dtype.is_integer():
        return values.cast(pl.String)
    if values.dtype.is_float():
        values = values.fill_nan(None)
        exact_below = 2 ** _MANTISSA_BITS[str(values.dtype)]
        refuse(
            (values.abs() >= exact_below) | (values != values.floor()),
            "is stored as a float, which may have changed its digits. Store ids as text.",
        )
        return values.cast(pl.Int64).cast(pl.String)
    if values.dtype == pl.String and values.str.contains(_PLAIN_ID).all():
        return values
    ids = as_text(values)
    # One pass over millions of ids finds the few that need a closer look.
    if ids.str.contains(f"{_DAMAGED_ID}|{_GROUPED_DIGITS}|{_WIDE_DIGIT}|{_UNSEEN}|[\n\\x00]").any():
        _note_lookalikes(table, ids, what)
        refuse(
            ids.str.contains(_DAMAGED_ID),
            "looks like an id that a spreadsheet or a conversion to float has damaged. Export the"
            " data again with the column formatted as text.",
        )
        refuse(
            ids.str.contains("[\n\\x00]"),
            "holds a line break or a NUL. Remove it, or close the quote that was left open.",
        )
    return ids


def _note_lookalikes(table: Table, ids: pl.Series, what: str) -> None:
    for pattern, oddity in [
        (_GROUPED_DIGITS, "a thousands separator"),
        (_WIDE_DIGIT, "full-width digits"),
        (_UNSEEN, "an invisible character or a separate accent"),
    ]:
        if len(odd := ids.filter(ids.str.contains(pattern))):
            table.note(
                f"the {what} {odd[0][:80]!a} has {oddity}. "
                "Ids are read as written, so it matches only the same spelling in other files."
            )


def _note_float_ids(table: Table, ids: pl.Series, what: str) -> None:
    some = ids.first(ignore_nulls=True)
    if str(some).endswith(".0") and ids.cast(pl.String).str.contains(r"^[0-9]+\.0$").all():
        table.note(
            f"every {what} ends in .0, which happens when ids are stored as floats. Ids are read"
            " as written, so 7.0 does not match 7 unless you add --numeric-ids."
        )
