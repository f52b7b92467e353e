"""One command's work on a target: its settings, its files, and what it asks of dbt."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from rankmart._git import git_state
from rankmart._history import import_reference
from rankmart._loading import KINDS, Loaded, all_sources, store_sources
from rankmart._settings import (
    DEFINITIONS,
    RULE_SETTINGS,
    checked_settings,
    given_settings,
    read_settings_file,
)
from rankmart.errors import SettingsError
from rankmart.inputs import ReadOptions, parse_columns, parse_grade_map
from rankmart.warehouse.connection import Connection
from rankmart.warehouse.store import Selected, Store
from rankmart.warehouse.target import LOCATION, FileTarget, find_target


class Job:
    def __init__(self, arguments: Mapping[str, Any]) -> None:
        """The arguments are inputs, the target's location and settings, each by its own name."""
        given = dict(arguments)
        self.inputs = {kind: given.pop(kind, None) for kind in KINDS}
        self.has_inputs = any(item is not None for item in self.inputs.values())
        columns = given.pop("columns", None) or ()
        location = {name: given.pop(name) for name in LOCATION if name in given}
        self.names_a_target = any(location.get(name) for name in LOCATION if name != "verbose")
        self._flags = checked_settings(given)
        self.target = find_target(**location)
        self._file = read_settings_file(self.target.folder)

        self.read_options = ReadOptions(
            parse_columns(columns), parse_grade_map(self.setting("grade_map"))
        )
        self.request: dict[str, Any] = {
            "flags": self._in_dialect(self._flags),
            "file": self._in_dialect(self._file),
            "demo": False,
        }
        self._selection: list[Selected] | None = None

    def setting(self, name: str) -> Any:
        """For the few settings that act before dbt runs, or without it."""
        given = given_settings([name], self._flags, self.target.var, self._file)
        return given.get(name, DEFINITIONS[name]["default"])

    def add_inputs(self) -> list[Loaded]:
        sources = all_sources(self.inputs)
        with self.target.connect() as connection:
            return store_sources(connection, sources, self.read_options, is_adding=True)[1]

    def use_only_inputs(self) -> list[Loaded]:
        """Stores the files named, and asks for exactly those to be scored."""
        sources = all_sources(self.inputs)
        with self.target.connect() as connection:
            self._selection, loaded = store_sources(
                connection, sources, self.read_options, is_adding=False
            )
        self.request["file_kinds"] = sorted({entry.kind for entry in self._selection})
        self.request["inputs"] = [
            {
                "input_kind": entry.kind,
                "input_name": entry.name,
                "input_position": position,
                "load_id": entry.load_id,
                "source_file": entry.source_file,
            }
            for position, entry in enumerate(self._selection, start=1)
        ]
        return loaded

    def use_demo(self) -> None:
        """The settings file describes the user's own data, so the demo leaves it aside."""
        if not isinstance(self.target, FileTarget):
            raise SettingsError("The demo stays out of your own project. Run it with --db PATH.")
        self._file = {}
        self.request.update(demo=True, seed_demo=True, file={})

    def build(self) -> None:
        with self.target.connect() as connection:
            # A store of a newer format is refused here, before dbt changes anything.
            store = Store(connection)
            inputs = store.current() if self._selection is None else self._selection
            n_raters = store.count_raters(e.load_id for e in inputs if e.kind == "qrels")
            if reference := self.setting("reference"):
                self.request["flags"]["reference"] = import_reference(connection, reference)
        self.request["git"] = git_state(self.target.folder)
        if isinstance(self.target, FileTarget):
            self.request["idle_features"] = self._idle_features(inputs, n_raters)
        self.target.build(self.request)
        if self._selection is not None:
            with self.target.connect() as connection:
                Store(connection).select(self._selection)

    @contextmanager
    def draft(self, *models: str) -> Iterator[Connection]:
        """Builds some models aside, on the files named or else the current inputs."""
        with self.target.exclusive():
            if self.has_inputs:
                self.use_only_inputs()
            with self.target.draft(self.request, *models) as connection:
                yield connection

    def _idle_features(self, inputs: Sequence[Selected], n_raters: int) -> list[str]:
        """The folders of models that have nothing to do. Only where no var can feed them."""
        kinds = {entry.kind for entry in inputs}
        is_live = self.request["demo"] or self.setting("judge") or self.setting("pairwise_judge")
        has_judges = is_live or "judgments" in kinds
        in_use = {
            "live": is_live,
            "pairwise": self.setting("pairwise_judge"),
            "panel": has_judges,
            "calibration": self.setting("aggregate") == "calibrated",
            "agreement": has_judges or n_raters > 1,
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
