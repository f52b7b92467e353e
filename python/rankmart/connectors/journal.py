"""The lists of a fetch as they arrive, kept on disk until the run is whole."""

import hashlib
import json
import os
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from rankmart.common.cache import cache_dir
from rankmart.connectors.paging import Answer
from rankmart.connectors.queries import Query
from rankmart.errors import InputError
from rankmart.warehouse.locks import exclusive

# Lists expire, because an index changes. Otherwise one query that always fails would keep all the
# other lists for ever.
_KEPT_SECONDS = 24 * 3600


class Journal:
    def __init__(self, file: IO[bytes], search: object) -> None:
        self._file = file
        self._search = _digest(search)
        # Where each list is in the file. Together they can be larger than memory.
        self._offsets: dict[Query, int] = {}
        self.fetched_at: dict[Query, float] = {}
        self.n_failures: Counter[Query] = Counter()
        self._read()

    def __contains__(self, query: Query) -> bool:
        return query in self._offsets

    def add(self, query: Query, answer: Answer | None) -> None:
        """Records a query's list. None records a failure."""
        entry = {"search": self._search, "at": time.time(), "query": query, "answer": answer}
        offset = self._file.seek(0, os.SEEK_END)
        # The break comes first, to end any line that a crash left open.
        self._file.write(b"\n" + json.dumps(entry).encode())
        self._file.flush()
        self._note(entry, offset + 1)

    def answer(self, query: Query) -> Answer:
        self._file.seek(self._offsets[query])
        return Answer(*json.loads(self._file.readline())["answer"])

    def clear(self) -> None:
        self._file.truncate(0)
        self._offsets, self.fetched_at, self.n_failures = {}, {}, Counter()

    def _read(self) -> None:
        offset = self._file.seek(0)
        for line in self._file:
            try:
                entry = json.loads(line)
            except ValueError:
                entry = None
            if entry and entry["search"] == self._search and not _is_stale(entry["at"]):
                self._note(entry, offset)
            offset += len(line)

    def _note(self, entry: dict[str, Any], offset: int) -> None:
        query = Query(*entry["query"])
        if entry["answer"] is None:
            self.n_failures[query] += 1
        else:
            self._offsets[query], self.fetched_at[query] = offset, entry["at"]


@contextmanager
def open_journal(destination: str, search: object) -> Iterator[Journal]:
    """Opens the journal of one destination. It shows only the lists that the same `search` gave."""
    folder = cache_dir() or Path(tempfile.gettempdir())
    path = folder / f"rankmart-fetch-{_digest(destination)}.jsonl"
    with exclusive(f"the fetch into {destination}", 0):
        try:
            if path.exists() and _is_stale(path.stat().st_mtime):
                path.unlink()
            # Only its owner may read it, as it holds documents that may have needed a key.
            path.touch(mode=0o600)
            with path.open("a+b") as file:
                yield Journal(file, search)
            if not path.stat().st_size:
                path.unlink()
        except OSError as error:
            raise InputError(
                f"The results cannot be kept in {path}: {error.strerror or error}. Free some"
                " space, or set XDG_CACHE_HOME to another folder."
            ) from error


def _is_stale(moment: float) -> bool:
    return time.time() - moment > _KEPT_SECONDS


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]
