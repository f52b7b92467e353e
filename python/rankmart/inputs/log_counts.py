"""Counts the files of a search log in DuckDB, with the macros that count a relation."""

import glob
import tempfile
from collections.abc import Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import duckdb
import polars as pl

from rankmart.common.frames import ArrowStream
from rankmart.common.macros import Macros
from rankmart.errors import InputError
from rankmart.inputs.dataset import LOGGED_RESULTS, LOGGED_SEARCHES, Kind, ReadOptions


class LogFile(NamedTuple):
    rows: Path | pl.DataFrame
    # Our column names, each with the file's own.
    roles: dict[str, str]
    kind: Kind


def count_log(
    files: Sequence[LogFile], options: ReadOptions, label: str
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Returns the counts of results and of searches."""
    with tempfile.TemporaryDirectory(prefix="rankmart-") as spill, duckdb.connect() as client:
        client.execute("set temp_directory = ?", [spill])
        client.execute("set memory_limit = '1GB'; set preserve_insertion_order = false")
        client.execute("set autoinstall_known_extensions = false; set TimeZone = 'UTC'")

        def run_query(sql: str) -> SimpleNamespace:
            found = client.sql(sql)
            return SimpleNamespace(column_names=found.columns, rows=found.fetchall())

        context = {"run_query": run_query, "flags": SimpleNamespace(WHICH="run", EMPTY=False)}
        macros = Macros(request={"flags": {}}, context=context)
        results, searches = [LOGGED_RESULTS.to_frame()], [LOGGED_SEARCHES.to_frame()]
        try:
            for number, file in enumerate(files):
                if isinstance(file.rows, Path):
                    # DuckDB would take some marks in a path for a pattern.
                    path = glob.escape(str(file.rows))
                    client.read_parquet(path, hive_partitioning=False).create_view(f"log_{number}")
                else:
                    client.register(f"log_{number}", ArrowStream(file.rows))
            for log, columns in macros.log_of_files(
                files, options.as_of, options.click_days, label
            ):
                query = macros.counted_results(log, columns, options.as_of, options.click_days)
                results.append(pl.DataFrame(client.sql(query)).cast(LOGGED_RESULTS))
                if macros.has_searches(columns):
                    query = macros.counted_searches(log, columns, options.as_of)
                    searches.append(pl.DataFrame(client.sql(query)).cast(LOGGED_SEARCHES))
        except (duckdb.Error, pl.exceptions.PolarsError) as error:
            raise InputError(f"{label}: cannot be counted ({error}). Write it again.") from error
    return pl.concat(results), pl.concat(searches)
