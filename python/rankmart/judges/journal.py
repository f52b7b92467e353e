"""The ledger's file: one JSON line per call, written the moment that a reply arrives."""

import json
import os
import re
import threading
import weakref
from array import array
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray
from pydantic import ValidationError

from rankmart.errors import InputError, WarehouseError
from rankmart.judges.calls import Call

FORMAT_VERSION = 1
_LINE_START = b'{"format": '
_AS_WRITTEN = re.compile(rb'\{"format": 1, "call_id": "(\w+)", "cache_key": "(\w+)"')


class Journal:
    """Where each call lies in the file. A call is read only when it is asked for."""

    def __init__(self, path: Path) -> None:
        self._path = path
        # The lines that are not calls. A crash or a git merge can leave some.
        self.n_unreadable = 0
        places = array("q")
        try:
            with path.open("rb") as lines:
                self._index(lines, places)
        except FileNotFoundError:
            pass
        except OSError as error:
            raise InputError(f"The ledger {path} cannot be read: {error.strerror}.") from error
        ids, keys, offsets = np.frombuffer(places, np.int64).reshape(-1, 3).T
        self._ids, firsts = np.unique(ids, return_index=True)
        self._offsets = offsets[firsts]
        self._by_key = np.argsort(keys[firsts])
        self._keys = keys[firsts][self._by_key]

    def _index(self, lines: Iterable[bytes], places: "array[int]") -> None:
        offset, is_foreign = 0, False
        for line in lines:
            if (found := _AS_WRITTEN.match(line)) and line.endswith(b"}\n"):
                places.extend((hash(found[1]), hash(found[2]), offset))
            elif call := _read_line(line, self._path):
                places.extend((hash(call.call_id.encode()), hash(call.cache_key.encode()), offset))
            elif text := line.strip():
                self.n_unreadable += 1
                # A line that a crash cut short still starts as ours do.
                is_foreign |= not _LINE_START.startswith(text[: len(_LINE_START)])
            offset += len(line)
        if is_foreign and not places:
            raise InputError(
                f"{self._path} is not a rankmart ledger, so it is left as it is. Name another file."
            )

    def with_key(self, cache_key: str) -> list[Call]:
        key = hash(cache_key.encode())
        rows = self._by_key[self._keys.searchsorted(key) : self._keys.searchsorted(key, "right")]
        return [call for call in self._at(self._offsets[rows]) if call.cache_key == cache_key]

    def holds(self, call_ids: pl.Series) -> NDArray[np.bool_]:
        return np.isin(_hashes(call_ids), self._ids)

    def calls(self, but: "pl.Series | Journal") -> Iterator[Call]:
        """Yields the calls in the order of the file, except those that have these ids."""
        known = but._ids if isinstance(but, Journal) else _hashes(but)
        return self._at(np.sort(self._offsets[~np.isin(self._ids, known)]))

    def _at(self, offsets: NDArray[np.int64]) -> Iterator[Call]:
        if not len(offsets):
            return
        with self._path.open("rb") as file:
            for offset in offsets.tolist():
                file.seek(offset)
                if call := _read_line(file.readline(), self._path):
                    yield call


def _hashes(texts: pl.Series) -> NDArray[np.int64]:
    return np.fromiter(map(hash, texts.cast(pl.Binary)), np.int64, len(texts))


def _read_line(line: bytes, path: Path) -> Call | None:
    try:
        record = json.loads(line)
        if record["format"] > FORMAT_VERSION:
            raise InputError(f"The ledger {path} was written by a newer rankmart. Upgrade it.")
        return Call.model_validate(record)
    except (ValueError, KeyError, TypeError, RecursionError, ValidationError):
        return None


class JournalWriter:
    """Appends calls from any thread.

    A line reaches the operating system before `append` returns, so it survives a crash of this
    process. `sync` makes it survive a crash of the machine.
    """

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
