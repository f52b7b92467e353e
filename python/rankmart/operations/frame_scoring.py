"""Scores one run in memory, by the macros of the models and with no store."""

import json
import warnings
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import polars as pl

from rankmart.common.macros import Macros
from rankmart.common.settings import checked_settings
from rankmart.errors import InputError, SettingsError
from rankmart.inputs import (
    Dataset,
    Kind,
    ReadOptions,
    find_sources,
    parse_columns,
    parse_grade_map,
    read,
)
from rankmart.warehouse.connection import Connection
from rankmart.warehouse.engine.context import macros_on
from rankmart.warehouse.in_memory import frames_as_tables

_SETTINGS = "metric preset gain threshold depth nothing_relevant grade_map fractional_grades"


def score(run: Any, qrels: Any, arguments: Mapping[str, Any]) -> pl.DataFrame:
    given = dict(arguments)
    columns = parse_columns(given.pop("columns", None) or ())
    if unknown := given.keys() - _SETTINGS.split():
        raise SettingsError(
            f"score() does not take {min(unknown)}. evaluate() takes every setting."
        )
    flags = json.dumps(checked_settings(given))
    settings = _macros(flags).settings(may_be_demo=False)
    options = ReadOptions(
        columns,
        parse_grade_map(settings["grade_map"]),
        fractional_grades=settings["fractional_grades"],
    )
    ranked, votes = _read("runs", run, options), _read("qrels", qrels, options).votes
    if set(ranked.lists["query_id"]).isdisjoint(votes["query_id"]):
        raise InputError(
            "The run and the labels share no query id. The run has ids such as"
            f" {ranked.lists['query_id'][0]!r}, and the labels have ids such as"
            f" {votes['query_id'][0]!r}. Ids match only as written."
        )
    if not ranked.results.is_empty() and set(votes["doc_id"]).isdisjoint(ranked.results["doc_id"]):
        warnings.warn(
            "The run and the labels share no document id. The run has ids such as"
            f" {ranked.results['doc_id'][0]!r}, and the labels have ids such as"
            f" {votes['doc_id'][0]!r}. Ids match only as written.",
            stacklevel=3,
        )
    if absent := set(votes["query_id"]).difference(ranked.lists["query_id"]):
        warnings.warn(
            f"The run lacks {len(absent):,} of the labelled queries, such as {min(absent)!r}.",
            stacklevel=3,
        )
    has_raters = bool((votes["rater"] != "").any() or votes["is_final"].any())
    frames = {"run_results": ranked.results, "run_lists": ranked.lists, "votes": votes}
    with frames_as_tables(frames) as connection:
        _check_gains(connection, flags, votes)
        values = connection.rows(_query(flags, has_raters)).values
    return pl.DataFrame(
        values, {"query_id": pl.String, "metric": pl.String, "value": pl.Float64}, orient="row"
    )


def _read(kind: Kind, given: Any, options: ReadOptions) -> Dataset:
    first, *others = (
        data for source in find_sources(kind, given) for data in read(kind, source, options)
    )
    if others:
        raise InputError("The run holds several systems. Score one at a time, or use evaluate().")
    for note in first.notes:
        warnings.warn(note, stacklevel=4)
    return first


def _check_gains(connection: Connection, flags: str, votes: pl.DataFrame) -> None:
    settings = _macros(flags).settings(may_be_demo=False)
    # Grades up to 3 suit either named gain, and the checks would take as long as the scoring.
    if "=" in settings["gain"] or (votes["grade"] > 3).any():
        macros_on(connection, request={"flags": json.loads(flags)}).check_gains(
            settings, "select * from votes"
        )


@lru_cache(maxsize=64)
def _macros(flags: str) -> Macros:
    return Macros(request={"flags": json.loads(flags)})


@lru_cache(maxsize=64)
def _query(flags: str, has_raters: bool) -> str:
    macros = _macros(flags)
    settings = macros.settings(may_be_demo=False)
    names = ", ".join(
        macros.literal(row["metric"]) for row in macros.parse_metrics(settings["metric"])
    )
    return (
        f"select query_id, metric, value from ({macros.score_frames(settings, has_raters)})"
        f" order by list_position([{names}], metric), query_id"
    )
