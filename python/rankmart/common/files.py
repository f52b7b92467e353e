"""Writes the files that users ask for, and reads their texts."""

import re
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import polars as pl

from rankmart.common.formatting import FORMULA_START
from rankmart.errors import InputError

# What an id in a TREC file cannot hold.
UNFIT_FOR_TREC = {"query": r"\s|^#", "document": r"\s"}
_LEDGER_START = re.compile(rb'\{"format": \d+, "call_id"')


def _first_bytes(path: Path) -> bytes:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(64)
    return b""


def is_database(path: Path) -> bool:
    return _first_bytes(path)[8:12] == b"DUCK"


def refuse_to_replace(output: Path, inputs: Iterable[str]) -> None:
    """Refuses an output that is one of these input files, under any spelling of its path."""
    for name in inputs:
        with suppress(OSError, ValueError):
            if output.samefile(Path(name).expanduser()):
                raise InputError(
                    f"{output} is an input of the evaluation, so it is not replaced. Name another"
                    " file."
                )


@contextmanager
def replacing(path: Path, may_be_database: bool = False) -> Iterator[Path]:
    """Yields a path to write to, which then takes the place of `path` whole or not at all.

    It never replaces a ledger. It replaces a database only if the caller has checked which it is.
    """
    if _LEDGER_START.match(_first_bytes(path)):
        raise InputError(
            f"{path} is a ledger of paid calls, so it is not replaced. Name another file."
        )
    if is_database(path) and not may_be_database:
        raise InputError(f"{path} is a database, so it is not replaced. Name another file.")
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        draft.replace(path)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror or error}.") from error
    except pl.exceptions.ComputeError as error:
        # This is how polars reports a write of Parquet that failed.
        cause = str(error).partition("IO error: ")[2]
        if not cause:
            raise
        raise InputError(f"{path} cannot be written: {cause}.") from error
    finally:
        # DuckDB keeps a log beside a file that it could not finish.
        for leftover in (draft, Path(f"{draft}.wal")):
            with suppress(OSError):
                leftover.unlink()


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror or error}.") from error
    except UnicodeError as error:
        raise InputError(f"{path} is not text in UTF-8. Save it as UTF-8.") from error


def without_formulas(frame: pl.DataFrame) -> pl.DataFrame:
    """Puts an apostrophe before each text that a spreadsheet would run as a formula."""
    return frame.with_columns(pl.col(pl.String).str.replace(FORMULA_START, "'$1"))


def write_spreadsheet_csv(frame: pl.DataFrame, file: Path) -> None:
    """Writes CSV with a BOM, which tells Excel that the file is UTF-8."""
    without_formulas(frame).write_csv(file, include_bom=True)
