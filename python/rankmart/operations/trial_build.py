"""Runs the first models on inputs in a scratch database, so that `validate` counts as they do."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from rankmart.errors import RankmartError
from rankmart.inputs import Dataset, Kind
from rankmart.warehouse.connection import Connection
from rankmart.warehouse.file_target import FileTarget
from rankmart.warehouse.store import Selected, Store

# Those that decide which queries are scored, and which results have a label.
_SETTINGS = (
    "metric depth pool_depth grade_map gain latin_language seed sample sample_by"
    " sample_min sample_weight aggregate min_votes clip_grades"
)


class Named(NamedTuple):
    kind: Kind
    name: str
    dataset: Dataset


class Coverage(NamedTuple):
    n_results: int
    n_labelled: int
    share: float


class TrialBuild(NamedTuple):
    query_set: set[str]
    # By system.
    coverage: dict[str, Coverage]
    # Why there is no coverage, if the models refused the inputs.
    refusal: str | None = None


def trial_build(inputs: Sequence[Named], settings: Mapping[str, Any], scores: bool) -> TrialBuild:
    """Without live judges, so it finds the coverage that they would start from."""
    flags = {name: settings[name] for name in _SETTINGS.split()}
    if settings["judge"]:
        flags["min_votes"] = None
    request = {"flags": flags, "demo": False, "file_kinds": ["qrels"]}
    with tempfile.TemporaryDirectory(prefix="rankmart-") as folder:
        target = FileTarget(Path(folder, "scratch.duckdb"), verbose=False)
        with target.exclusive():
            with target.connect() as connection:
                _store(Store(connection), inputs, settings["grade_map"])
            with target.draft(request, "+int_rankmart__population") as connection:
                query = f"select query_id from {connection.ref('int_rankmart__population')}"
                query_set = {query_id for (query_id,) in connection.rows(query).values}
            if not scores:
                return TrialBuild(query_set, {})
            try:
                with target.draft(request, "+rankmart__coverage") as connection:
                    return TrialBuild(query_set, _coverage(connection))
            except RankmartError as error:
                return TrialBuild(query_set, {}, str(error))


def _store(store: Store, inputs: Sequence[Named], grade_map: Mapping[str, Any]) -> None:
    store.create()
    selection = []
    for place, (kind, name, dataset) in enumerate(inputs):
        (load,) = store.add(kind, str(place), [dataset], grade_map)
        selection.append(Selected(kind, name, load.load_id, name, "load"))
    store.select(selection)


def _coverage(connection: Connection) -> dict[str, Coverage]:
    found = connection.rows(
        "select system_name, n_results, n_gold + n_judge, coverage"
        f" from {connection.ref('rankmart__coverage')}"
    )
    return {name: Coverage(*figures) for name, *figures in found.values}
