"""Explains what can go wrong with a database's file, and how to fix it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from rankmart.errors import WarehouseError
from rankmart.warehouse.duckdb_connection import journal_beside

# These errors are recognised by their words, since they reach us through dbt as text.
_NO_ROOM = re.compile("No space left on device|Disk quota exceeded|File too large|not enough space")
_NOT_ALLOWED = re.compile("Permission denied|Read-only file system|Access is denied")
_DAMAGED = re.compile(
    "Corrupt database file|not a valid DuckDB database|Could not read enough bytes"
    "|Failure while replaying WAL"
)


class FileFault(WarehouseError):
    """An error whose message already explains the cause and the fix."""


class Damage(FileFault):
    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(_about_damage(path, cause))
        self.path, self.cause = path, cause


@contextmanager
def explaining_faults(path: Path) -> Iterator[None]:
    try:
        yield
    except FileFault:
        raise
    except (WarehouseError, duckdb.Error, OSError) as error:
        if found := _DAMAGED.search(str(error)):
            raise Damage(path, str(error)[found.start() :].splitlines()[0].rstrip("!.")) from error
        if message := _explanation(path, error):
            raise FileFault(message) from error
        raise


def _explanation(path: Path, error: Exception) -> str | None:
    said = str(error)
    # An error about some other file, such as the journal, has its own advice.
    folder = str(path.parent)
    is_about_it = path.name in said or (isinstance(error, OSError) and error.filename == folder)
    if is_about_it and (found := _NO_ROOM.search(said)):
        return (
            f"The disk of {path} is full ({found[0]}). Nothing that was stored is lost. Free some"
            " space, and run the command again."
        )
    if is_about_it and (found := _NOT_ALLOWED.search(said)):
        return (
            f"{path} or its folder is read-only, or you have no permission to write there"
            f" ({found[0]}). Nothing was changed. Work in a folder that you can write to, or name"
            " a database there with --db."
        )
    return None


def _about_damage(path: Path, cause: str) -> str:
    journal = journal_beside(path)
    recovery = (
        f" The new database gets the paid judgments from {journal}. If you give it another name"
        f" with --db, add --ledger {journal}."
        if journal.is_file()
        else " With the same --ledger as before, it takes the paid judgments from that journal."
    )
    return (
        f"{path} is damaged or is not a database, and is left as it is ({cause}). Restore it from"
        f" a backup, or move it aside and run the command again to start a new one.{recovery}"
    )


def is_lock_conflict(message: str) -> bool:
    return "Could not set lock" in message or "Unique file handle conflict" in message


def locked(database: object) -> WarehouseError:
    return WarehouseError(
        f"{database} is locked by another program. If that is rankmart or dbt, try again when it"
        " has ended. Otherwise close that program. BI tools can read a copy from `rankmart"
        " export`."
    )
