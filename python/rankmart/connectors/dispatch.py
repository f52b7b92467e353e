"""Sends the queries, a few at a time, and stops when going on is pointless."""

import multiprocessing
from collections.abc import Iterator, Sequence
from contextlib import suppress
from multiprocessing.pool import IMapIterator, ThreadPool
from typing import TypeVar

from rankmart.common.progress import progress_bar
from rankmart.connectors.client import Client
from rankmart.connectors.engine import Engine
from rankmart.connectors.failures import Cause, SearchError
from rankmart.connectors.journal import Journal
from rankmart.connectors.paging import Answer, fetch_list
from rankmart.connectors.queries import Query
from rankmart.connectors.settings import Pace

# This many errors before any success mean that the settings are wrong.
_SUSPECT = (Cause.REJECTED, Cause.DROPPED)
_SUSPECTS_TO_STOP = 10
_OUTAGES_TO_STOP = 20
_POLL_SECONDS = 0.1

T = TypeVar("T")


def fetch_missing(
    engine: Engine, queries: Sequence[Query], journal: Journal, pace: Pace
) -> dict[str, str]:
    """Fills the journal. Returns the problem of each query that it still lacks, by id."""
    # Queries that always fail go last, so that they cannot keep the others from their turn.
    missing = sorted((q for q in queries if q not in journal), key=journal.n_failures.__getitem__)
    if not missing:
        return {}
    health = _Health(engine, len(missing), is_resumed=len(missing) < len(queries))
    problems: dict[str, str] = {}
    with (
        Client(engine.headers, pace) as client,
        # Unlike an executor's, these threads do not hold up an exit after Ctrl-C.
        ThreadPool(min(pace.concurrency, len(missing))) as pool,
        progress_bar("Fetching", len(missing)) as progress,
    ):
        try:
            engine.prepare(client)
        except SearchError as error:
            raise engine.setup_error(error) from None
        for query, outcome in _outcomes(engine, client, pool, missing):
            journal.add(query, outcome if isinstance(outcome, Answer) else None)
            if isinstance(outcome, SearchError):
                problems[query.id] = engine.problem(outcome)
            health.note(outcome)
            progress.advance(detail=f"{len(problems):,} failed" if problems else "")
            if health.is_down:
                break
    skipped = f"given up after {_OUTAGES_TO_STOP} queries in a row got no answer"
    return {q.id: problems.get(q.id, skipped) for q in queries if q not in journal}


def _outcomes(
    engine: Engine, client: Client, pool: ThreadPool, queries: Sequence[Query]
) -> Iterator[tuple[Query, Answer | SearchError]]:
    def attempt(query: Query) -> tuple[Query, Answer | SearchError]:
        try:
            return query, fetch_list(engine, client, query)
        except SearchError as error:
            return query, error

    # The first query goes alone, so that a wrong password is tried once and locks no account.
    for batch in (queries[:1], queries[1:]):
        arriving = pool.imap_unordered(attempt, batch)
        for _ in batch:
            yield _next_of(arriving)


def _next_of(arriving: "IMapIterator[T]") -> T:
    """Takes the next item in short waits, as Ctrl-C ends no long wait once polars is imported."""
    while True:
        with suppress(multiprocessing.TimeoutError):
            return arriving.next(_POLL_SECONDS)


class _Health:
    """Tells one query's failure from wrong settings and from an outage."""

    def __init__(self, engine: Engine, n_queries: int, is_resumed: bool) -> None:
        self._engine = engine
        self._suspects_left = min(n_queries, _SUSPECTS_TO_STOP)
        self._may_be_misconfigured = not is_resumed
        self._has_connected = False
        self._n_outages = 0

    @property
    def is_down(self) -> bool:
        return self._n_outages >= _OUTAGES_TO_STOP

    def note(self, outcome: Answer | SearchError) -> None:
        if isinstance(outcome, SearchError) and self._is_fatal(outcome):
            raise self._engine.setup_error(outcome)
        cause = outcome.cause if isinstance(outcome, SearchError) else None
        is_outage = cause in (Cause.UNREACHABLE, Cause.DROPPED, Cause.UNAVAILABLE)
        self._n_outages = self._n_outages + 1 if is_outage else 0
        self._has_connected = True
        self._suspects_left -= cause in _SUSPECT
        if cause in (None, Cause.PARTIAL):
            self._may_be_misconfigured = False

    def _is_fatal(self, error: SearchError) -> bool:
        if error.cause is Cause.SETUP or error.status in self._engine.setup_statuses:
            return True
        if error.cause is Cause.UNREACHABLE:
            return not self._has_connected
        return self._may_be_misconfigured and error.cause in _SUSPECT and self._suspects_left <= 1
