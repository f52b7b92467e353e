"""Looks for inputs that load, but do not fit together. It stores nothing and asks no judge."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import polars as pl

from rankmart.common.formatting import percent
from rankmart.common.text import normalise
from rankmart.inputs import Dataset, Kind
from rankmart.inputs.runs import MISRANKED, RISING
from rankmart.operations.trial_build import Coverage, Extent, Named, trial_build

_EXAMPLES = 3


@dataclass(frozen=True)
class Finding:
    severity: Literal["error", "warning", "note"]
    code: str
    # The system, judge or file that it concerns.
    input_name: str
    message: str


def findings(
    inputs: Iterable[Named], depth: int, settings: Mapping[str, Any], relations: Sequence[str]
) -> Iterator[Finding]:
    """`relations` are the kinds of input that a project supplies, which are not read here."""
    # Only the top of each run is kept, so that large runs fit in memory together.
    kept = [named._replace(dataset=_top(named.dataset, depth)) for named in inputs]

    def frames(table: str, *kinds: Kind) -> pl.DataFrame:
        chosen = [named.dataset for named in kept if not kinds or named.kind in kinds]
        empty = _top(Dataset(), depth)
        joined: pl.DataFrame = pl.concat(getattr(data, table) for data in [empty, *chosen])
        return joined

    labels = (
        frames("votes", "qrels", "judgments")
        .drop_nulls("grade")
        .select("query_id", "doc_id")
        .unique()
    )
    listed = _ids(frames("queries", "queries"), "query_id")
    labelled = _ids(labels, "query_id")
    has_runs = any(named.kind == "runs" for named in kept)
    has_judges = bool(settings["judge"] or settings["pairwise_judge"])
    has_votes = any(named.kind in ("judgments", "clicks") for named in kept)
    is_whole = (has_runs and bool(labelled or has_judges)) or has_votes
    extent: Extent = "population" if relations else "scores" if is_whole else "queries"
    trial = trial_build(kept, settings, extent)
    if relations:
        message = f"The project's {', '.join(relations)} are left out here, so the settings and the"
        message += " coverage are not checked. `rankmart build` checks them."
        yield Finding("note", "relations", "evaluation", message)
    query_set, coverage = trial.query_set, trial.coverage
    if trial.refusal:
        yield Finding("error", "not_scorable", "evaluation", trial.refusal)
    for code, system_name, message in trial.cautions:
        yield Finding("warning", code, system_name or "evaluation", message)
    catalogue = _ids(frames("docs", "docs"), "doc_id")

    for kind, name, data, *_ in kept:
        # _check_order says the same, with the queries.
        notes = (note for note in data.notes if f": {MISRANKED}" not in note)
        yield from (
            Finding("warning" if f": {RISING}" in note else "note", "reading", name, note)
            for note in notes
        )
        if kind == "runs":
            yield from _check_order(name, data.lists)
            yield from _check_run_queries(name, data.lists, query_set, labelled)
            top = data.results.filter(pl.col("query_id").is_in(query_set))
            if name in coverage and coverage[name].n_results:
                yield _coverage(name, coverage[name], top, labels, depth, settings["min_coverage"])
        elif kind in ("qrels", "judgments", "audit"):
            yield _grades(kind, name, data.votes)
            outside = _ids(data.votes, "query_id") - query_set
            if listed:
                yield from _unknown("query", name, outside, listed, "--queries")
        if catalogue:
            outside = (_ids(data.results, "doc_id") | _ids(data.votes, "doc_id")) - catalogue
            yield from _unknown("doc", name, outside, catalogue, "--docs")

    has_text = pl.any_horizontal(pl.exclude("^.*_id$").str.strip_chars() != "")
    retrieved = _ids(frames("results").filter(pl.col("query_id").is_in(query_set)), "doc_id")
    for kind, key, needed in (("queries", "query_id", query_set), ("docs", "doc_id", retrieved)):
        described = frames(kind)
        with_text = trial.queries_with_text if kind == "queries" else set()
        if missing := needed - with_text - _ids(described.filter(has_text), key):
            yield Finding(
                "warning" if described.height else "note",
                "missing_text",
                kind,
                f"{len(missing):,} of the {len(needed):,} {kind} in use have no text"
                f" ({_examples(missing)}). A live judge would skip them; give texts with --{kind}.",
            )


def _check_order(name: str, lists: pl.DataFrame) -> Iterator[Finding]:
    for column, code, problem in (
        ("n_tied", "tied_scores", "tie with the score above, and are ordered by document id"),
        (
            "n_misranked",
            "rank_contradicts_score",
            "have a rank that contradicts their score, and are ordered by score",
        ),
    ):
        if queries := _ids(lists.filter(pl.col(column) > 0), "query_id"):
            yield Finding(
                "warning",
                code,
                name,
                f"{lists[column].sum():,} results {problem} (queries {_examples(queries)})."
                " To keep the engine's own order, add --column engine_score=score, with the name"
                " that the file gives its scores.",
            )
    if failed := _ids(lists.filter(status="failed"), "query_id"):
        message = f"{len(failed):,} queries are marked failed ({_examples(failed)})."
        yield Finding("warning", "failed_queries", name, message)


def _check_run_queries(
    name: str, lists: pl.DataFrame, query_set: set[str], labelled: set[str]
) -> Iterator[Finding]:
    answered = _ids(lists, "query_id")
    if labelled and not answered & labelled:
        yield Finding(
            "warning",
            "no_query_overlap",
            name,
            "The run shares no query with the labels, so it would score 0. The run has"
            f" {_examples(answered)}, and the labels have {_examples(labelled)}."
            + _near_miss(answered, labelled),
        )
        return
    yield from _unknown("query", name, answered - query_set, query_set, "the query set")
    if missing := query_set - answered:
        message = f"{len(missing):,} of {len(query_set):,} queries have no results"
        message += f" ({_examples(missing)})."
        yield Finding("warning", "unanswered_queries", name, message)


def _coverage(
    name: str, counted: Coverage, top: pl.DataFrame, voted: pl.DataFrame, depth: int, floor: float
) -> Finding:
    message = (
        f"{counted.n_labelled:,} of {counted.n_results:,} results in the top {depth} have a label"
        f" ({percent(counted.share)})."
    )
    if counted.share >= floor:
        return Finding("note", "coverage", name, message)
    message += " That is too low to trust."
    if not counted.n_labelled:
        has_votes = top.join(voted, on=["query_id", "doc_id"], how="semi").height
        message += " Its results have too few usable votes: see --min-votes." * bool(has_votes)
    return Finding("warning", "low_coverage", name, message)


def _grades(kind: Kind, name: str, votes: pl.DataFrame) -> Finding:
    counts = votes["grade"].drop_nulls().value_counts().sort("grade").rows()
    n_pairs = votes.n_unique(["query_id", "doc_id"])
    what = (
        f"{votes.height:,} votes on {n_pairs:,} pairs"
        if n_pairs < votes.height
        else f"{n_pairs:,} labels"
    )
    message = f"{what} on {votes['query_id'].n_unique():,} queries; by grade, "
    message += ", ".join(f"{grade}: {count:,}" for grade, count in counts) + "."
    if not any(grade > 3 or (grade < 0 and kind == "judgments") for grade, _ in counts):
        return Finding("note", "grades", name, message)
    way_out = "--clip-grades" if kind == "judgments" else "--grade-map"
    message += f" Some grades lie outside the judges' scale of 0-3. See {way_out}."
    return Finding("warning", "grade_scale", name, message)


def _unknown(what: str, name: str, ids: set[str], known: set[str], where: str) -> Iterator[Finding]:
    if ids:
        message = f"{len(ids):,} {what} ids are not in {where} ({_examples(ids)})."
        yield Finding("warning", f"unknown_{what}_ids", name, message + _near_miss(ids, known))


def _near_miss(ids: set[str], known: set[str]) -> str:
    """Points out ids that differ only in spelling, since ids match only as written."""

    def loosely(id_: str) -> str:
        return normalise(id_).removesuffix(".0").lstrip("0")

    spellings = {loosely(id_): id_ for id_ in sorted(known)}
    for id_ in sorted(ids):
        if loosely(id_) in spellings:
            return f" Ids match exactly as written: {id_!r} is not {spellings[loosely(id_)]!r}."
    return ""


def _ids(frame: pl.DataFrame, column: str) -> set[str]:
    return set(frame[column].unique())


def _examples(ids: set[str]) -> str:
    return ", ".join(sorted(ids)[:_EXAMPLES]) + (", ..." if len(ids) > _EXAMPLES else "")


def _top(data: Dataset, depth: int) -> Dataset:
    results = data.results.filter(pl.col("rank") <= depth)
    return replace(data, results=results.cast({"query_id": pl.String}))
