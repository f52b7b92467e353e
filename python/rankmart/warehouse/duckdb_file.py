"""Opens a DuckDB file, and waits a little for one that is in use."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import duckdb

from rankmart.errors import WarehouseError
from rankmart.warehouse.duckdb_connection import DuckDBConnection, text_literal
from rankmart.warehouse.file_faults import FileFault, explaining_faults, is_lock_conflict, locked

# The file is attached under one name, however it is called.
CATALOG = "rankmart"
LOCK_WAIT_SECONDS = 5.0

T = TypeVar("T")


@contextmanager
def open_file(
    path: Path, read_only: bool, settings: Mapping[str, str] = {}, is_portable: bool = False
) -> Iterator[DuckDBConnection]:
    """A new file that is portable opens in every DuckDB from 1.0, as BI tools' drivers need."""
    if read_only and not path.exists():
        raise no_database(path)
    with closing(duckdb.connect(config={**client_settings(path), **settings})) as client:
        _attach(client, path, read_only, is_portable)
        client.execute(f"use {CATALOG}")
        if read_only:
            # A read-only database alone would still let COPY write files.
            client.execute("set enable_external_access = false; set lock_configuration = true")
        with explaining_faults(path):
            yield DuckDBConnection(client, CATALOG, "main")


def no_database(path: Path) -> WarehouseError:
    is_in_project = Path("dbt_packages", "rankmart").is_dir()
    return WarehouseError(
        f"There is no database at {path}. Run `rankmart evaluate` or `rankmart demo` first,"
        " or name another with --db."
        + " To work in this dbt project, add `--project-dir .`"
        * is_in_project
    )


def client_settings(path: Path) -> dict[str, Any]:
    return {"temp_directory": f"{path}.tmp", "autoinstall_known_extensions": False}


def once_unlocked(database: object, attempt: Callable[[], T]) -> T:
    deadline = time.monotonic() + LOCK_WAIT_SECONDS
    while True:
        try:
            return attempt()
        except Exception as error:
            if not is_lock_conflict(str(error)):
                raise
            if time.monotonic() > deadline:
                raise locked(database) from error
        time.sleep(0.1)


def _attach(
    client: duckdb.DuckDBPyConnection, path: Path, read_only: bool, is_portable: bool
) -> None:
    options = "type duckdb" + ", read_only" * read_only + ", storage_version 'v1.0.0'" * is_portable
    attach = f"attach {text_literal(str(path))} as {CATALOG} ({options})"
    is_new = False
    try:
        with explaining_faults(path):
            if is_new := not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
            once_unlocked(path, lambda: client.execute(attach))
    except FileFault:
        if is_new:
            # Half a header would be taken for damage once there is room again.
            with suppress(OSError):
                path.unlink()
        raise
    except (duckdb.Error, OSError) as error:
        raise WarehouseError(
            f"{path} cannot be opened, and is left as it is: {error}\n"
            "Name another database with --db."
        ) from error
