"""What reading an input yields: checked frames in the shapes that the store keeps."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import polars as pl

Kind = Literal[
    "runs", "qrels", "queries", "docs", "judgments", "pairs", "audit", "clicks", "click_events"
]

# rank is 1..n in the one scoring order, with no gaps.
RESULTS = pl.Schema(
    {"query_id": pl.Categorical(), "doc_id": pl.String(), "rank": pl.Int32(), "score": pl.Float64()}
)
# One row for each query that a run mentions, also when it is empty or its status is "failed".
# n_tied counts results whose score equals the one above; n_misranked counts results whose stated
# rank is better than that of a result above them with a higher score.
LISTS = pl.Schema(
    {
        "query_id": pl.String,
        "n_results": pl.Int32,
        "status": pl.String,
        "latency_ms": pl.Float64,
        "n_tied": pl.Int32,
        "n_misranked": pl.Int32,
    }
)
# Gold has one row per pair and rater ("" when the file names none); is_final marks a grade that
# overrules the raters. Judgments keep every row, and an unreadable grade there is null.
# An audit is as gold, with the code of its sheet's draw. A list of pairs has no grades.
# grade is exact_grade, rounded.
VOTES = pl.Schema(
    {
        "query_id": pl.String,
        "doc_id": pl.String,
        "rater": pl.String,
        "grade": pl.Int32,
        "is_final": pl.Boolean,
        "exact_grade": pl.Float64,
        "draw": pl.String,
    }
)
QUERIES = pl.Schema({"query_id": pl.String, "query_text": pl.String})
# Every other column of a query, language and weight included, by lower-case name. value_type is
# "integer", "number" or "text", the same for all of a field's rows. Blank cells have no row.
QUERY_FIELDS = pl.Schema(
    {"query_id": pl.String, "field": pl.String, "value": pl.String, "value_type": pl.String}
)
# fields is a JSON object of the other columns that are not blank, as text, or null.
DOCS = pl.Schema({"doc_id": pl.String, "title": pl.String, "text": pl.String, "fields": pl.String})

# What the macros counted_results and counted_searches make of a search log.
LOGGED_RESULTS = pl.Schema(
    dict.fromkeys(["system_name", "query_id", "query_text", "doc_id"], pl.String())
    | {"shown_at": pl.Float64()}
    | dict.fromkeys(["impressions", "clicks", "unshown_clicks", "n_impossible"], pl.Int64())
    | {"is_of_date": pl.Boolean()}
)
LOGGED_SEARCHES = pl.Schema(
    {
        "system_name": pl.String(),
        "data_date": pl.Date(),
        "n_results": pl.Int64(),
        "n_clicks": pl.Int64(),
    }
    | {"first_click": pl.Float64(), "is_converted": pl.Boolean(), "has_repeats": pl.Boolean()}
    | {"n_searches": pl.Int64()}
)

# The rest is what a Python eval adds to a run. A case is a query, and repeats count from 1.
_TRIAL: dict[str, pl.DataType] = {"query_id": pl.String(), "repeat_number": pl.Int32()}
_USAGE: dict[str, pl.DataType] = {
    "latency_ms": pl.Float64(),
    "input_tokens": pl.Int64(),
    "output_tokens": pl.Int64(),
    "cost_usd": pl.Float64(),
}
# One row for each case and repeat. Values are text as it is, and anything else as JSON. status is
# "ok" or "failed". n_results is null unless the task returned a ranking. custom_columns is a JSON
# object. case_digest stands for the input alone: cases are paired only where it is equal.
TRIALS = pl.Schema(
    _TRIAL
    | dict.fromkeys(["case_digest", "input", "expected", "output", "status", "error"], pl.String())
    | {"n_results": pl.Int32(), "n_calls": pl.Int32(), "n_cached_calls": pl.Int32()}
    | _USAGE
    | {"custom_columns": pl.String()}
)
# One row for each trial and scorer. value is null unless status is "ok": the others are "error",
# "declined" and "task_failed". human_value is a person's score of this very output.
SCORES = pl.Schema(
    _TRIAL
    | {"scorer": pl.String(), "value": pl.Float64(), "status": pl.String(), "reason": pl.String()}
    | {"higher_is_better": pl.Boolean(), "uses_llm": pl.Boolean(), "human_value": pl.Float64()}
)
# span_number counts from 1 within a trial, depth first. span_kind is "task", "scorer", "span" or
# "llm". Usage is that of the span and all below it, and start_ms is from the start of the trial.
SPANS = pl.Schema(
    _TRIAL
    | {"span_number": pl.Int32(), "parent_number": pl.Int32()}
    | dict.fromkeys(["span_kind", "span_name", "model", "input", "output", "error"], pl.String())
    | {"is_cached": pl.Boolean(), "start_ms": pl.Float64()}
    | _USAGE
)
# The rankings of the second and later repeats. The first is in RESULTS.
REPEATED_RESULTS = pl.Schema({**RESULTS, "query_id": pl.String(), "repeat_number": pl.Int32()})


@dataclass(frozen=True)
class ReadOptions:
    """How the user asks for files to be read."""

    # Our column name to theirs.
    columns: Mapping[str, str] = field(default_factory=dict)
    # A label as written to its grade.
    grade_map: Mapping[str, int] = field(default_factory=dict)
    # The date whose rows count, in a file that has a data_date column.
    as_of: str | None = None
    # Grade maps for one input each, under any of its names.
    grade_map_for: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    fractional_grades: bool = False
    numeric_ids: bool = False
    # The encoding of input files that are not UTF-8.
    encoding: str | None = None
    # How many days of a search log count, up to as_of.
    click_days: int | None = None


@dataclass(frozen=True)
class Dataset:
    """One run, one judge's votes, or one file of labels, queries or documents.

    Runs and labels may carry queries and docs too, when their file holds the texts.
    """

    # The system or judge that the file itself names for these rows, if it should be used.
    part: str | None = None
    results: pl.DataFrame = field(default_factory=RESULTS.to_frame().clone)
    lists: pl.DataFrame = field(default_factory=LISTS.to_frame().clone)
    votes: pl.DataFrame = field(default_factory=VOTES.to_frame().clone)
    queries: pl.DataFrame = field(default_factory=QUERIES.to_frame().clone)
    query_fields: pl.DataFrame = field(default_factory=QUERY_FIELDS.to_frame().clone)
    docs: pl.DataFrame = field(default_factory=DOCS.to_frame().clone)
    logged_results: pl.DataFrame = field(default_factory=LOGGED_RESULTS.to_frame().clone)
    logged_searches: pl.DataFrame = field(default_factory=LOGGED_SEARCHES.to_frame().clone)
    trials: pl.DataFrame = field(default_factory=TRIALS.to_frame().clone)
    scores: pl.DataFrame = field(default_factory=SCORES.to_frame().clone)
    spans: pl.DataFrame = field(default_factory=SPANS.to_frame().clone)
    repeated_results: pl.DataFrame = field(default_factory=REPEATED_RESULTS.to_frame().clone)
    # What the user should know of how the file was read, such as rows that carried no label.
    notes: tuple[str, ...] = ()
    # The facts that the models need about how it was read: order_finding and data_date.
    facts: Mapping[str, str] = field(default_factory=dict)
