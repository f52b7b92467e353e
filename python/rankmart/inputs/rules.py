"""Applies the dbt package's rules to files, so that files and relations share them."""

from collections.abc import Mapping
from contextlib import closing
from functools import cache

import duckdb
import polars as pl

from rankmart.common.frames import ArrowStream
from rankmart.common.macros import Macros


def as_numbers(
    labels: pl.DataFrame, grade_map: Mapping[str, int], maps_numbers: bool, may_be_fractional: bool
) -> pl.DataFrame:
    """Adds number and is_valid to a frame with a column label."""
    integers = labels["label"].cast(pl.Int16, strict=False)
    if not grade_map and not integers.has_nulls():
        # No rule has anything to do, and starting a database would slow a small evaluation.
        return labels.with_columns(number=integers.cast(pl.Float64), is_valid=True)
    macros = Macros()
    number = macros.mapped_grade("label", grade_map, maps_numbers)
    numbered = f"select *, cast({number} as double) as number from frame"
    is_valid = macros.is_valid_grade("number", may_be_fractional)
    return _query(f"select *, {is_valid} as is_valid from ({numbered})", labels)


def names_of_input(kind: str, name: str, label: str) -> list[str]:
    """What --grade-map-for may call an input, the most particular first."""
    names: list[str] = Macros().names_of_input(kind, name, label)
    return names


def conflicting_votes(votes: pl.DataFrame) -> pl.DataFrame:
    if not votes.select("query_id", "doc_id").is_duplicated().any():
        return votes.select("query_id", "doc_id", "rater", "is_final").clear()
    return _query(Macros().conflicting_votes("frame"), votes)


def refuse_date(label: str, date: str, next_date: str | None) -> None:
    Macros(request={"flags": {}}).refuse_date(label, date, next_date)


def _query(sql: str, frame: pl.DataFrame) -> pl.DataFrame:
    with closing(_database().cursor()) as client:
        client.register("frame", ArrowStream(frame))
        return pl.DataFrame(client.sql(sql))


@cache
def _database() -> duckdb.DuckDBPyConnection:
    return duckdb.connect(config={"threads": 1})
