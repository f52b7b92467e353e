"""The Python models that measure and calibrate judges: frames in, a frame out."""

import polars as pl

from rankmart.stats.ballots import PAIR
from rankmart.stats.calibration import calibrate
from rankmart.stats.scorecard import agreement_table


def calibrated(grades: pl.DataFrame) -> pl.DataFrame:
    """A model has one table, so the methods follow the grades as rows with no pair."""
    votes = grades.filter(~pl.col("is_gold"))
    result = calibrate(votes, grades.filter("is_gold").select(*PAIR, "grade"), _seed(grades))
    return _with_input_hash(pl.concat([result.grades, result.methods], how="diagonal"), grades)


def agreement(ratings: pl.DataFrame, rankings: pl.DataFrame) -> pl.DataFrame:
    def by(*kinds: str) -> pl.DataFrame:
        return ratings.filter(pl.col("rater_kind").is_in(kinds))

    is_panel = pl.col("rater_kind") == "panel"
    table = agreement_table(
        votes=by("judge", "panel").select("judge_name", *PAIR, "grade", is_panel=is_panel),
        repeats=by("repeat").select("judge_name", *PAIR, "grade"),
        gold=by("gold").select(*PAIR, "grade"),
        audit=by("audit").select(*PAIR, "grade"),
        raters=by("rater").select(pl.col("judge_name").alias("rater"), *PAIR, "grade"),
        queries=ratings.select("query_id", "language").unique(),
        rankings=rankings,
        seed=_seed(ratings),
    )
    return _with_input_hash(table, ratings, rankings)


def _seed(rows: pl.DataFrame) -> int:
    return int(rows["seed"][0]) if rows.height else 0


def _with_input_hash(table: pl.DataFrame, *inputs: pl.DataFrame) -> pl.DataFrame:
    """Adds the hash of the input, in the form that the macro current_rows reads."""
    total = sum(rows["input_hash"][0] for rows in inputs if rows.height)
    return table.with_columns(input_hash=pl.lit(total, pl.Int64))
