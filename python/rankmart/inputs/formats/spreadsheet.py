"""Excel workbooks."""

import re
import zipfile
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from rankmart.inputs import limits
from rankmart.inputs.columns import Vocabulary, name_key
from rankmart.inputs.formats.archives import DAMAGE
from rankmart.inputs.formats.headers import Header, Row, find_header
from rankmart.inputs.grades import is_our_sheet
from rankmart.inputs.table import PLACE, Table, listing, no_rows, refusal, trimmed

if TYPE_CHECKING:
    from fastexcel import ExcelReader

_SHEET_NAMES = {
    "runs": ("run", "runs", "results"),
    "qrels": ("qrels", "labels", "ratings", "gold", "judgments", "judgements"),
    "pairs": ("pairs",),
    "clicks": ("clicks", "log"),
    "judgments": ("judgments", "judgements", "votes"),
    "queries": ("queries", "topics"),
    "docs": ("docs", "documents", "products"),
}
_ERRORS = {"NA": "#N/A", "Ref": "#REF!", "Name": "#NAME?", "Div0": "#DIV/0!"}
# Excel keeps 15 digits of a number, and makes zeros of the rest.
_EXACT_BELOW = 1e15


def read_workbook(path: Path, label: str, vocabulary: Vocabulary) -> Table:
    import fastexcel

    try:
        pads_with_zeros = _inspect(path, label)
        # This reads from bytes, because a path would have to end in .xlsx.
        book = fastexcel.read_excel(path.read_bytes())
        sheet, header = _choose_sheet(book, label, vocabulary)
        cells = _cells(book, sheet).filter(pl.col(PLACE) > header.place)
    except (fastexcel.FastExcelError, *DAMAGE) as error:
        problem = f"is a damaged workbook ({str(error).splitlines()[0]}). Save it again, or as CSV."
        raise refusal(label, problem) from error
    table = header.table(label, cells, "row")
    if len(book.sheet_names) > 1 and not is_our_sheet(table):
        table.note(f"only the sheet {sheet!r} is read.")
    if pads_with_zeros:
        table.note(
            "shows some numbers with leading zeros that are not stored. If those are ids, they are "
            "read without the zeros: store them as text, or save the sheet as CSV."
        )
    return table


def _inspect(path: Path, label: str) -> bool:
    """Refuses a sheet too large to load. Tells whether some number format adds leading zeros."""
    with zipfile.ZipFile(path) as archive:
        names = archive.namelist()
        for name in names:
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                with archive.open(name) as sheet:
                    _check_extent(sheet.read(4096), label)
        styles = archive.read("xl/styles.xml") if "xl/styles.xml" in names else b""
    return re.search(rb'formatCode="00+"', styles) is not None


def _check_extent(start: bytes, label: str) -> None:
    # The reader makes room for the whole rectangle, however few of its cells are filled.
    if corner := re.search(rb'dimension ref="\w+:([A-Z]{1,3})([0-9]{1,9})"', start):
        width = sum((letter - 64) * 26**i for i, letter in enumerate(reversed(corner[1])))
        if width * int(corner[2]) > limits.SHEET_CELLS:
            raise refusal(
                label,
                f"a sheet reaches cell {(corner[1] + corner[2]).decode()}, past the limit of "
                f"{limits.SHEET_CELLS:,} cells. Delete unused rows and columns, or save as CSV.",
            )


def _choose_sheet(book: "ExcelReader", label: str, vocabulary: Vocabulary) -> tuple[str, Header]:
    heads: dict[str, list[Row]] = {}
    for name in book.sheet_names:
        sheet = book.load_sheet(
            name, header_row=None, skip_rows=0, n_rows=limits.HEADER_ROWS, dtypes="string"
        )
        if sheet.visible == "visible" and sheet.width:
            rows = sheet.to_polars().fill_null("").iter_rows()
            heads[name] = [(place, list(cells)) for place, cells in enumerate(rows, 1)]
    if not heads:
        raise no_rows(label)
    headers = {name: found for name in heads if (found := find_header(heads[name], vocabulary))}
    if not headers:
        rows_seen = (cells for head in heads.values() for _, cells in head)
        names = max(rows_seen, key=lambda c: (len(vocabulary.candidates(c)), sum(map(bool, c))))
        raise refusal(label, vocabulary.unclear_header_text(names))
    usual_names = _SHEET_NAMES[vocabulary.kind]
    chosen = [name for name in headers if name_key(name) in usual_names] or list(headers)
    if len(chosen) > 1:
        raise refusal(
            label,
            f"the sheets {listing(chosen)} could each hold the {vocabulary.kind}. "
            f"Name one of them {usual_names[0]!r}, or save it as a file of its own.",
        )
    return chosen[0], headers[chosen[0]]


def _cells(book: "ExcelReader", name: str) -> pl.DataFrame:
    """PLACE and every cell as text, with numbers at full precision and errors as Excel has them."""
    sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
    batch, failures = sheet.to_arrow_with_errors()
    columns = pl.DataFrame(batch).get_columns()
    # As text, numbers come rounded to nine decimals. As floats, "007" comes as 7. But only cells
    # that hold a true number can also be read as booleans, which tells the two apart.
    floats = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="float").to_polars()
    flags = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="boolean").to_polars()
    for index, text in enumerate(columns):
        is_number = flags.to_series(index).is_not_null() & ~text.is_in(["true", "false"])
        numbers = _number_text(floats.to_series(index))
        columns[index] = numbers.zip_with(is_number.fill_null(False), text).alias(str(index))
    broken: dict[tuple[int, str], list[int]] = {}
    for failure in failures.errors if failures else []:
        if cause := re.search(r"got 'Error\((\w+)\)", failure.detail):
            row, index = failure.offset_position
            broken.setdefault((index, _ERRORS.get(cause[1], "#VALUE!")), []).append(row)
    for (index, error), rows in broken.items():
        columns[index].scatter(rows, error)
    return pl.DataFrame(columns).select(trimmed(pl.all())).with_row_index(PLACE, 1)


def _number_text(numbers: pl.Series) -> pl.Series:
    text = numbers.cast(pl.String).str.strip_suffix(".0")
    # In this form it is still the same score, and is refused as an id.
    rounded = (numbers.abs() >= _EXACT_BELOW).arg_true()
    if len(rounded):
        text.scatter(rounded, [f"{number:.16E}" for number in numbers.gather(rounded)])
    return text
