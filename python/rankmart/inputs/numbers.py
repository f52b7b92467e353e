"""Numbers as people write them: other digits, decimal commas and thousands separators."""

import polars as pl

from rankmart.inputs.table import Table, first_where, shown

_DIGIT_SETS = ("۰۱۲۳۴۵۶۷۸۹", "٠١٢٣٤٥٦٧٨٩", "０１２３４５６７８９", "०१२३४५६७८९")
_DIRECTION_MARKS = "\u200e\u200f\u061c\u202a\u202b\u202c\u202d\u202e"
ASCII_FORMS = (
    {digit: str(value) for digits in _DIGIT_SETS for value, digit in enumerate(digits)}
    | {"٫": ".", "．": ".", "−": "-", "－": "-"}
    | dict.fromkeys("٬\u00a0\u202f\u2009'’", " ")
    | dict.fromkeys(_DIRECTION_MARKS, "")
)


def _pattern(decimal: str, thousands: str) -> str:
    whole = f"[1-9][0-9]{{0,2}}([{thousands} ][0-9]{{3}})+|[0-9]*"
    return f"^[+-]?({whole})([{decimal}][0-9]*)?([eE][+-]?[0-9]+)?$"


class UnclearNumberError(Exception):
    """A column does not show whether its commas and points mark decimals or thousands."""

    def __init__(self, index: int) -> None:
        self.index = index


def plain_numbers(text: pl.Series, semicolons: bool) -> pl.Series:
    """The column with each number in ASCII, a decimal point and no grouping. Other text is kept."""
    text = text.str.replace_many(ASCII_FORMS).str.strip_chars()
    fits_point = text.str.contains(_pattern(".", ","))
    fits_comma = text.str.contains(_pattern(",", "."))
    needs_point, needs_comma = fits_point & ~fits_comma, fits_comma & ~fits_point
    if needs_point.any() and needs_comma.any():
        raise UnclearNumberError(min(needs_point, needs_comma, key=pl.Series.sum).arg_true()[0])
    if needs_point.any() or needs_comma.any():
        decimal_comma = needs_comma.any()
    else:
        decimal_comma = _guess_decimal_comma(text, fits_point, semicolons)
    if decimal_comma:
        plain = text.str.replace_all("[. ]", "").str.replace(",", ".", literal=True)
        return plain.zip_with(fits_comma.fill_null(False), text)
    return text.str.replace_all("[, ]", "").zip_with(fits_point.fill_null(False), text)


def _guess_decimal_comma(text: pl.Series, is_number: pl.Series, semicolons: bool) -> bool:
    """For a column whose only marks are like those of 1,234 and 1.234."""
    commas = is_number & text.str.contains(",", literal=True)
    points = is_number & text.str.contains(".", literal=True)
    if not commas.any() and not (semicolons and points.any()):
        return False
    # Three decimals on every value is a fixed format. Beside 987, they may as well be thousands.
    if semicolons and is_number.sum() in (commas.sum(), points.sum()):
        return commas.any()
    raise UnclearNumberError((commas | points).arg_true()[0])


def points_may_be_thousands(text: pl.Series, semicolons: bool) -> bool:
    """Whether a column of counts, such as 50.000 beside 987, may have been grouped by points."""
    text = text.drop_nulls().str.replace_many(ASCII_FORMS).str.strip_chars()
    is_grouped = text.str.contains(r"^[1-9][0-9]{0,2}[.][0-9]{3}$")
    is_short = text.str.contains(r"^[0-9]{1,3}$")
    return is_grouped.any() and (is_grouped | is_short).all() and (semicolons or is_short.any())


def to_floats(table: Table, rows: pl.DataFrame, name: str) -> pl.Series:
    """A column as doubles, null where it is blank or no number."""
    values = rows[name]
    if values.dtype.is_numeric():
        return values.cast(pl.Float64)
    text = values.cast(pl.String)
    floats = text.cast(pl.Float64, strict=False)
    if floats.null_count() == text.null_count() and not table.semicolons:
        return floats
    try:
        return plain_numbers(text, table.semicolons).cast(pl.Float64, strict=False)
    except UnclearNumberError as unclear:
        raise table.error(
            f"cannot tell whether the comma or dot in the {name} {shown(text[unclear.index])}"
            " separates decimals or thousands. Write the whole column one way, without thousands"
            " separators.",
            rows.row(unclear.index, named=True),
        ) from None


def checked_floats(table: Table, rows: pl.DataFrame, name: str) -> pl.Series:
    """A column of a run as doubles, refused unless each cell is a number or blank."""
    floats = to_floats(table, rows, name)
    if row := first_where(rows, floats.is_nan().fill_null(True) & rows[name].is_not_null()):
        document = f", document {shown(row['doc_id'])}" if row["doc_id"] else ""
        raise table.error(
            f"the {name} {shown(row[name])} of query {shown(row['query_id'])}{document} is not a "
            "number. Correct it, or remove the row.",
            row,
        )
    return floats
