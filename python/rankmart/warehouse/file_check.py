"""Reads a database through before writing to it, unless it is just as rankmart left it.

DuckDB checks only the blocks that a query reads. A copy that was cut short or overwritten in part
would otherwise be written to for weeks, until someone asked for its history.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from rankmart.common.cache import cache_file
from rankmart.errors import WarehouseError
from rankmart.warehouse.connection import Table
from rankmart.warehouse.duckdb_connection import DuckDBConnection
from rankmart.warehouse.duckdb_file import CATALOG, open_file
from rankmart.warehouse.file_faults import FileFault

# DuckDB would keep all that it reads.
_FOR_READING = {"memory_limit": "400MB"}


@contextmanager
def open_checked(path: Path) -> Iterator[DuckDBConnection]:
    note = cache_file("databases", str(path.resolve()))
    state = _state(path)
    if state and state != _noted(note):
        try:
            _read_through(path, _FOR_READING)
        except WarehouseError as error:
            if "Out of Memory" not in str(error):
                raise
            # A few thousand very long texts are read as one piece.
            _read_through(path, {})
    is_sound = False
    try:
        with open_file(path, False) as connection:
            is_sound = True
            yield connection
    except FileFault:
        is_sound = False
        raise
    finally:
        if note:
            with suppress(OSError):
                note.write_text(_state(path) if is_sound else "")


def _read_through(path: Path, settings: Mapping[str, str]) -> None:
    with open_file(path, read_only=True, settings=settings) as connection:
        tables = connection.rows(
            "select database_name, schema_name, table_name from duckdb_tables()"
            f" where database_name = '{CATALOG}'"
        )
        for name in (connection.render(Table(*table)) for table in tables.values):
            connection.rows(f"select max(hash(*columns(*))) from {name}")


def _state(path: Path) -> str:
    try:
        found = path.stat()
    except OSError:
        return ""
    return f"{found.st_ino} {found.st_size} {found.st_mtime_ns} {found.st_ctime_ns}"


def _noted(note: Path | None) -> str:
    with suppress(OSError, UnicodeError):
        return note.read_text() if note else ""
    return ""
