"""One fetch, from the user's arguments to a run in the store or in a file."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields
from datetime import datetime
from pathlib import Path
from typing import Any

from rankmart.connectors.dispatch import fetch_missing
from rankmart.connectors.engines import engine_for
from rankmart.connectors.journal import open_journal
from rankmart.connectors.queries import check_queries, read_queries
from rankmart.connectors.settings import Pace, Search
from rankmart.connectors.summary import summarise
from rankmart.connectors.templates import template_text
from rankmart.errors import SettingsError
from rankmart.inputs import ReadOptions, Source, checked_encoding, parse_columns
from rankmart.operations.fetch_destinations import RunFile, StoredRun
from rankmart.operations.fetched import Fetched
from rankmart.operations.job import Job
from rankmart.operations.loading import all_sources
from rankmart.warehouse.location import LOCATION


def fetch_run(engine_name: str, arguments: Mapping[str, Any]) -> Fetched:
    given = {name: value for name, value in arguments.items() if value is not None}
    engine = engine_for(_search(engine_name, given))
    pace = Pace(**_taken(given, [field.name for field in fields(Pace)]))
    sources = [source for _, source in all_sources({"queries": given.pop("queries", None)})]
    options = _query_options(given)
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
        median_latency_ms=summary.median_latency_ms,
        failures=failures,
        is_saved=objection is None,
        notes=tuple(dict.fromkeys(notes)),
    )


def _destination(
    given: dict[str, Any], origin: str, query_files: Sequence[Source], options: ReadOptions
) -> RunFile | StoredRun:
    name = str(given.pop("name", "")).strip()
    location = _taken(given, (*LOCATION, "suite"))
    if "output" in given:
        path = Path(given.pop("output")).expanduser()
        if any(isinstance(s.content, Path) and _is_same(s.content, path) for s in query_files):
            raise SettingsError(f"--output {path} is the file of queries. Name another file.")
        return RunFile(path, name, given.pop("format", None))
    if "format" in given:
        raise SettingsError("--format applies only to a file. Add --output FILE.")
    if not name:
        raise SettingsError("Name the system with --name, or write a file with --output.")
    return StoredRun(name, Job(location), origin, query_files, options)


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


def _query_options(given: dict[str, Any]) -> ReadOptions:
    """--column is about the user's queries, and must not apply to the run that we write."""
    parsed = parse_columns(given.pop("columns", ()))
    return ReadOptions(
        {k if "." in k else f"queries.{k}": name for k, name in parsed.items()},
        numeric_ids=bool(given.pop("numeric_ids", False)),
        encoding=checked_encoding(given.pop("encoding", None)),
    )


def _taken(given: dict[str, Any], names: Sequence[str]) -> dict[str, Any]:
    return {name: given.pop(name) for name in names if name in given}
