"""One command's work on a target: its settings, its files, and what it asks of dbt."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from typing import Any

import polars as pl

from rankmart.common.settings import (
    DEFINITIONS,
    RULE_SETTINGS,
    checked_settings,
    given_settings,
    read_settings_file,
    size_in_bytes,
)
from rankmart.errors import InputError, SettingsError
from rankmart.inputs import Kind, ReadOptions, Source, parse_columns, parse_grade_map
from rankmart.operations.git import git_state
from rankmart.operations.history_transfer import import_reference
from rankmart.operations.loading import (
    KINDS,
    EvalRun,
    Loaded,
    all_sources,
    refuse_shared_ids,
    store_evals,
    store_sources,
)
from rankmart.warehouse.connection import Connection
from rankmart.warehouse.file_target import FileTarget
from rankmart.warehouse.location import find_target, split_location
from rankmart.warehouse.results import scored_queries
from rankmart.warehouse.store import Selected, Store

_SLOW_TO_READ_BYTES = 100_000_000


class Job:
    def __init__(self, arguments: Mapping[str, Any]) -> None:
        """The arguments are inputs, the target's location and settings, each by its own name."""
        location, given = split_location(arguments)
        self.inputs = {kind: given.pop(kind, None) for kind in KINDS}
        self.has_inputs = any(item is not None for item in self.inputs.values())
        columns = given.pop("columns", None) or ()
        self.names_a_target = any(value for name, value in location.items() if name != "verbose")
        self._flags = checked_settings(given)
        self.target = find_target(**location)
        self._file = read_settings_file(self.target.folder)

        if limit := self.setting("memory_limit"):
            self.target.memory_limit = size_in_bytes(limit)
        self.read_options = ReadOptions(
            parse_columns(columns), parse_grade_map(self.setting("grade_map"))
        )
        self.request: dict[str, Any] = {
            "flags": self._in_dialect(self._flags),
            "file": self._in_dialect(self._file),
            "demo": False,
        }
        # What is scored, and what is current afterwards. None leaves the current inputs be.
        self._scored: list[Selected] | None = None
        self._selection: list[Selected] | None = None

    def setting(self, name: str) -> Any:
        """For the few settings that act before dbt runs, or without it."""
        given = given_settings([name], self._flags, self.target.var, self._file)
        return given.get(name, DEFINITIONS[name]["default"])

    def add_inputs(self) -> list[Loaded]:
        with self.target.connect() as connection:
            return self._store_sources(connection, is_adding=True)[1]

    def use_only_inputs(self) -> list[Loaded]:
        """Stores the files named, and asks for exactly those to be scored."""
        if sum(source.n_bytes for _, source in self._sources) > _SLOW_TO_READ_BYTES:
            self.target.warm_up()
        with self.target.connect() as connection:
            self._selection, loaded = self._store_sources(connection, is_adding=False)
        self._score_only(self._selection, {entry.kind for entry in self._selection})
        return loaded

    def use_evals(self, evals: Sequence[EvalRun], limits_left: Mapping[str, float]) -> list[Loaded]:
        """Stores Python evals in place of any earlier ones. Only a ranking needs other inputs.

        Judges get what the evals have left of each limit, by its setting's name.
        """
        self.request["flags"] |= limits_left
        if any(map(self.setting, ("stratify", "segment", "weight", "sample_by", "sample_weight"))):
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
            with self._drafted("rankmart__queries") as connection:
                queries = scored_queries(connection)
        if queries.is_empty():
            raise InputError("The warehouse has no queries. Name them with --queries FILE.")
        return queries

    @cached_property
    def _sources(self) -> list[tuple[Kind, Source]]:
        """Found once, since standard input can be read only once."""
        return all_sources(self.inputs)

    def _store_sources(
        self, connection: Connection, is_adding: bool
    ) -> tuple[list[Selected], list[Loaded]]:
        reads_ahead = self.target.memory_limit is None
        return store_sources(connection, self._sources, self.read_options, is_adding, reads_ahead)

    def _named_kinds(self) -> list[str]:
        return [kind for kind, given in self.inputs.items() if given is not None]

    def _inputs_beside_evals(self, connection: Connection) -> tuple[list[Selected], list[Loaded]]:
        """The files named take the place of the current inputs of their kind."""
        named, loaded = self._store_sources(connection, is_adding=False)
        store = Store(connection)
        current = [entry for entry in store.current() if entry.kind not in self._named_kinds()]
        evals = store.evals(entry.load_id for entry in current)
        return [*(entry for entry in current if entry.load_id not in evals), *named], loaded

    def _score_only(self, inputs: list[Selected], replaced_kinds: Iterable[str]) -> None:
        """A project's relations still count, except those of the kinds replaced."""
        self._scored = inputs
        self.request["file_kinds"] = sorted(replaced_kinds)
        self.request["inputs"] = [
            {
                "input_kind": entry.kind,
                "input_name": entry.name,
                "input_position": position,
                "load_id": entry.load_id,
                "source_file": entry.source_file,
            }
            for position, entry in enumerate(inputs, start=1)
        ]

    def use_demo(self) -> None:
        """The settings file describes the user's own data, so the demo leaves it aside."""
        if not isinstance(self.target, FileTarget):
            raise SettingsError("The demo stays out of your own project. Run it with --db PATH.")
        self._file = {}
        self.request.update(demo=True, seed_demo=True, file={})

    def build(self) -> None:
        with self.target.connect() as connection:
            self._note_idle_features(connection)
            if reference := self.setting("reference"):
                self.request["flags"]["reference"] = import_reference(connection, reference)
        self.request["git"] = git_state(self.target.folder)
        self.target.build(self.request)
        if self._selection is not None:
            with self.target.connect() as connection:
                Store(connection).select(self._selection)
        self.target.build_dependants(self.request)

    @contextmanager
    def draft(self, *models: str) -> Iterator[Connection]:
        """Builds some models aside, on the files named or else the current inputs."""
        with self.target.exclusive():
            if self.has_inputs:
                self.use_only_inputs()
            with self._drafted(*models) as connection:
                yield connection

    def _drafted(self, *models: str) -> AbstractContextManager[Connection]:
        with self.target.connect() as connection:
            self._note_idle_features(connection)
        return self.target.draft(self.request, *models)

    def _note_idle_features(self, connection: Connection) -> None:
        if isinstance(self.target, FileTarget):
            self.request["idle_features"] = self._idle_features(Store(connection))

    def _idle_features(self, store: Store) -> list[str]:
        """The folders of models that have nothing to do. Only where no var can feed them."""
        inputs = store.current() if self._scored is None else self._scored
        n_raters = store.count_raters(entry.load_id for entry in inputs if entry.kind != "audit")
        kinds = {entry.kind for entry in inputs}
        is_live = self.request["demo"] or self.setting("judge") or self.setting("pairwise_judge")
        has_judges = is_live or "judgments" in kinds
        in_use = {
            "live": is_live,
            "pairwise": self.setting("pairwise_judge"),
            "panel": has_judges,
            "calibration": self.setting("aggregate") == "calibrated",
            "agreement": has_judges or n_raters > 1,
            "evals": store.evals(entry.load_id for entry in inputs),
            "audit": "audit" in kinds,
            "reference": self.setting("reference"),
            "gate": any(map(self.setting, RULE_SETTINGS)),
        }
        return [feature for feature, is_used in in_use.items() if not is_used]

    def _in_dialect(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        if "segment" not in settings:
            return dict(settings)
        from rankmart.warehouse.user_sql import segment_predicate

        segments = {
            name: segment_predicate(name, sql, self.target.dialect)
            for name, sql in settings["segment"].items()
        }
        return {**settings, "segment": segments}
