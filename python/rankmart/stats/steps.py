"""The Python model that resamples means and deltas: a frame in, a frame out."""

import numpy as np
import polars as pl

from rankmart.stats.resampling import Floats, bootstrap_intervals, sign_flip_p_values

_KEYS = ["statistic", "system_name", "metric"]


def resampled(buckets: pl.DataFrame) -> pl.DataFrame:
    """Gives each sample a bootstrap interval, and each delta a sign-flip p-value."""
    groups = (
        buckets.filter(pl.col("weight") > 0)
        .with_columns(value=pl.col("weighted_value") / pl.col("weight"))
        .group_by(_KEYS)
        .agg(
            pl.col("value", "weight").sort_by("bucket"),
            pl.col("input_hash").first().cast(pl.Int64),
        )
        .sort(_KEYS)
    )
    seed = int(buckets["seed"][0]) if buckets.height else 0
    sizes = groups["value"].list.len().to_numpy()
    is_delta = (groups["statistic"] == "delta").to_numpy()
    low, high, p_value = np.full((3, groups.height), np.nan)

    for size in sorted(set(sizes.tolist())):
        members = np.flatnonzero(sizes == size)
        values, weights = (_columns(groups[c][members], size) for c in ("value", "weight"))
        # One query says nothing of the spread.
        if size > 1:
            low[members], high[members] = bootstrap_intervals(values, weights, seed)
        if (tested := is_delta[members]).any():
            p_value[members[tested]] = sign_flip_p_values(
                values[:, tested], weights[:, tested], seed
            )

    # A matrix product's last digits vary with the thread count. Adding 0 clears a -0.0.
    figures = {"ci_low": low.round(12) + 0.0, "ci_high": high.round(12) + 0.0, "p_value": p_value}
    columns = (pl.Series(name, figure, nan_to_null=True) for name, figure in figures.items())
    return groups.select(*_KEYS, *columns, "input_hash")


def _columns(lists: pl.Series, size: int) -> Floats:
    return np.asarray(lists.list.to_array(size).to_numpy(), dtype=np.float64).T
