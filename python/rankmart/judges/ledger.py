"""Every call ever made, kept twice: in the journal and in a table. Either restores the other."""

import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path

from rankmart.errors import WarehouseError
from rankmart.judges.calls import SCHEMA, Call, to_frame
from rankmart.judges.journal import JournalWriter, read_journal
from rankmart.warehouse.connection import Connection, Table
from rankmart.warehouse.locks import exclusive

TABLE = "rankmart_ledger"


class Ledger:
    """What is known, read once. `writing` lets it grow."""

    def __init__(self, connection: Connection, table: Table, journal: Path) -> None:
        self._connection = connection
        self._table = table
        self._journal = journal
        self._writer: JournalWriter | None = None
        self._lock = threading.Lock()

        journalled, n_unreadable = read_journal(journal)
        if n_unreadable:
            print(f"Note: unreadable lines skipped in {journal}: {n_unreadable}.", file=sys.stderr)
        stored_ids = self._stored_ids()
        self._unstored = [call for id_, call in journalled.items() if id_ not in stored_ids]
        self._unjournalled = self._stored_calls(stored_ids - journalled.keys())

        # The oldest answer counts, so the order in which journals were merged does not.
        self.calls = sorted(
            [*journalled.values(), *self._unjournalled], key=lambda c: (c.called_at, c.call_id)
        )
        self._by_key: dict[str, list[Call]] = {}
        for call in self.calls:
            self._by_key.setdefault(call.cache_key, []).append(call)

    def attempts(self, cache_key: str | None) -> list[Call]:
        return self._by_key.get(cache_key or "", [])

    def answer(self, cache_key: str, clip_grades: bool) -> Call | None:
        usable = ("ok", "out_of_range") if clip_grades else ("ok",)
        return next((call for call in self.attempts(cache_key) if call.status in usable), None)

    @contextmanager
    def writing(self, will_call: bool) -> Iterator[None]:
        """Brings the journal and the table level. Both are proven writable before any call."""
        if will_call or self._unjournalled:
            self._writer = JournalWriter(self._journal)
            self._writer.append(self._unjournalled)
            self._writer.sync()
        self._connection.append(self._table, SCHEMA.to_frame())
        self.flush()
        try:
            yield
        finally:
            self.flush()

    def record(self, call: Call) -> None:
        """Safe from any thread."""
        assert self._writer is not None
        # Noted first, so that the table still gets the call if the journal's disk is full.
        with self._lock:
            self._unstored.append(call)
            self._by_key.setdefault(call.cache_key, []).append(call)
        self._writer.append([call])

    def flush(self) -> None:
        with self._lock:
            batch, self._unstored = self._unstored, []
        if batch:
            try:
                self._connection.append(self._table, to_frame(batch))
            finally:
                if self._writer is not None:
                    self._writer.sync()

    def _stored_ids(self) -> set[str]:
        if not self._connection.exists(self._table):
            return set()
        rows = self._connection.rows(f"select call_id from {self._connection.render(self._table)}")
        return {call_id for (call_id,) in rows.values}

    def _stored_calls(self, ids: set[str]) -> list[Call]:
        if not ids:
            return []
        rows = self._connection.rows(f"select * from {self._connection.render(self._table)}")
        names = [name.lower() for name in rows.columns]
        records = (dict(zip(names, row, strict=True)) for row in rows.values)
        return list({r["call_id"]: Call(**r) for r in records if r["call_id"] in ids}.values())


@contextmanager
def open_ledger(
    connection: Connection,
    schema: str | None,
    path: str | None,
    stopping: threading.Event | None = None,
) -> Iterator[Ledger]:
    journal = Path(path).expanduser() if path else connection.default_journal()
    with _turn_at(journal, stopping):
        yield Ledger(connection, connection.table(TABLE, schema), journal)


def merge_journals(sources: Sequence[Path], into: Path) -> tuple[int, int]:
    """Appends the calls that `into` lacks. Returns how many, and how many lines were unreadable."""
    with _turn_at(into, None):
        known, n_unreadable = read_journal(into)
        new: dict[str, Call] = {}
        for source in sources:
            calls, n_lines = read_journal(source)
            new |= {call_id: call for call_id, call in calls.items() if call_id not in known}
            n_unreadable += n_lines if source.resolve() != into.resolve() else 0
        writer = JournalWriter(into)
        writer.append(new.values())
        writer.sync()
    return len(new), n_unreadable


@contextmanager
def _turn_at(journal: Path, stopping: threading.Event | None) -> Iterator[None]:
    """Another build that shares the journal may be buying the very answers that this one needs."""
    with ExitStack() as stack:
        for n_tries in count():
            try:
                stack.enter_context(exclusive(str(journal.resolve()), 0.2))
                break
            except WarehouseError:
                if stopping and stopping.is_set():
                    raise
                if not n_tries:
                    print(f"Waiting for another command that is using {journal}.", file=sys.stderr)
        yield
