"""Sheets for people to grade. They show no system, rank or judge's grade, which would sway them."""

import io
import json
from pathlib import Path

import polars as pl

from rankmart.common.files import replacing, write_spreadsheet_csv
from rankmart.common.formatting import FORMULA_START
from rankmart.common.macros import Macros
from rankmart.errors import InputError, SettingsError
from rankmart.warehouse.connection import Connection
from rankmart.warehouse.results import Results

# What a spreadsheet rewrites when it opens a CSV: leading zeros, long numbers, 1e5, dates.
_ALTERED_ID = r"^(0\d+|\d{12,}|[\d.]+[eE]\d+|\d+\.\d*0|\d{1,4}[-/]\d{1,2}([-/]\d+)?)$"


def audit_sheet(connection: Connection, size: int, seed: int | None) -> pl.DataFrame:
    """Every pooled pair of a random sample of the scored queries. A larger size adds to it."""
    results = Results(connection)
    results.require("rankmart__audit_queries", "`rankmart audit`")
    seed = results.settings["settings"]["seed"] if seed is None else seed
    queries = connection.ref("rankmart__queries")
    ((n_queries,),) = connection.rows(f"select count(*) from {queries}").values
    if size > n_queries:
        raise SettingsError(f"--size {size} is more than the {n_queries} scored queries.")
    draw = Macros(adapter_type=connection.adapter_type).audit_draw
    of_query, of_result = draw(seed, "query_id"), draw(seed, "query_id || ':' || doc_id")
    drawn = f"select query_id from {queries} order by {of_query} limit {size}"
    pairs = connection.frame(
        "select * from (select distinct query_id, doc_id"
        f" from {connection.ref('rankmart__results')} where query_id in ({drawn})) as pairs"
        f" order by {of_query}, {of_result}"
    )
    return _with_texts(connection, pairs)


def queue_sheet(connection: Connection, size: int) -> pl.DataFrame:
    Results(connection).require("rankmart__labelling_queue", "`rankmart queue`")
    pairs = connection.frame(
        f"select query_id, doc_id from {connection.ref('rankmart__labelling_queue')}"
        f" where priority <= {size} order by priority"
    )
    return _with_texts(connection, pairs)


def write_sheet(sheet: pl.DataFrame, output: Path) -> list[str]:
    """Returns what the user should know of it."""
    ending = output.suffix.lower()
    if ending not in (".csv", ".xlsx"):
        raise SettingsError(f"--output {output} must end in .csv or .xlsx.")
    if output.exists():
        raise InputError(f"{output} exists, and may hold someone's grades. Name another file.")
    ids = pl.concat([sheet["query_id"], sheet["doc_id"]])
    if ending == ".csv" and (unfit := ids.filter(ids.str.contains(FORMULA_START))).len():
        raise InputError(f"A spreadsheet would run the id {unfit[0]!r}. Name an .xlsx file.")

    with replacing(output) as file:
        if ending == ".csv":
            write_spreadsheet_csv(sheet, file)
        else:
            _write_workbook(sheet, file)
    notes = []
    if ending == ".csv" and (altered := ids.filter(ids.str.contains(_ALTERED_ID))).len():
        notes.append(f"Excel would alter ids such as {altered[0]}. For Excel, name an .xlsx file.")
    if n_blank := sheet.filter(pl.col("searched_for").is_null() | (pl.col("result") == "")).height:
        notes.append(f"{n_blank:,} rows lack a text. Evaluate with --queries and --docs first.")
    return notes


def _write_workbook(sheet: pl.DataFrame, file: Path) -> None:
    import xlsxwriter

    as_text = {"strings_to_formulas": False, "strings_to_urls": False}
    # In memory, since xlsxwriter would hide a full disk behind errors of its own.
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, as_text | {"in_memory": True}) as book:
        sheet.write_excel(
            book,
            "labels",
            column_widths={"searched_for": 260, "result": 720},
            column_formats={"result": {"text_wrap": True}},
            freeze_panes=(1, 0),
        )
    file.write_bytes(content.getvalue())


def _with_texts(connection: Connection, pairs: pl.DataFrame) -> pl.DataFrame:
    """The text columns have names that the reader passes over, so a sheet changes no prompt."""
    queries = connection.frame(
        f"select query_id, query_text from {connection.ref('rankmart__queries')}"
    )
    docs = connection.frame(f"select * from {connection.ref('rankmart__docs')}")
    rows = pairs.join(queries, on="query_id", how="left", maintain_order="left")
    rows = rows.join(docs, on="doc_id", how="left", maintain_order="left")
    results = [
        "\n".join(filter(None, [title, text, *_field_lines(fields)]))
        for title, text, fields in rows["title", "text", "fields"].rows()
    ]
    return rows.select(
        "query_id",
        "doc_id",
        searched_for="query_text",
        result=pl.Series(results, dtype=pl.String),
        grade=pl.lit(None, pl.Int32),
    )


def _field_lines(fields: str | None) -> list[str]:
    given = json.loads(fields or "{}", strict=False)
    return [f"{name}: {value}" for name, value in given.items() if value]
