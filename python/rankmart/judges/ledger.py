"""Every call ever made, kept twice: in the journal and in a table. Either restores the other."""

import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from itertools import count, islice
from pathlib import Path

import polars as pl

from rankmart.errors import WarehouseError
from rankmart.judges.caller import Respondent
from rankmart.judges.calls import SCHEMA, Call, to_frame
from rankmart.judges.journal import Journal, JournalWriter
from rankmart.warehouse.connection import Connection, Table
from rankmart.warehouse.engine.context import macros_on
from rankmart.warehouse.locks import exclusive
from rankmart.warehouse.migration import prepare_tables

TABLE = "rankmart_ledger"
_SERVED = ["endpoint", "model", "purpose", "adaptations", "model_version"]
_SUMMARY = pl.Schema(
    {name: SCHEMA[name] for name in [*_SERVED, "called_at", "output_tokens"]}
    | {"n_calls": pl.Int64()}
)
_CALLS_AT_ONCE = 10_000
_LISTED_IDS = 1_000

Connect = Callable[[], AbstractContextManager[Connection]]


class Ledger:
    """Only the calls that are asked for are read. `sync` lets it grow."""

    def __init__(self, connect: Connect, table: Table, journal: Path) -> None:
        self._connect = connect
        self._table = table
        self._path = journal
        self._writer: JournalWriter | None = None
        self._lock = threading.Lock()
        self._journal = Journal(journal)
        if n_lines := self._journal.n_unreadable:
            print(f"Note: unreadable lines skipped in {journal}: {n_lines}.", file=sys.stderr)
        with connect() as connection:
            self._stored_ids = self._read(connection, "call_id")["call_id"]
            self._unjournalled = self._stored_calls(connection)
        self._is_restored = False
        self._served: pl.DataFrame | None = None
        self._unstored: list[Call] = []
        self._by_key: dict[str, list[Call]] = {}
        self._unjournalled_by_key: dict[str, list[Call]] = {}
        for call in self._unjournalled:
            self._unjournalled_by_key.setdefault(call.cache_key, []).append(call)

    def attempts(self, cache_key: str) -> list[Call]:
        if cache_key not in self._by_key:
            calls = self._journal.with_key(cache_key) + self._unjournalled_by_key.get(cache_key, [])
            # The oldest answer counts, so the order in which journals were merged does not.
            calls.sort(key=lambda call: (call.called_at, call.call_id))
            self._by_key.setdefault(cache_key, calls)
        return self._by_key[cache_key]

    def answer(self, cache_key: str, clip_grades: bool) -> Call | None:
        usable = ("ok", "out_of_range") if clip_grades else ("ok",)
        return next((call for call in self.attempts(cache_key) if call.status in usable), None)

    def recall(self, respondent: Respondent) -> pl.DataFrame:
        """Restores what its server rejected. Returns its rows of `_summary`, oldest first."""
        own = self._summary().filter(
            pl.col("endpoint").eq_missing(respondent.endpoint), model=respondent.model
        )
        listed = own["adaptations"].drop_nulls()
        respondent.adaptations = frozenset(name for names in listed for name in names.split(","))
        return own.sort("called_at")

    def _summary(self) -> pl.DataFrame:
        """The answered calls by _SERVED: the last one's time, how many had output, and its size."""
        if self._served is None:
            columns = ", ".join(_SERVED)
            sums = "max(called_at) as called_at, count(output_tokens) as n_calls"
            sums += ", cast(sum(output_tokens) as bigint) as output_tokens"
            with self._connect() as connection:
                rest = f"where status = 'ok' group by {columns}"
                parts = [self._read(connection, f"{columns}, {sums}", rest)]
            for frame in self._only_in_the_journal():
                answered = frame.filter(status="ok").group_by(_SERVED)
                sizes = pl.col("output_tokens")
                parts.append(answered.agg(pl.max("called_at"), sizes.sum(), n_calls=sizes.count()))
            self._served = pl.concat(part.select(_SUMMARY.names()).cast(_SUMMARY) for part in parts)
        return self._served

    def _only_in_the_journal(self) -> Iterator[pl.DataFrame]:
        calls = iter(()) if self._is_restored else self._journal.calls(but=self._stored_ids)
        while batch := list(islice(calls, _CALLS_AT_ONCE)):
            yield to_frame(batch)

    def open_journal(self) -> None:
        """Opens the journal, checks that it is writable, and adds the calls that only the table
        has.
        """
        with self._lock:
            if self._writer is None:
                writer = JournalWriter(self._path)
                writer.append(self._unjournalled)
                writer.sync()
                self._writer = writer

    def sync_journal(self) -> None:
        if self._writer is not None:
            self._writer.sync()

    def sync(self) -> None:
        """Gives the journal and the table the same calls, and proves the table writable."""
        if self._unjournalled:
            self.open_journal()
        with self._connect() as connection:
            prepare_tables(connection, {TABLE: self._table})
            connection.append(self._table, SCHEMA.to_frame())
            for frame in self._only_in_the_journal():
                connection.append(self._table, frame)
        self._is_restored = True
        # This happens now, since evals leave the database closed while they run.
        self._summary()

    def record(self, call: Call) -> None:
        """Records a call. This is safe from any thread."""
        assert self._writer is not None
        # Noted first, so that the table still gets the call if the journal's disk is full.
        self.attempts(call.cache_key).append(call)
        with self._lock:
            self._unstored.append(call)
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

    def _read(self, connection: Connection, columns: str, rest: str = "") -> pl.DataFrame:
        if not connection.exists(self._table):
            return pl.Schema({**SCHEMA, **_SUMMARY}).to_frame()
        calls = macros_on(connection).rows_in_current_format(connection.render(self._table), TABLE)
        return connection.frame(f"select {columns} from ({calls}) as calls {rest}")

    def _stored_calls(self, connection: Connection) -> list[Call]:
        """Returns the table's calls that the journal lacks."""
        ids = self._stored_ids.filter(~self._journal.holds(self._stored_ids))
        if ids.is_empty():
            return []
        listed = f"where call_id in ({', '.join(map(connection.literal, ids.head(_LISTED_IDS)))})"
        rows = self._read(connection, ", ".join(SCHEMA), listed if len(ids) <= _LISTED_IDS else "")
        rows = rows.join(ids.to_frame(), "call_id", "semi").unique("call_id", maintain_order=True)
        return [Call(**row) for row in rows.iter_rows(named=True)]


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
        known = Journal(into)
        n_unreadable = known.n_unreadable
        new: dict[str, Call] = {}
        for source in sources:
            journal = Journal(source)
            new |= {call.call_id: call for call in journal.calls(but=known)}
            n_unreadable += journal.n_unreadable if source.resolve() != into.resolve() else 0
        writer = JournalWriter(into)
        writer.append(new.values())
        writer.sync()
    return len(new), n_unreadable


@contextmanager
def _turn_at(journal: Path, stopping: threading.Event | None) -> Iterator[None]:
    """Waits for other builds that share the journal, as they may be asking the same questions."""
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
