"""Copies result tables out of the warehouse."""

import mmap
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from rankmart.common.files import (
    UNFIT_FOR_TREC,
    refuse_to_replace,
    replacing,
    write_spreadsheet_csv,
)
from rankmart.errors import InputError, SettingsError
from rankmart.operations.history_transfer import standalone
from rankmart.warehouse.connection import Connection
from rankmart.warehouse.duckdb_file import open_file
from rankmart.warehouse.engine.graph import MODELS
from rankmart.warehouse.format_version import EXPORT_MARK, FORMAT_VERSION
from rankmart.warehouse.location import find_target
from rankmart.warehouse.results import Results
from rankmart.warehouse.store import Store

_FORMAT_OF_ENDING = {
    ".duckdb": "duckdb",
    ".db": "duckdb",
    ".csv": "csv",
    ".qrels": "qrels",
    ".txt": "qrels",
}


class Exported(NamedTuple):
    paths: list[Path]
    warnings: list[str]
    is_complete: bool


def export_results(
    location: Mapping[str, Any],
    output: Path,
    form: str | None,
    tables: Sequence[str],
    judge: str | None,
) -> Exported:
    form = form or _FORMAT_OF_ENDING.get(output.suffix.lower(), "parquet")
    if form not in ("parquet", *_FORMAT_OF_ENDING.values()):
        raise SettingsError(f"The format {form} is not one of parquet, csv, qrels and duckdb.")
    with find_target(**location).connect(read_only=True) as connection:
        paths = export_tables(connection, output, form, tables, judge)
        n_ungraded = count_ungraded(connection, judge) if judge else 0
        warnings = label_warnings(connection)
    if n_ungraded:
        warnings.append(f"{output} lacks the pairs that {judge} did not grade: {n_ungraded:,}.")
    return Exported(paths, warnings, not n_ungraded)


def export_tables(
    connection: Connection, output: Path, form: str, names: Sequence[str], judge: str | None
) -> list[Path]:
    results = Results(connection)
    tables, inputs = _chosen_tables(names, results), Store(connection).source_files()
    refuse_to_replace(output, inputs)
    if judge and form != "qrels":
        raise SettingsError("--judge picks whose grades go into qrels. Add --format qrels.")

    def read(table: str) -> pl.DataFrame:
        is_kept = MODELS[table].is_appended and connection.exists(connection.table(table))
        rows = standalone(connection, table) if is_kept else f"select * from {results.ref(table)}"
        frame = connection.frame(rows)
        return frame.sort(pl.all())

    if form == "qrels":
        if judge is None:
            grades = read("rankmart__labels")
        else:
            results.require("rankmart__votes", "--judge")
            grades = read("rankmart__panel" if judge == "panel" else "rankmart__votes")
            if judge != "panel":
                grades = _votes_of(judge, grades)
        _write_qrels(grades.drop_nulls("grade"), output)
        return [output]
    if form == "duckdb":
        _refuse_other_file(output)
        with (
            replacing(output, may_be_database=True) as file,
            open_file(file, read_only=False, is_portable=True) as copy,
        ):
            copy.append(copy.table(EXPORT_MARK), pl.DataFrame({"format_version": [FORMAT_VERSION]}))
            for table in tables:
                copy.append(copy.table(table), read(table))
            # On a full disk, closing would leave the rows in the draft's log without a word.
            copy.execute("checkpoint")
            # What a BI tool wrote to the old copy must not be replayed into the new one.
            Path(f"{output}.wal").unlink(missing_ok=True)
        return [output]

    is_one_file = len(tables) == 1 and output.suffix.lower() == f".{form}"
    if output.suffix.lower() == f".{form}" and not is_one_file:
        raise SettingsError(f"{output} can hold one table. Add --table NAME, or name a folder.")
    paths = [output if is_one_file else output / f"{table}.{form}" for table in tables]
    for path in paths:
        refuse_to_replace(path, inputs)
    for table, path in zip(tables, paths, strict=True):
        with replacing(path) as file:
            if form == "csv":
                write_spreadsheet_csv(read(table), file)
            else:
                read(table).write_parquet(file)
    return paths


def label_warnings(connection: Connection) -> list[str]:
    """Returns the warnings that apply to the exported labels."""
    found = connection.rows(
        f"select message from {connection.ref('rankmart__cautions')}"
        " where code in ('mock_judge', 'unvalidated_judge', 'chance_judge') order by message"
    )
    return [message for (message,) in found.values]


def count_ungraded(connection: Connection, judge: str) -> int:
    """The pairs that a judge's qrels lack, although it was asked about them."""
    grades = connection.ref("rankmart__panel" if judge == "panel" else "rankmart__votes")
    own = "" if judge == "panel" else f" and judge_name = {connection.literal(judge)}"
    ((count,),) = connection.rows(f"select count(*) from {grades} where grade is null{own}").values
    return int(count)


def _chosen_tables(names: Sequence[str], results: Results) -> list[str]:
    known = [name for name, model in MODELS.items() if model.is_public]
    tables = ["rankmart__" + name.lower().removeprefix("rankmart__") for name in names]
    for table in tables:
        if table not in known:
            raise SettingsError(f"There is no result table {table}. They are: {', '.join(known)}.")
        results.require(table, table)
    return list(dict.fromkeys(tables)) or list(filter(results.has, known))


def _votes_of(judge: str, votes: pl.DataFrame) -> pl.DataFrame:
    if judge not in (names := votes["judge_name"].unique().sort().to_list()):
        raise SettingsError(f"There is no judge {judge}. They are: {', '.join([*names, 'panel'])}.")
    return votes.filter(judge_name=judge)


def _write_qrels(labels: pl.DataFrame, output: Path) -> None:
    unfit = labels.filter(
        pl.col("query_id").str.contains(UNFIT_FOR_TREC["query"])
        | pl.col("doc_id").str.contains(UNFIT_FOR_TREC["document"])
    )
    if unfit.height:
        query, doc = unfit["query_id"][0], unfit["doc_id"][0]
        raise InputError(
            f"TREC qrels cannot hold ids with white space or a leading #, as in query {query!r},"
            f" document {doc!r}. Use --format csv or parquet with --table labels."
        )
    with replacing(output) as file:
        grade = pl.col("exact_grade" if "exact_grade" in labels else "grade").cast(pl.String)
        lines = labels.select("query_id", pl.lit(0), "doc_id", grade.str.strip_suffix(".0"))
        lines.write_csv(file, include_header=False, separator=" ", quote_style="never")


def _refuse_other_file(output: Path) -> None:
    """Refuses to replace a file that is not an export.

    It reads bytes, as a BI tool may hold a lock.
    """
    if not output.is_file() or not output.stat().st_size:
        return
    with output.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        if content.find(EXPORT_MARK.encode()) < 0 or content.find(b"rankmart_store__") >= 0:
            raise SettingsError(
                f"{output} is not a copy from `rankmart export`, so it is not replaced."
                " Name another file."
            )
