"""Every call ever made, kept twice: in the journal and in a table. Either restores the other."""

import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from itertools import count
from pathlib import Path

from rankmart.errors import WarehouseError
from rankmart.judges.caller import Respondent
from rankmart.judges.calls import SCHEMA, Call, to_frame
from rankmart.judges.journal import JournalWriter, read_journal
from rankmart.warehouse.connection import Connection, Table
from rankmart.warehouse.locks import exclusive
from rankmart.warehouse.migration import prepare_tables

TABLE = "rankmart_ledger"

Connect = Callable[[], AbstractContextManager[Connection]]


class Ledger:
    """What is known, read once. `writing` lets it grow."""

    def __init__(self, connect: Connect, table: Table, journal: Path) -> None:
        self._connect = connect
        self._table = table
        self._journal = journal
        self._writer: JournalWriter | None = None
        self._lock = threading.Lock()

        journalled, n_unreadable = read_journal(journal)
        if n_unreadable:
            print(f"Note: unreadable lines skipped in {journal}: {n_unreadable}.", file=sys.stderr)
        with connect() as connection:
            stored_ids = self._stored_ids(connection)
            self._unjournalled = self._stored_calls(connection, stored_ids - journalled.keys())
        self._unstored = [call for id_, call in journalled.items() if id_ not in stored_ids]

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

    def recall(self, respondent: Respondent) -> list[Call]:
        """Restores what its server rejected before, and returns the calls that it answered."""
        asked = ("ok", respondent.endpoint, respondent.model)
        own = [call for call in self.calls if (call.status, call.endpoint, call.model) == asked]
        listed = {call.adaptations for call in own if call.adaptations}
        respondent.adaptations = frozenset(name for names in listed for name in names.split(","))
        return own

    def open_journal(self) -> None:
        """Proves it writable, and gives it the calls that only the table has."""
        with self._lock:
            if self._writer is None:
                writer = JournalWriter(self._journal)
                writer.append(self._unjournalled)
                writer.sync()
                self._writer = writer

    def sync_journal(self) -> None:
        if self._writer is not None:
            self._writer.sync()

    def sync(self, will_call: bool) -> None:
        """Gives the journal and the table the same calls, and proves both writable."""
        if will_call or self._unjournalled:
            self.open_journal()
        with self._connect() as connection:
            prepare_tables(connection, [(TABLE, self._table)])
            connection.append(self._table, SCHEMA.to_frame())
        self.flush()

    @contextmanager
    def writing(self, will_call: bool) -> Iterator[None]:
        self.sync(will_call)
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
                with self._connect() as connection:
                    connection.append(self._table, to_frame(batch))
            finally:
                self.sync_journal()

    def _stored_ids(self, connection: Connection) -> set[str]:
        if not connection.exists(self._table):
            return set()
        rows = connection.rows(f"select call_id from {connection.render(self._table)}")
        return {call_id for (call_id,) in rows.values}

    def _stored_calls(self, connection: Connection, ids: set[str]) -> list[Call]:
        if not ids:
            return []
        rows = connection.rows(f"select * from {connection.render(self._table)}")
        names = [name.lower() for name in rows.columns]
        records = (dict(zip(names, row, strict=True)) for row in rows.values)
        return list({r["call_id"]: Call(**r) for r in records if r["call_id"] in ids}.values())


@contextmanager
def open_ledger(
    database: Connection | Connect,
    schema: str | None,
    path: str | None,
    stopping: threading.Event | None = None,
) -> Iterator[Ledger]:
    """Given a way to connect, it holds the database only while it reads or writes."""

    def connect() -> AbstractContextManager[Connection]:
        return nullcontext(database) if isinstance(database, Connection) else database()

    with connect() as connection:
        journal = Path(path).expanduser() if path else connection.default_journal()
        table = connection.table(TABLE, schema)
    with _turn_at(journal, stopping):
        yield Ledger(connect, table, journal)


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
