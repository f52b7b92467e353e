"""One fetch, from the user's arguments to a run in the store or in a file."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from datetime import datetime
from pathlib import Path
from typing import Any

from rankmart._loading import all_sources, store_sources
from rankmart.connectors import run_files
from rankmart.connectors.dispatch import fetch_missing
from rankmart.connectors.engines import engine_for
from rankmart.connectors.journal import Journal, open_journal
from rankmart.connectors.queries import Query, check_queries, read_queries
from rankmart.connectors.settings import Pace, Search
from rankmart.connectors.summary import summarise
from rankmart.connectors.templates import template_text
from rankmart.errors import SettingsError
from rankmart.inputs import ReadOptions, Source, parse_columns
from rankmart.warehouse.store import Store
from rankmart.warehouse.target import LOCATION, find_target


@dataclass(frozen=True)
class Fetched:
    """How a fetch went."""

    name: str
    n_queries: int
    n_results: int
    # Queries whose lists come from an earlier fetch that was left incomplete.
    n_resumed: int
    median_latency_ms: float | None
    # The cause for each failed query, by its id.
    failures: Mapping[str, str]
    # False when the run was held back. The notes then say why.
    is_saved: bool
    notes: tuple[str, ...]

    @property
    def is_complete(self) -> bool:
        return not self.failures


def fetch_run(engine_name: str, arguments: Mapping[str, Any]) -> Fetched:
    given = {name: value for name, value in arguments.items() if value is not None}
    engine = engine_for(_search(engine_name, given))
    pace = Pace(**_taken(given, [field.name for field in fields(Pace)]))
    sources = [source for _, source in all_sources({"queries": given.pop("queries", None)})]
    options = _query_options(given.pop("columns", ()))
    is_refetch = given.pop("refetch", False)
    destination = _destination(given, f"{engine_name} {engine.address}", sources, options)
    if given:
        raise SettingsError(f"fetch has no setting {', '.join(given)}.")

    queries, notes = read_queries(sources, options)
    check_queries(queries, engine.placeholders)
    destination.check(queries)
    search = [asdict(engine.search), engine.credentials.plain_values]
    with open_journal(destination.label, search) as journal:
        if is_refetch:
            journal.clear()
        resumed = [journal.fetched_at[query] for query in queries if query in journal]
        if resumed:
            notes.append(
                f"Kept {len(resumed):,} of {len(queries):,} lists from the incomplete fetch of"
                f" {datetime.fromtimestamp(min(resumed)):%Y-%m-%d %H:%M}. If the index has changed"
                " since, add --refetch."
            )
        failures = fetch_missing(engine, queries, journal, pace)
        summary = summarise(queries, journal, engine.search)
        notes += engine.notes + summary.notes
        if objection := destination.objection(len(failures), len(queries)):
            notes.append(objection)
        else:
            notes += destination.save(queries, journal, failures)
        if not failures:
            journal.clear()
    return Fetched(
        name=destination.name,
        n_queries=len(queries),
        n_results=summary.n_results,
        n_resumed=len(resumed),
        median_latency_ms=summary.median_latency_ms,
        failures=failures,
        is_saved=objection is None,
        notes=tuple(dict.fromkeys(notes)),
    )


class _RunFile:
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
                f"{self._path} was not written: TREC cannot mark a query as failed, so it would"
                " score 0. A .jsonl file can."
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


class _StoredRun:
    def __init__(
        self,
        name: str,
        location: Mapping[str, Any],
        origin: str,
        query_files: Sequence[Source],
        options: ReadOptions,
    ) -> None:
        self.name = name
        self._target = find_target(**location)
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
            current = Store(connection).current()
        if any((entry.kind, entry.name) == ("runs", self.name) for entry in current):
            return f"No query was answered, so the stored run {self.name} is left as it was."
        return None

    def save(
        self, queries: Sequence[Query], journal: Journal, failures: Mapping[str, str]
    ) -> list[str]:
        """The queries are loaded too. Else a labelled query that was never sent would score 0."""
        with tempfile.TemporaryDirectory(prefix="rankmart-") as folder:
            file = Path(folder, "run.jsonl")
            run_files.write_jsonl(file, queries, journal, failures)
            run = Source(self.name, True, self._origin, file)
            with self._target.exclusive(), self._target.connect() as connection:
                _, loaded = store_sources(
                    connection,
                    [("runs", run), *(("queries", source) for source in self._query_files)],
                    self._options,
                    is_adding=True,
                )
        return [note for entry in loaded for note in entry.notes]


def _destination(
    given: dict[str, Any], origin: str, query_files: Sequence[Source], options: ReadOptions
) -> _RunFile | _StoredRun:
    name = str(given.pop("name", "")).strip()
    location = _taken(given, LOCATION)
    if "output" in given:
        path = Path(given.pop("output")).expanduser()
        if any(isinstance(s.content, Path) and _is_same(s.content, path) for s in query_files):
            raise SettingsError(f"--output {path} is the file of queries. Name another.")
        return _RunFile(path, name, given.pop("format", None))
    if "format" in given:
        raise SettingsError("--format is that of a file. Add --output FILE.")
    if not name:
        raise SettingsError("Name the system with --name, or write a file with --output.")
    return _StoredRun(name, location, origin, query_files, options)


def _is_same(file: Path, other: Path) -> bool:
    return other.exists() and other.samefile(file)


def _search(engine_name: str, given: dict[str, Any]) -> Search:
    taken = _taken(given, [field.name for field in fields(Search)])
    if "url" not in taken:
        raise SettingsError("Give the engine's address with --url.")
    if "template" in taken:
        taken["template"] = template_text(taken["template"])
    if isinstance(taken.get("headers"), Mapping):
        taken["headers"] = [f"{name}: {value}" for name, value in taken["headers"].items()]
    for name in ("headers", "fields"):
        if isinstance(taken.get(name), str):
            taken[name] = [taken[name]]
    return Search(engine_name, **taken)


def _query_options(columns: Any) -> ReadOptions:
    """--column is about the user's queries, and must not apply to the run that we write."""
    parsed = parse_columns(columns)
    return ReadOptions({k if "." in k else f"queries.{k}": name for k, name in parsed.items()})


def _taken(given: dict[str, Any], names: Sequence[str]) -> dict[str, Any]:
    return {name: given.pop(name) for name in names if name in given}
