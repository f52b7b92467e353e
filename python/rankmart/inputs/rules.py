"""Applies the dbt package's rules for labels to a frame, so that files and relations share them."""

from collections.abc import Mapping
from contextlib import closing
from functools import cache

import duckdb
import polars as pl

from rankmart.common.frames import ArrowStream
from rankmart.common.macros import Macros


def as_numbers(labels: pl.DataFrame, grade_map: Mapping[str, int], is_gold: bool) -> pl.DataFrame:
    """Adds number and is_whole to a frame with a column label."""
    integers = labels["label"].cast(pl.Int32, strict=False)
    if not grade_map and not integers.has_nulls():
        # No rule has anything to do, and starting a database would slow a small evaluation.
        return labels.with_columns(number=integers.cast(pl.Float64), is_whole=True)
    macros = Macros()
    number = macros.mapped_grade("label", grade_map, is_gold)
    numbered = f"select *, cast({number} as double) as number from frame"
    return _query(
        f"select *, {macros.is_whole_grade('number')} as is_whole from ({numbered})", labels
    )


def conflicting_votes(votes: pl.DataFrame) -> pl.DataFrame:
    if not votes.select("query_id", "doc_id").is_duplicated().any():
        return votes.select("query_id", "doc_id", "rater", "is_final").clear()
    return _query(Macros().conflicting_votes("frame"), votes)


def _query(sql: str, frame: pl.DataFrame) -> pl.DataFrame:
    with closing(_database().cursor()) as client:
        client.register("frame", ArrowStream(frame))
        return pl.DataFrame(client.sql(sql))


@cache
def _database() -> duckdb.DuckDBPyConnection:
    return duckdb.connect(config={"threads": 1})
