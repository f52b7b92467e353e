"""What reading an input yields: checked frames in the shapes that the store keeps."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import polars as pl

Kind = Literal["runs", "qrels", "queries", "docs", "judgments", "pairs", "audit"]

# rank is 1..n in the one scoring order, with no gaps.
RESULTS = pl.Schema(
    {"query_id": pl.String, "doc_id": pl.String, "rank": pl.Int32, "score": pl.Float64}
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
# An audit is as gold, and a list of pairs has no grades.
VOTES = pl.Schema(
    {
        "query_id": pl.String,
        "doc_id": pl.String,
        "rater": pl.String,
        "grade": pl.Int32,
        "is_final": pl.Boolean,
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


@dataclass(frozen=True)
class ReadOptions:
    """How the user asks for files to be read."""

    # Our column name to theirs.
    columns: Mapping[str, str] = field(default_factory=dict)
    # A label as written to its grade.
    grade_map: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Dataset:
    """One run, one judge's votes, or one file of labels, queries or documents.

    Runs and labels may carry queries and docs too, when their file holds the texts.
    """

    # The system or judge that the file itself names for these rows, if it should be used.
    part: str | None = None
    results: pl.DataFrame = field(default_factory=RESULTS.to_frame)
    lists: pl.DataFrame = field(default_factory=LISTS.to_frame)
    votes: pl.DataFrame = field(default_factory=VOTES.to_frame)
    queries: pl.DataFrame = field(default_factory=QUERIES.to_frame)
    query_fields: pl.DataFrame = field(default_factory=QUERY_FIELDS.to_frame)
    docs: pl.DataFrame = field(default_factory=DOCS.to_frame)
    # What the user should know of how the file was read, such as rows that carried no label.
    notes: tuple[str, ...] = ()
