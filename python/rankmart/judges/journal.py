"""The ledger's file: one JSON line per call, written the moment that a reply arrives."""

import json
import os
import threading
import weakref
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path

from pydantic import ValidationError

from rankmart.errors import InputError, WarehouseError
from rankmart.judges.calls import Call

FORMAT_VERSION = 1
_LINE_START = b'{"format": '


def read_journal(path: Path) -> tuple[dict[str, Call], int]:
    """The calls by id, and the number of other lines: a crash or a git merge can leave some."""
    calls: dict[str, Call] = {}
    n_unreadable = 0
    is_foreign = False
    try:
        with path.open("rb") as lines:
            for line in filter(None, map(bytes.strip, lines)):
                if call := _read_line(line, path):
                    calls[call.call_id] = call
                else:
                    n_unreadable += 1
                    # A line that a crash cut short still starts as ours do.
                    is_foreign |= not _LINE_START.startswith(line[: len(_LINE_START)])
    except FileNotFoundError:
        pass
    except OSError as error:
        raise InputError(f"The ledger {path} cannot be read: {error.strerror}.") from error
    if is_foreign and not calls:
        raise InputError(f"{path} is not a rankmart ledger, and is left as it is. Name another.")
    return calls, n_unreadable


def _read_line(line: bytes, path: Path) -> Call | None:
    try:
        record = json.loads(line)
        if record["format"] > FORMAT_VERSION:
            raise InputError(f"The ledger {path} was written by a newer rankmart. Upgrade it.")
        return Call.model_validate(record)
    except (ValueError, KeyError, TypeError, RecursionError, ValidationError):
        return None


class JournalWriter:
    """Appends from any thread. A line is with the system before `append` returns, so it outlives
    this process; `sync` makes it outlive the machine."""

    def __init__(self, path: Path) -> None:
        self._path = path
        # Workers would queue at a lock. Only Windows needs one to keep appends apart.
        self._lock = threading.Lock() if os.name == "nt" else nullcontext()
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._file = path.open("a+b", buffering=0)
            # Open for as long as a worker can reach it, so that a late reply is still kept.
            weakref.finalize(self, self._file.close)
            self._end_torn_line()
        except OSError as error:
            raise self._unwritable(error) from error

    def append(self, calls: Iterable[Call]) -> None:
        records = (
            {"format": FORMAT_VERSION} | c.model_dump(mode="json", exclude_none=True) for c in calls
        )
        rest = "".join(json.dumps(r, ensure_ascii=False) + "\n" for r in records).encode()
        try:
            with self._lock:
                while rest:
                    rest = rest[self._file.write(rest) :]
        except OSError as error:
            raise self._unwritable(error) from error

    def sync(self) -> None:
        try:
            os.fsync(self._file.fileno())
        except OSError as error:
            raise self._unwritable(error) from error

    def _end_torn_line(self) -> None:
        if self._file.seek(0, os.SEEK_END):
            self._file.seek(-1, os.SEEK_END)
            if self._file.read(1) != b"\n":
                self._file.write(b"\n")

    def _unwritable(self, error: OSError) -> WarehouseError:
        return WarehouseError(
            f"The ledger {self._path} cannot be written ({error.strerror}), so no further call is"
            " made. Free some space, or name another file with --ledger."
        )
