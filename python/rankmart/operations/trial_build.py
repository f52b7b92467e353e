"""Evaluates inputs in a scratch database, so that `validate` refuses what the models do."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from rankmart.common.macros import Macros
from rankmart.errors import RankmartError
from rankmart.inputs import Dataset, Kind
from rankmart.operations.loading import refuse_conflicting_grades, under_free_name
from rankmart.warehouse.connection import Connection
from rankmart.warehouse.file_target import FileTarget
from rankmart.warehouse.store import Selected, Store

# How far to build: "queries" for inputs that are no whole evaluation, and only "population" beside
# a project's relations, whose columns the settings may name.
Extent = Literal["population", "queries", "scores"]

# No judge is called and nothing is resampled. The user's ledger and history are not touched.
_ASIDE = dict.fromkeys(["suite", "ledger", "ledger_schema", "reference"]) | {
    "max_judgments": 0,
    "test": "t",
    "accept": False,
}
_WITHOUT_DROPS = {"max_drop": [], "max_relative_drop": [], "require_rules": False}
_WITHOUT_JUDGES: dict[str, Any] = {
    "judge": [],
    "pairwise_judge": [],
    "min_votes": None,
    "calibrate": False,
}


class Named(NamedTuple):
    kind: Kind
    name: str
    dataset: Dataset
    source_file: str
    # The same for the same content.
    digest: str
    grade_map: Mapping[str, int]


class Coverage(NamedTuple):
    n_results: int
    n_labelled: int
    share: float


@dataclass
class TrialBuild:
    query_set: set[str] = field(default_factory=set)
    queries_with_text: set[str] = field(default_factory=set)
    # By system, as live judges would find it.
    coverage: dict[str, Coverage] = field(default_factory=dict)
    # The code, system and message of each caution on ids that do not join, or rows of a log.
    cautions: list[tuple[Any, ...]] = field(default_factory=list)
    refusal: str | None = None


def trial_build(inputs: Sequence[Named], settings: Mapping[str, Any], extent: Extent) -> TrialBuild:
    trial = TrialBuild()
    with tempfile.TemporaryDirectory(prefix="rankmart-") as folder:
        target = FileTarget(Path(folder, "scratch.duckdb"), verbose=False)
        try:
            with target.exclusive():
                _build(trial, target, inputs, settings, extent)
        except RankmartError as error:
            trial.refusal = str(error)
    return trial


def _build(
    trial: TrialBuild,
    target: FileTarget,
    inputs: Sequence[Named],
    settings: Mapping[str, Any],
    extent: Extent,
) -> None:
    Macros(request={"flags": {}}).gate_rules(settings)
    flags = {**settings, **_ASIDE, **(_WITHOUT_DROPS if settings["reference"] else {})}
    request = {"flags": flags, "demo": False, "file_kinds": ["qrels"]}
    with target.connect() as connection:
        _store(Store(connection), inputs)
    with target.draft(request, "+int_rankmart__population") as connection:
        query = f"select query_id, query_text from {connection.ref('int_rankmart__population')}"
        texts = dict(connection.rows(query).values)
        trial.query_set = set(texts)
        trial.queries_with_text = {query_id for query_id, text in texts.items() if text}
    if extent == "population":
        return
    with target.draft(
        request, *([] if extent == "scores" else ["+rankmart__queries"])
    ) as connection:
        if extent == "queries":
            return
        trial.coverage = _coverage(connection)
        trial.cautions = connection.rows(
            f"select code, system_name, message from {connection.ref('rankmart__cautions')}"
            " where code like '%ids_differ' or code like '%impression%' order by all"
        ).values
    if settings["judge"] and any(named.kind in ("judgments", "clicks") for named in inputs):
        # Without the live votes, the recorded ones could fall short of the votes that a pair needs.
        alone = request | {"flags": flags | _WITHOUT_JUDGES}
        with target.draft(alone, "+rankmart__coverage") as connection:
            trial.coverage = _coverage(connection)


def _store(store: Store, inputs: Sequence[Named]) -> None:
    store.create()
    selection: dict[tuple[Kind, str], Selected] = {}
    for kind, name, dataset, source_file, digest, grade_map in inputs:
        (load,) = store.find(digest) or store.add(kind, digest, [dataset], grade_map)
        if free := under_free_name(
            selection, Selected(kind, name, load.load_id, source_file, "load")
        ):
            selection[kind, free.name] = free
    refuse_conflicting_grades(store, [*selection.values()], "qrels", only_unnamed=True)
    refuse_conflicting_grades(store, [*selection.values()], "audit", only_unnamed=True)
    store.select([*selection.values()])


def _coverage(connection: Connection) -> dict[str, Coverage]:
    found = connection.rows(
        "select system_name, n_results, n_gold + n_judge, coverage"
        f" from {connection.ref('rankmart__coverage')}"
    )
    return {name: Coverage(*figures) for name, *figures in found.values}
