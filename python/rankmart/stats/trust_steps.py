"""The Python models that measure judges and correct for them: frames in, a frame out."""

import json

import polars as pl

from rankmart.stats.ballots import PAIR
from rankmart.stats.calibration import calibrate
from rankmart.stats.correction import corrected
from rankmart.stats.scorecard import agreement_table


def calibrated(votes: pl.DataFrame, gold: pl.DataFrame, fingerprint: pl.DataFrame) -> pl.DataFrame:
    """A model has one table, so the methods follow the grades as rows with no pair."""
    result = calibrate(votes, gold, _seed(fingerprint))
    return _stamped(pl.concat([result.grades, result.methods], how="diagonal"), fingerprint)


def agreement(
    ballots: pl.DataFrame, orders: pl.DataFrame, fingerprint: pl.DataFrame
) -> pl.DataFrame:
    def cast_as(*roles: str) -> pl.DataFrame:
        return ballots.filter(pl.col("ballot").is_in(roles))

    is_panel = pl.col("ballot") == "panel"
    table = agreement_table(
        votes=cast_as("judge", "panel").select("judge_name", *PAIR, "grade", is_panel=is_panel),
        repeats=cast_as("repeat").select("judge_name", *PAIR, "grade"),
        gold=cast_as("gold").select(*PAIR, "grade"),
        raters=cast_as("rater").select(pl.col("judge_name").alias("rater"), *PAIR, "grade"),
        queries=ballots.select("query_id", "language").unique(),
        orders=orders,
        seed=_seed(fingerprint),
    )
    return _stamped(table, fingerprint)


def corrections(values: pl.DataFrame, fingerprint: pl.DataFrame) -> pl.DataFrame:
    return _stamped(corrected(values), fingerprint)


def _seed(fingerprint: pl.DataFrame) -> int:
    return int(json.loads(fingerprint["settings"][0])["seed"])


def _stamped(table: pl.DataFrame, fingerprint: pl.DataFrame) -> pl.DataFrame:
    return table.with_columns(fingerprint=pl.lit(fingerprint["fingerprint"][0], pl.String))
