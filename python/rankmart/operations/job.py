"""One command's work on a target: its settings, its files, and what it asks of the models."""

import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from rankmart.common.files import refuse_to_replace
from rankmart.common.interrupts import interrupted_by_sigterm
from rankmart.common.macros import Macros
from rankmart.common.settings import checked_settings, read_settings_file, size_in_bytes
from rankmart.errors import InputError, RankmartError, SettingsError
from rankmart.inputs import (
    Kind,
    ReadOptions,
    Source,
    checked_encoding,
    parse_columns,
    parse_grade_map,
)
from rankmart.operations import kept_settings
from rankmart.operations.git import git_state
from rankmart.operations.history_transfer import import_reference
from rankmart.operations.kept_grades import with_earlier_grades, with_unique_names
from rankmart.operations.last_demo import last_demo
from rankmart.operations.loading import (
    KINDS,
    EvalRun,
    Loaded,
    all_sources,
    refuse_shared_ids,
    store_evals,
    store_sources,
)
from rankmart.operations.read_ahead import ReadAhead
from rankmart.warehouse.attempts import note_attempt
from rankmart.warehouse.connection import Connection
from rankmart.warehouse.file_target import FileTarget
from rankmart.warehouse.location import find_target, split_location
from rankmart.warehouse.results import scored_queries
from rankmart.warehouse.store import Selected, Store
from rankmart.warehouse.target import Target


class Job:
    def __init__(self, arguments: Mapping[str, Any]) -> None:
        """The arguments are inputs, the target's location and settings, each by its own name."""
        location, given = split_location(arguments)
        self.inputs = {kind: given.pop(kind, None) for kind in KINDS}
        self.has_inputs = any(item is not None for item in self.inputs.values())
        self._reading = {
            name: given.pop(name, None) for name in ("columns", "encoding", "numeric_ids")
        }
        self._is_fresh = bool(given.pop("fresh", None))
        self.names_a_target = any(value for name, value in location.items() if name != "verbose")
        for name in given.keys() & {"judge", "judges", "pairwise_judge", "pairwise_judges"}:
            from rankmart.judges.objects import with_specs

            given[name] = with_specs(given[name])
        flags = checked_settings(given)
        self.target = find_target(**location)
        file = read_settings_file(self.target.folder)
        self.request: dict[str, Any] = {
            "flags": self._in_dialect(flags),
            "file": self._in_dialect(file["file"]),
            "file_suites": {k: self._in_dialect(v) for k, v in file["file_suites"].items()},
            "demo": False,
            "notes": {},
            "build_id": uuid.uuid4().hex,
        }
        self._resolve_settings()
        # The inputs that are current after a build. None leaves the current inputs as they are.
        self._selection: list[Selected] | None = None

    def _resolve_settings(self) -> None:
        # Python needs these for the few settings that apply before a model runs, or without one.
        self.settings: dict[str, Any] = self._macros().settings(may_be_demo=False)
        if limit := self.settings["memory_limit"]:
            self.target.memory_limit = size_in_bytes(limit)
        self.read_options = ReadOptions(
            parse_columns(self._reading["columns"] or ()),
            parse_grade_map(self.settings["grade_map"]),
            self.settings["as_of"],
            {name: parse_grade_map(own) for name, own in self.settings["grade_map_for"].items()},
            self.settings["fractional_grades"],
            bool(self._reading["numeric_ids"]),
            checked_encoding(self._reading["encoding"]),
            self.settings["click_days"],
        )

    def keep_settings(self) -> None:
        """On files, takes the settings of the suite's last evaluation where none is given now."""
        if self._is_fresh or not isinstance(self.target, FileTarget) or not self.target.exists():
            return
        with self.target.connect(read_only=True) as connection:
            before = kept_settings.last_settings(connection, self.settings["suite"])
        self._take_over(before)

    def _take_over(self, before: Mapping[str, Any]) -> None:
        given = self._macros().given_settings()
        kept = {k: v for k, v in kept_settings.chosen(before).items() if k not in given}
        self.request["kept"] = kept
        self.request["unpaid_judges"] = [*kept.get("judge", []), *kept.get("pairwise_judge", [])]
        self._resolve_settings()
        self.request["notes"] |= {
            "settings_kept": list(kept),
            "settings_changed": kept_settings.changes(before, self.settings),
        }

    def note_attempt(self) -> None:
        with self.target.exclusive():
            _note_attempt(self.target, self.settings["suite"])

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Holds the target for an evaluation. Until that succeeds, `gate` repeats no verdict."""
        with self.target.exclusive():
            _note_attempt(self.target, self.settings["suite"])
            yield

    def suite_names(self) -> list[str]:
        """The suites that are defined, or else those that have loaded files."""
        if defined := self._macros().suite_names():
            return list(defined)
        with self.target.connect(read_only=True) as connection:
            return Store(connection).suites() or ["default"]

    def relation_kinds(self) -> list[str]:
        """The kinds of input that a project's relations supply, beside the files."""
        macros, replaced = self._macros(), self._named_kinds()
        return [kind for kind in KINDS if kind not in replaced and macros.suite_var(kind)]

    def refuse_to_replace_an_input(self, output: Path) -> None:
        """Covers the files that this command names. Without any, it covers the current inputs."""
        files = [part.label for _, source in self._sources for part in source.files]
        if not files:
            with self.target.connect(read_only=True) as connection:
                files = Store(connection).source_files()
        refuse_to_replace(output, files)

    def store(self, connection: Connection) -> Store:
        return Store(connection, self.settings["suite"])

    def _macros(self) -> Macros:
        return Macros(self.target.variables, self.request)

    def add_inputs(self) -> list[Loaded]:
        with self._files() as files, self.target.connect() as connection:
            return store_sources(self.store(connection), files, True, self._is_fresh)[1]

    def use_only_inputs(self) -> list[Loaded]:
        """Stores the files named, and asks for them to be scored, with any grades added since."""
        with self._files() as files, self.target.connect() as connection:
            named, loaded = store_sources(self.store(connection), files, is_adding=False)
            self._selection = self._with_earlier_grades(named, self.store(connection).current())
        self._score_only(self._selection, {entry.kind for entry in named})
        return loaded

    def _with_earlier_grades(
        self, named: list[Selected], current: list[Selected]
    ) -> list[Selected]:
        if self._is_fresh:
            return named
        inputs, kept, left_out = with_earlier_grades(
            named, current, "qrels" in self.relation_kinds()
        )
        self.request["notes"] |= {
            "grades_kept": [entry.source_file for entry in kept],
            "grades_left_out": [entry.source_file for entry in left_out],
        }
        return inputs

    def use_evals(self, evals: Sequence[EvalRun], limits_left: Mapping[str, float]) -> list[Loaded]:
        """Stores Python evals in place of any earlier ones. Only a ranking needs other inputs.

        Judges get what the evals have left of each limit, by its setting's name.
        """
        self.request["flags"] |= limits_left
        has_weights = any("weight" in run.dataset.query_fields["field"] for run in evals)
        uses_metadata = ("stratify", "segment", "weight", "sample_by", "sample_weight")
        if has_weights or any(map(self.settings.get, uses_metadata)):
            refuse_shared_ids(evals)
        with self.target.connect() as connection:
            others, loaded = self._inputs_beside_evals(connection)
            stored = store_evals(connection, evals, others)
        self._selection = [*others, *stored]
        if any(run.is_ranking for run in evals):
            self._score_only(self._selection, self._named_kinds())
        else:
            self._score_only(stored, KINDS)
        return loaded

    def query_set(self) -> pl.DataFrame:
        """The queries that a run would be scored on, with all their columns."""
        with self.target.exclusive():
            with self.target.connect() as connection:
                self._score_only(self._inputs_beside_evals(connection)[0], self._named_kinds())
            with self.target.draft(self.request, "+rankmart__queries") as connection:
                queries = scored_queries(connection)
        if queries.is_empty():
            raise InputError("The warehouse has no queries. Name them with --queries FILE.")
        return queries

    @cached_property
    def _sources(self) -> list[tuple[Kind, Source]]:
        """Finds the sources once, since standard input can be read only once."""
        return all_sources(self.inputs)

    def _files(self) -> ReadAhead:
        return ReadAhead(self._sources, self.read_options, is_on=self.target.memory_limit is None)

    def _named_kinds(self) -> list[str]:
        return [kind for kind, given in self.inputs.items() if given is not None]

    def _inputs_beside_evals(self, connection: Connection) -> tuple[list[Selected], list[Loaded]]:
        """The files named take the place of the current inputs of their kind."""
        with self._files() as files:
            named, loaded = store_sources(self.store(connection), files, is_adding=False)
        store = self.store(connection)
        current = [entry for entry in store.current() if entry.kind not in self._named_kinds()]
        evals = store.evals(entry.load_id for entry in current)
        inputs = [*(entry for entry in current if entry.load_id not in evals), *named]
        return self._with_earlier_grades(inputs, store.current()), loaded

    def _score_only(self, inputs: list[Selected], replaced_kinds: Iterable[str]) -> None:
        """A project's relations still count, except those of the kinds replaced."""
        self.request["file_kinds"] = sorted(replaced_kinds)
        self.request["inputs"] = [
            {
                "input_kind": entry.kind,
                "input_name": entry.name,
                "input_position": position,
                "load_id": entry.load_id,
                "source_file": entry.source_file,
                "selected_by": entry.selected_by,
            }
            for position, entry in enumerate(inputs, start=1)
        ]

    def use_demo(self) -> None:
        """The settings file describes the user's own data, so the demo leaves it aside."""
        if not isinstance(self.target, FileTarget):
            raise SettingsError("The demo stays out of your own project. Run it with --db PATH.")
        self.request.update(demo=True, seed_demo=True, file={}, file_suites={})
        self.settings = self._macros().settings(may_be_demo=False)

    def has_only_the_demo(self) -> bool:
        with self.target.connect(read_only=True) as connection:
            return not self.store(connection).current() and bool(last_demo(connection).settings)

    def add_grades_to_demo(self) -> list[Loaded]:
        """The files never become current inputs, or they would count in the user's own data."""
        with self.target.connect() as connection:
            last = last_demo(connection)
        self._take_over(last.settings)
        self.request["demo_has_clicks"] |= last.has_clicks
        with self._files() as files, self.target.connect() as connection:
            named, loaded = store_sources(self.store(connection), files, is_adding=False)
        again = {entry.load_id for entry in named}
        earlier = [entry for entry in last.grades if entry.load_id not in again]
        self._score_only(with_unique_names(named if self._is_fresh else earlier + named), ())
        return loaded

    def build(self) -> None:
        def make_current(connection: Connection) -> None:
            if self._selection is not None:
                self.store(connection).select(self._selection)

        # Connecting also refuses a newer format, before anything is built.
        with self.target.connect() as connection:
            if reference := self.settings["reference"]:
                self.target.require_feature("reference", "--reference")
                name = import_reference(connection, reference, self.settings["suite"])
                self.request["flags"]["reference"] = name
                self.request["is_reference_imported"] = name != reference
        self.request["git"] = git_state(self.target.folder)
        with interrupted_by_sigterm():
            self.target.build(self.request, then=make_current)

    @contextmanager
    def draft(self, *selectors: str) -> Iterator[Connection]:
        """Builds some models into drafts, on the files named or else the current inputs."""
        with self.target.exclusive():
            if self.has_inputs:
                self.use_only_inputs()
            else:
                self.keep_settings()
            with self.target.draft(self.request, *selectors) as connection:
                yield connection

    def _in_dialect(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        if "segment" not in settings:
            return dict(settings)
        from rankmart.warehouse.user_sql import segment_predicate

        segments = {
            name: segment_predicate(name, sql, self.target.dialect)
            for name, sql in settings["segment"].items()
        }
        return {**settings, "segment": segments}


def job_to_evaluate(arguments: Mapping[str, Any]) -> Job:
    """Creates the job.

    If its settings are refused, that also counts as an unfinished evaluation.
    """
    try:
        return Job(arguments)
    except SettingsError:
        with suppress(RankmartError):
            target = find_target(**split_location(arguments)[0])
            with target.exclusive():
                _note_attempt(target, arguments.get("suite"))
        raise


def _note_attempt(target: Target, suite: str | None) -> None:
    if target.exists():
        with target.connect() as connection:
            note_attempt(connection, suite)
