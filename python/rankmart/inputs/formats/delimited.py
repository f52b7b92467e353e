"""CSV, TSV and their relatives."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice

import polars as pl

from rankmart.errors import InputError
from rankmart.inputs import limits
from rankmart.inputs.columns import Vocabulary
from rankmart.inputs.formats.decoding import TextFile
from rankmart.inputs.formats.headers import Header, Row, find_header
from rankmart.inputs.table import PLACE, Table, counted, refusal, trimmed

# A space stands for any run of spaces and tabs.
SEPARATORS = ("\t", ",", ";", "|", " ")
QUOTED = r'"([^"]|"")*"'
_BATCH_ROWS = 100_000


def split_line(line: str, separator: str) -> list[str]:
    """One line's cells, for a first look at a file."""
    if separator == " ":
        return [cell.strip('"') for cell in line.split()]
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_BYTES))
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def read_with_header(text: TextFile, vocabulary: Vocabulary) -> Table | None:
    """None if no row near the top names the columns that this kind needs."""
    head = [(place, line[:65_536]) for place, line in text.head(limits.HEADER_ROWS)]
    found: list[tuple[Header, str]] = []
    for separator in SEPARATORS:
        if separator == " " and vocabulary.kind in ("queries", "docs"):
            continue
        rows = [(place, split_line(line, separator)) for place, line in head]
        header = find_header(rows, vocabulary)
        if header and not (separator == " " and (found or header.names[0] == "#")):
            found.append((header, separator))
    if not found:
        return None
    header, separator = max(found, key=lambda h: (h[0].n_known, len(h[0].names), -h[0].place))
    header_is_quoted = '"' in dict(head)[header.place]
    cells = read_cells(
        text, separator, header.place, header.width, len(header.names), header_is_quoted
    )
    table = header.table(text.label, cells)
    table.is_delimited, table.semicolons = True, separator == ";"
    table.plain_ids = text.has_plain_cells(separator)
    return table


def read_cells(
    text: TextFile, separator: str, skip: int, width: int, padded_width: int, quoted: bool = False
) -> pl.DataFrame:
    """PLACE and `width` columns of text, from the lines after `skip`.

    Rows may have empty cells up to `padded_width`. With `quoted`, quotes are surely syntax.
    """
    lines = text.scan().filter(pl.col(PLACE) > skip, pl.col("line").str.contains(r"\S"))
    if separator == " ":
        return _split_on_spaces(text, lines, width)
    quotes_may_be_text = separator == "\t" and '"' in text.holds and not quoted
    if quotes_may_be_text:
        if _all_match(lines, f"^[^\t]*(\t[^\t]*){{{width - 1}}}$"):
            return _split_on_tabs(lines, width)
    elif (cells := _read_regular(text, lines, separator, skip, width)) is not None:
        return cells
    return _read_irregular(text, separator, skip, width, padded_width)


def _all_match(lines: pl.LazyFrame, pattern: str) -> bool:
    try:
        return bool(lines.select(pl.col("line").str.contains(pattern).all()).collect().item())
    except pl.exceptions.ComputeError:
        # The pattern for thousands of columns is too large to compile.
        return False


def _schema(width: int) -> pl.Schema:
    return pl.Schema({str(i): pl.String() for i in range(width)})


def _read_regular(
    text: TextFile, lines: pl.LazyFrame, separator: str, skip: int, width: int
) -> pl.DataFrame | None:
    """The fast path. polars pads short rows in silence, so each line's shape is checked first."""
    mark = re.escape(separator) if separator == "|" else separator
    cell = f'([^"{mark}]*|{QUOTED})'
    if not _all_match(lines, f"^{cell}({mark}{cell}){{{width - 1}}}$"):
        return None
    try:
        rows = pl.scan_csv(
            text.path,
            has_header=False,
            separator=separator,
            skip_lines=skip,
            schema=_schema(width),
            row_index_name=PLACE,
            row_index_offset=skip + 1,
            glob=False,
        )
        if text.has_plain_cells(separator):
            return rows.collect()
        return rows.with_columns(trimmed(pl.exclude(PLACE))).collect()
    except pl.exceptions.PolarsError:
        return None


def _read_irregular(
    text: TextFile, separator: str, skip: int, width: int, padded_width: int
) -> pl.DataFrame:
    schema = pl.Schema({PLACE: pl.UInt32(), **_schema(width)})
    rows = _records(text, separator, skip)
    first = list(islice(rows, 1))
    # Only the header or the first row can show that rows end in spare separators. Elsewhere an
    # extra cell, even an empty one, is the sign of a separator inside a value.
    widths = {width, padded_width, *(max(len(cells), width) for _, cells in first)}
    batches, batch = [], []
    for place, cells in chain(first, rows):
        if len(cells) not in widths or "".join(cells[width:]).strip():
            raise _wrong_width(text, place, len(cells), width)
        batch.append((place, *cells[:width]))
        if len(batch) == _BATCH_ROWS:
            batches.append(pl.DataFrame(batch, schema, orient="row"))
            batch = []
    batches.append(pl.DataFrame(batch, schema, orient="row"))
    return pl.concat(batches).with_columns(trimmed(pl.exclude(PLACE)))


def _records(text: TextFile, separator: str, skip: int) -> Iterator[Row]:
    lines = islice(text.lines(), skip, None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    place = skip + 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield place, cells
            place = skip + reader.line_num + 1
    except csv.Error as error:
        raise refusal(
            text.label,
            f"a quote is left open, or text follows a closing quote ({error}). "
            'Put the whole value in quotes and double those inside it, as in "27"" monitor".',
            place,
        ) from None


def _wrong_width(text: TextFile, place: int, found: int, expected: int) -> InputError:
    way_out = "Add the missing fields, or remove the line."
    if found > expected:
        way_out = "Put quotes around a value that holds the separator, or name the extra column."
    problem = f"has {counted(found, 'field')} where {expected} are expected. {way_out}"
    return refusal(text.label, problem, place)


def _spread(lines: pl.DataFrame, width: int) -> pl.DataFrame:
    cells = (pl.col("cells").list.get(i).alias(str(i)) for i in range(width))
    return lines.select(PLACE, *cells).with_columns(trimmed(pl.exclude(PLACE)))


def _split_on_spaces(text: TextFile, lines: pl.LazyFrame, width: int) -> pl.DataFrame:
    cells = pl.col("line").str.extract_all(f"{QUOTED}|[^ \t]+")
    rows = lines.select(PLACE, cells=cells).collect()
    for place, found in rows.filter(pl.col("cells").list.len() != width).head(1).iter_rows():
        raise _wrong_width(text, place, len(found), width)
    return _spread(rows, width).with_columns(unquoted(pl.exclude(PLACE)))


def _split_on_tabs(lines: pl.LazyFrame, width: int) -> pl.DataFrame:
    """Some tools quote TSV as CSV and others never do, so the quotes themselves must show which."""
    rows = _spread(lines.select(PLACE, cells=pl.col("line").str.split("\t")).collect(), width)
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
