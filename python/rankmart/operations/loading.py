"""Brings files and frames into the store: all of them, or none."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import polars as pl

from rankmart.common.macros import input_kinds
from rankmart.common.progress import progress_bar
from rankmart.errors import InputError
from rankmart.inputs import Dataset, Kind, ReadOptions, Source, find_sources, scale_of
from rankmart.inputs.columns import ROLES, absent_column_text
from rankmart.inputs.formats.frames import is_by_query
from rankmart.inputs.rules import conflicting_votes
from rankmart.inputs.sources import JOINER, as_one
from rankmart.operations.kept_grades import HUMAN_KINDS, with_unique_names
from rankmart.operations.read_ahead import ReadAhead
from rankmart.warehouse.connection import Connection
from rankmart.warehouse.store import FROM_FOLDER, Selected, Store

KINDS: list[Kind] = input_kinds()
_NAMED_KINDS = ("runs", "judgments")


@dataclass(frozen=True)
class Loaded:
    """One run, one judge's votes, or one file of labels, queries or documents."""

    kind: Kind
    name: str
    n_rows: int
    # False when the store held the same content already.
    is_new: bool
    notes: tuple[str, ...]


class EvalRun(NamedTuple):
    name: str
    source_file: str
    dataset: Dataset

    @property
    def is_ranking(self) -> bool:
        return self.dataset.trials["n_results"].count() > 0


def all_sources(given: Mapping[Kind, Any]) -> list[tuple[Kind, Source]]:
    entries = [(kind, *entry) for kind in KINDS for entry in _entries(given.get(kind))]
    if sum(isinstance(item, str) and item.rpartition("=")[2] == "-" for *_, item in entries) > 1:
        raise InputError("Standard input (-) can be read only once. Name files for the others.")
    found = [
        (kind, each) for kind, name, item in entries for each in find_sources(kind, item, name)
    ]
    log = [entry for entry in found if entry[0] in ("clicks", "click_events")]
    return [entry for entry in found if entry not in log] + (
        [("clicks", as_one(log))] if log else []
    )


def store_sources(
    store: Store, files: ReadAhead, is_adding: bool, is_fresh: bool = False
) -> tuple[list[Selected], list[Loaded]]:
    """Stores the sources that are new.

    When adding, they also become current. Otherwise the caller makes them current after scoring. An
    added file replaces the input of the same name, except that human grades are always added to the
    earlier ones. With `is_fresh`, they replace all current grades of their kind.
    """
    sources, options = files.sources, files.options
    if not sources:
        return [], []
    with store.loading(), progress_bar("Loading", len(sources)) as progress:
        store.create()
        earlier = {(e.kind, e.name): e for e in store.current()} if is_adding else {}
        named: dict[tuple[Kind, str], Selected] = {}
        report = []
        n_stored = 0

        def show(n_rows: int) -> None:
            nonlocal n_stored
            n_stored += n_rows
            progress.advance(0, f"{n_stored:,} rows stored")

        contents = files.contents(store.find)
        for (kind, source), (content, datasets) in zip(sources, contents, strict=True):
            loads = store.find(content)
            is_new = not loads
            grade_map = stated_grade_map(kind, source, options)
            for load in loads or store.add(kind, content, datasets, grade_map, show):
                name = input_name(source, load.part)
                # A name that is loaded again keeps its place, so the baseline stays the baseline.
                place = earlier.get((kind, name), source)
                by = ("load" if is_adding else "evaluate") + FROM_FOLDER * place.is_from_folder
                entry = Selected(kind, name, load.load_id, source.label, by)
                if free := under_free_name(named, entry):
                    named[kind, free.name] = free
                    report.append(Loaded(kind, free.name, load.n_rows, is_new, load.notes))
            progress.advance(1, f"{n_stored:,} rows stored")

        report = _with_columns_settled(report, options, may_refuse=not is_adding)
        new = list(named.values())
        earlier = {key: e for key, e in earlier.items() if not _is_replaced_log(e, new)}
        for kind in HUMAN_KINDS:
            refuse_conflicting_grades(store, new, kind, only_unnamed=True)
        grades = [
            entry
            for entry in earlier.values()
            if entry.kind in HUMAN_KINDS
            and not any(
                entry.load_id == other.load_id or (is_fresh and entry.kind == other.kind)
                for other in new
            )
        ]
        others = {key: entry for key, entry in earlier.items() if entry.kind not in HUMAN_KINDS}
        selection = with_unique_names([*grades, *(others | named).values()])
        if is_adding:
            store.select(selection)
    return selection, report


def _is_replaced_log(earlier: Selected, new: Sequence[Selected]) -> bool:
    """The files of a log are counted together, so they can only be replaced together."""
    names = set(earlier.name.split(JOINER)) if earlier.kind == "clicks" else set()
    again = names & {name for e in new if e.kind == "clicks" for name in e.name.split(JOINER)}
    if again and again != names:
        raise InputError(
            f"The search log was loaded from several files at once ({earlier.source_file})."
            " To replace one of them, name all of them again."
        )
    return bool(again)


def _with_columns_settled(
    loaded: Sequence[Loaded], options: ReadOptions, may_refuse: bool
) -> list[Loaded]:
    """One --column serves every file, so it is a mistake only if no file has that column."""
    settled = list(loaded)
    for ours, theirs in options.columns.items():
        prefix, _, role = ours.rpartition(".")
        remark = absent_column_text(role, theirs)
        concerned = [e for e in settled if prefix in ("", e.kind) and role in ROLES[e.kind]]
        if not all(any(note.endswith(remark) for note in e.notes) for e in concerned):
            settled = [
                replace(e, notes=tuple(note for note in e.notes if not note.endswith(remark)))
                for e in settled
            ]
        elif concerned and may_refuse:
            raise InputError(
                f"--column {ours}={theirs} matches nothing, since no input has a column {theirs!r}."
                " Correct the name, or leave the flag out."
            )
    return settled


def stated_grade_map(kind: Kind, source: Source, options: ReadOptions) -> Mapping[str, int]:
    """Returns the grade map to store with a load, from which the models tell that its scale is
    stated.
    """
    scale = scale_of(kind, source, options)
    return scale.grade_map if kind == "qrels" or scale.asked_as else {}


def store_evals(
    connection: Connection, evals: Sequence[EvalRun], others: Sequence[Selected]
) -> list[Selected]:
    """Stores each eval as a run. Its timings make it unique, so its digest is only a name."""
    for entry in others:
        if entry.kind == "runs" and entry.name in {run.name for run in evals}:
            raise InputError(
                f"The eval {entry.name} has the same name as the run from {entry.source_file}."
                " Rename the eval."
            )
    with connection.transaction():
        store = Store(connection)
        store.create()
        stored = []
        for run in evals:
            (load,) = store.add("runs", secrets.token_hex(32), [_as_stored(run, evals)], {})
            stored.append(Selected("runs", run.name, load.load_id, run.source_file, "evaluate"))
        if any(run.dataset.votes.height for run in evals):
            refuse_conflicting_grades(store, [*others, *stored], "qrels", "runs")
    return stored


def _as_stored(run: EvalRun, evals: Sequence[EvalRun]) -> Dataset:
    scores, queries = run.dataset.scores, run.dataset.queries
    scorers = pl.Enum(scores["scorer"].unique(maintain_order=True))
    order = pl.col("scorer").cast(scorers).to_physical().cast(pl.Int32) + 1
    # Where an id is shared, judges must see the text that was searched for.
    for other in evals:
        if other.is_ranking and not run.is_ranking:
            queries = queries.join(other.dataset.queries, on="query_id", how="anti")
    return replace(run.dataset, scores=scores.with_columns(scorer_order=order), queries=queries)


def refuse_shared_ids(evals: Sequence[EvalRun]) -> None:
    """Refuses case ids that two evals share, since an id can have only one set of metadata."""
    cases = pl.concat(run.dataset.trials.select("query_id", "case_digest") for run in evals)
    shared = cases.unique().filter(pl.col("query_id").is_duplicated())["query_id"].sort()
    if len(shared):
        raise InputError(
            f"Two evals give the id {shared[0]} to different inputs, so its stratum or weight is"
            " unclear. Give those cases other ids, or run the evals separately."
        )


def input_name(source: Source, part: str | None) -> str:
    if part is None:
        return source.name
    return f"{source.name}:{part}" if source.named else part


def _entries(given: Any) -> Iterator[tuple[str | None, Any]]:
    if isinstance(given, Mapping) and not is_by_query(given):
        yield from ((str(name), item) for name, item in given.items())
    elif isinstance(given, list | tuple):
        yield from ((None, item) for item in given)
    elif given is not None:
        yield None, given


def under_free_name(named: Mapping[tuple[Kind, str], Selected], new: Selected) -> Selected | None:
    """Returns the input under a name that is free, or None if the same content is there already."""
    taken = named.get((new.kind, new.name))
    if taken is None:
        return new
    if taken.load_id == new.load_id:
        return None
    if new.kind in _NAMED_KINDS:
        raise InputError(
            f"{taken.source_file} and {new.source_file} would both be named {new.name}. Give them"
            " different names, as NAME=FILE."
        )
    return under_free_name(named, new._replace(name=f"{new.name} (again)"))


def refuse_conflicting_grades(
    store: Store, selection: Sequence[Selected], *kinds: Kind, only_unnamed: bool = False
) -> None:
    """A named rater's later file corrects the earlier one. Without a name, that is not clear."""
    files = {entry.load_id: entry.source_file for entry in selection if entry.kind in kinds}
    if len(files) < 2:
        return
    votes = store.read("votes", files)
    if only_unnamed:
        votes = votes.filter(rater="")
    keys = ["query_id", "doc_id", "rater", "is_final"]
    conflicts = (
        votes.join(conflicting_votes(votes), keys, "semi", maintain_order="left")
        .group_by(keys)
        .agg("exact_grade", "load_id")
        .sort(keys)
    )
    if conflicts.height:
        first = conflicts.row(0, named=True)
        grades = zip(first["exact_grade"], first["load_id"], strict=True)
        raise InputError(
            f"Query {first['query_id']}, document {first['doc_id']} has the grade "
            + " and ".join(f"{grade:g} in {files[load_id]}" for grade, load_id in grades)
            + f" ({conflicts.height} such pairs). Keep one grade, name the raters as in"
            f" --{kinds[0]} NAME=FILE, or add the correction afterwards with `rankmart build`."
        )
