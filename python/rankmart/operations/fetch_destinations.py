"""Where a fetched run goes. Each place may object to a run that has failed queries."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from rankmart.connectors import run_files
from rankmart.connectors.journal import Journal
from rankmart.connectors.queries import Query
from rankmart.inputs import Kind, ReadOptions, Source
from rankmart.operations.job import Job
from rankmart.operations.loading import store_sources
from rankmart.operations.read_ahead import ReadAhead


class RunFile:
    def __init__(self, path: Path, name: str | None, form: str | None) -> None:
        self.name = name or path.stem
        self.label = str(path.resolve())
        self._path = path
        self._is_trec = run_files.output_format(path, form) == "trec"

    def check(self, queries: Sequence[Query]) -> None:
        if self._is_trec:
            run_files.check_trec_ids("query", (query.id for query in queries))

    def objection(self, n_failed: int, n_queries: int) -> str | None:
        if n_failed and self._is_trec:
            return (
                f"{self._path} was not written, because the TREC format cannot mark a query as"
                " failed, and the query would score 0. Write a .jsonl file instead."
            )
        if n_failed == n_queries and self._path.exists():
            return f"No query was answered, so {self._path} is left as it was."
        return None

    def save(
        self, queries: Sequence[Query], journal: Journal, failures: Mapping[str, str]
    ) -> list[str]:
        if self._is_trec:
            run_files.write_trec(self._path, queries, journal, self.name)
        else:
            run_files.write_jsonl(self._path, queries, journal, failures)
        return []


class StoredRun:
    def __init__(
        self,
        name: str,
        job: Job,
        origin: str,
        query_files: Sequence[Source],
        options: ReadOptions,
    ) -> None:
        self.name = name
        self._target = job.target
        self._job = job
        self.label = f"{name} in {self._target.name}"
        self._origin = origin
        self._query_files = query_files
        self._options = options

    def check(self, queries: Sequence[Query]) -> None:
        """The store takes any id. If it cannot be reached later, the journal keeps the lists."""

    def objection(self, n_failed: int, n_queries: int) -> str | None:
        if n_failed < n_queries:
            return None
        with self._target.exclusive(), self._target.connect() as connection:
            current = self._job.store(connection).current()
        if any((entry.kind, entry.name) == ("runs", self.name) for entry in current):
            return f"No query was answered, so the stored run {self.name} is left as it was."
        return None

    def save(
        self, queries: Sequence[Query], journal: Journal, failures: Mapping[str, str]
    ) -> list[str]:
        """Loads the run and its queries.

        Otherwise a labelled query that was never sent would score 0.
        """
        with tempfile.TemporaryDirectory(prefix="rankmart-") as folder:
            file = Path(folder, "run.jsonl")
            run_files.write_jsonl(file, queries, journal, failures)
            run = Source(self.name, True, self._origin, file)
            sources: list[tuple[Kind, Source]] = [("queries", file) for file in self._query_files]
            with (
                ReadAhead([("runs", run), *sources], self._options, is_on=False) as files,
                self._target.exclusive(),
                self._target.connect() as connection,
            ):
                _, loaded = store_sources(self._job.store(connection), files, is_adding=True)
        return [note for entry in loaded for note in entry.notes]
