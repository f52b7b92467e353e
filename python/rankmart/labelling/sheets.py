"""Sheets for people to grade, as CSV and for Excel."""

import io
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from rankmart.common.files import write_spreadsheet_csv
from rankmart.common.formatting import FORMULA_START
from rankmart.errors import InputError
from rankmart.labelling.guidelines import as_lines
from rankmart.labelling.scale import CANNOT_TELL, Scale
from rankmart.labelling.tasks import Task

# What a spreadsheet rewrites when it opens a CSV: leading zeros, long numbers, 1e5, dates.
_ALTERED_ID = r"^(0\d+|\d{12,}|[\d.]+[eE]\d+|\d+\.\d*0|\d{1,4}[-/]\d{1,2}([-/]\d+)?)$"
# Excel refuses a longer hint on a cell.
_HINT_CHARS = 255


def _sheet(tasks: Sequence[Task], scale: Scale) -> pl.DataFrame:
    """Returns the sheet. The reader ignores its text columns, so a sheet changes no prompt."""
    columns = ["query_id", "doc_id", "searched_for", "result"]
    rows = [(task.query_id, task.doc_id, task.query_text, task.result) for task in tasks]
    blank = pl.lit(None, pl.String)
    sheet = pl.DataFrame(rows, dict.fromkeys(columns, pl.String), orient="row").with_columns(
        grade=pl.lit(None, pl.Int32), rater=blank, note=blank
    )
    draws = pl.Series([task.draw for task in tasks], dtype=pl.String)
    if draws.count():
        sheet = sheet.with_columns(draw=draws)
    return sheet.with_columns(scale=pl.lit(scale.grade_map)) if scale.grade_map else sheet


def write_csv(tasks: Sequence[Task], scale: Scale, guidelines: str, file: Path) -> list[str]:
    """Writes the sheet, and returns notes for the user."""
    sheet = _sheet(tasks, scale)
    ids = pl.concat([sheet["query_id"], sheet["doc_id"]])
    if (unfit := ids.filter(ids.str.contains(FORMULA_START))).len():
        raise InputError(
            f"A spreadsheet would run the id {unfit[0]!r} as a formula. Name an .xlsx file."
        )
    write_spreadsheet_csv(sheet, file)
    notes = []
    if guidelines:
        notes.append("A CSV file has no place for guidelines. Name an .xlsx or .html file.")
    if (altered := ids.filter(ids.str.contains(_ALTERED_ID))).len():
        notes.append(f"Excel would alter ids such as {altered[0]}. For Excel, name an .xlsx file.")
    return notes


def write_workbook(tasks: Sequence[Task], scale: Scale, guidelines: str, file: Path) -> list[str]:
    import xlsxwriter

    sheet, choices = _sheet(tasks, scale), [*reversed(scale.choices), CANNOT_TELL]
    as_text = {"strings_to_formulas": False, "strings_to_urls": False}
    # In memory, since xlsxwriter would hide a full disk behind errors of its own.
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, as_text | {"in_memory": True}) as book:
        labels, guide = book.add_worksheet("labels"), book.add_worksheet("how to grade")
        sheet.write_excel(
            book,
            labels,
            column_widths={"searched_for": 260, "result": 720, "rater": 120, "note": 260},
            column_formats={"result": {"text_wrap": True}},
            freeze_panes=(1, 0),
        )
        column = sheet.columns.index("grade")
        drop_down = {
            "validate": "list",
            "source": [choice.label for choice in choices],
            "input_message": "\n".join(choice.title for choice in choices)[:_HINT_CHARS],
        }
        labels.data_validation(1, column, sheet.height, column, drop_down)
        guide.set_column(0, 0, 110, book.add_format({"text_wrap": True}))
        meanings = (": ".join(filter(None, [each.title, each.meaning])) for each in choices)
        guide.write_column(0, 0, [*meanings, "", *as_lines(guidelines)])
    file.write_bytes(content.getvalue())
    return []
