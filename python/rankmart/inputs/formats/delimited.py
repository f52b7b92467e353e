"""CSV, TSV and their relatives."""

import csv
from collections.abc import Collection, Iterable
from contextlib import suppress
from itertools import islice
from typing import Literal

import polars as pl

from rankmart.common.formatting import FORMULA_START
from rankmart.errors import InputError
from rankmart.inputs import limits
from rankmart.inputs.columns import Vocabulary
from rankmart.inputs.formats.headers import Header, find_header
from rankmart.inputs.formats.text import TextFile
from rankmart.inputs.table import PLACE, TOTAL, Table, counted, refusal, trimmed

# A space stands for any run of spaces and tabs.
SEPARATORS = ("\t", ",", ";", "|", " ")
QUOTED = r'"([^"]|"")*"'
_BATCH_CELLS = 500_000
_LOOKED_AT = 1_000_000

csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_CHARACTERS))


def split_line(line: str, separator: str) -> list[str]:
    """One line's cells, for a first look at a file."""
    if separator == " ":
        return [cell.strip('"') for cell in line.split()]
    return next(csv.reader([line[:_LOOKED_AT]], delimiter=separator, skipinitialspace=True), [])


def read_with_header(text: TextFile, vocabulary: Vocabulary) -> Table | None:
    """Reads a table. Returns None if no row near the top names the columns that this kind needs."""
    head = [(place, line[:65_536]) for place, line in text.head(limits.HEADER_ROWS)]
    found: list[tuple[Header, str]] = []
    for separator in SEPARATORS:
        if separator == " " and vocabulary.kind in ("queries", "docs"):
            continue
        rows = [(place, split_line(line, separator)) for place, line in head]
        header = find_header(rows, vocabulary)
        if header and (separator != " " or (not found and _is_no_sentence(header, head))):
            found.append((header, separator))
    if not found:
        return None
    header, separator = max(found, key=lambda h: (h[0].n_known, len(h[0].names), -h[0].place))
    header_is_quoted = '"' in dict(head)[header.place]
    cells = read_cells(
        text, separator, header.place, header.width, len(header.names), header_is_quoted
    )
    if "'" in text.holds:
        # `sample` and `export` put an apostrophe before what a spreadsheet would run.
        cells = cells.with_columns(
            trimmed(pl.exclude(PLACE).str.replace(f"^'{FORMULA_START[1:]}", "${1}"))
        )
    table = header.table(text.label, cells)
    table.is_delimited, table.semicolons = True, separator == ";"
    table.plain_ids = text.has_plain_cells(separator)
    return table


def _is_no_sentence(header: Header, head: list[tuple[int, str]]) -> bool:
    """Rules out a sentence as a header, since words such as "question" also occur in titles."""
    line = dict(head)[header.place]
    below = [len(split_line(text, " ")) for place, text in head if place > header.place]
    fits_rows = not below or len(header.names) in below or max(below) > len(header.names)
    return header.names[0] != "#" and not set(line) & set(",;|") and fits_rows


def read_cells(
    text: TextFile, separator: str, skip: int, width: int, padded_width: int, quoted: bool = False
) -> pl.DataFrame:
    """Returns PLACE and `width` columns of text, from the lines after `skip`.

    Rows may have empty cells up to `padded_width`. With `quoted`, quotes are known to be syntax.
    """

    def split(quoting: Literal[0, 3]) -> pl.DataFrame:
        lines: Iterable[str] = text.lines()
        if separator == " ":
            lines = (line.replace("\t", " ").strip() for line in lines)
        return split_rows(lines, text.label, separator, skip, width, [padded_width], quoting)

    if separator == "\t" and '"' in text.holds and not quoted:
        with suppress(InputError):
            return _without_writers_quotes(split(csv.QUOTE_NONE))
    return split(csv.QUOTE_MINIMAL)


def split_rows(
    lines: Iterable[str],
    label: str,
    separator: str,
    skip: int,
    width: int,
    other_widths: Collection[int],
    quoting: Literal[0, 3] = csv.QUOTE_MINIMAL,
) -> pl.DataFrame:
    """Splits rows with Python's reader, as polars silently pads short rows and counts no lines."""
    lines = islice(lines, skip, None)
    reader = csv.reader(
        lines, delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True
    )
    widths = set(other_widths)
    batches: list[pl.DataFrame] = []
    places: list[int] = []
    cells: list[str] = []
    place = skip + 1
    try:
        for row in reader:
            # Google Analytics marks its row of totals in one more field.
            is_total = len(row) == width + 1 and not row[0] and TOTAL.fullmatch(row[-1])
            if len(row) != width and "".join(row).strip() and not is_total:
                # Only the header or the first row can show that rows end in spare separators.
                # Elsewhere an extra cell, even an empty one, is a separator inside a value.
                if not places and not batches and len(row) > width:
                    widths.add(len(row))
                if len(row) not in widths or "".join(row[width:]).strip():
                    raise _wrong_width(label, place, len(row), width)
                row = (row + [""] * width)[:width]
            if len(row) == width:
                places.append(place)
                cells += row
            if len(cells) >= _BATCH_CELLS:
                batches.append(_frame(places, cells, width))
                places, cells = [], []
            place = skip + reader.line_num + 1
    except csv.Error as error:
        raise refusal(
            label,
            f"a quote is left open, or text follows a closing quote ({error}). "
            'Put the whole value in quotes and double those inside it, as in "27"" monitor".',
            place,
        ) from None
    return pl.concat([*batches, _frame(places, cells, width)])


def _frame(places: list[int], cells: list[str], width: int) -> pl.DataFrame:
    columns = {str(i): pl.Series(cells[i::width], dtype=pl.String) for i in range(width)}
    rows = pl.DataFrame({PLACE: pl.Series(places, dtype=pl.UInt32)} | columns)
    return rows.with_columns(trimmed(pl.exclude(PLACE)))


def _wrong_width(label: str, place: int, found: int, expected: int) -> InputError:
    way_out = "Add the missing fields, or remove the line."
    if found > expected:
        way_out = "Put quotes around a value that holds the separator, or name the extra column."
    problem = f"has {counted(found, 'field')} where {expected} are expected. {way_out}"
    return refusal(label, problem, place)


def _without_writers_quotes(rows: pl.DataFrame) -> pl.DataFrame:
    """Removes the quotes that a writer added.

    Only some tools quote TSV, so the quotes must show it.
    """
    cells = pl.exclude(PLACE)
    is_quoted = cells.str.contains(f"^{QUOTED}$")
    stray = cells.str.contains('"', literal=True) & ~is_quoted
    # A writer quotes a whole column, or the values that need it. "star wars" is a phrase query.
    by_writer = is_quoted.all() & is_quoted.any() | cells.str.contains(r'^"(.*[",;#].*)?"$').any()
    has_stray, has_quoting = (any(rows.select(test).row(0)) for test in (stray.any(), by_writer))
    return rows.with_columns(unquoted(cells)) if has_quoting and not has_stray else rows


def unquoted(cells: pl.Expr) -> pl.Expr:
    inner = cells.str.strip_prefix('"').str.strip_suffix('"').str.replace_all('""', '"')
    return trimmed(pl.when(cells.str.contains(f"^{QUOTED}$")).then(inner).otherwise(cells))
