"""The Python model of intervals and tests: frames in, a frame out."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from rankmart.stats.power import critical_deltas, detectable_deltas, queries_needed, standard_errors
from rankmart.stats.resampling import Floats, bootstrap_intervals, holm, sign_flip_p_values

# Holm's correction runs over these keys of a sample. The others tell its families apart.
_CORRECTED_OVER = ("system_name", "segment")
_OF_A_SAMPLE = ("effective_size", "smallest_p_value", "input_hash")
_FIGURES = [
    "ci_low",
    "ci_high",
    "p_value",
    "p_adjusted",
    "min_detectable_delta",
    "queries_needed",
    "critical_delta",
]


def resampled(samples: pl.DataFrame, keys: Sequence[str]) -> pl.DataFrame:
    """An interval for each sample, and a test for each but those whose statistic is mean."""
    settings = samples.head(1).to_dicts()[0] if samples.height else {}
    if settings.get("test") == "t":
        # SQL computes that test.
        samples = samples.clear()
    has_weight = pl.col("weight_share") > 0
    groups = (
        samples.select(*keys, "query_id", "value", "weight_share", *_OF_A_SAMPLE)
        .group_by(keys)
        .agg(
            pl.col("value", "weight_share")
            .filter(has_weight)
            .sort_by(pl.col("query_id").filter(has_weight)),
            pl.col(_OF_A_SAMPLE).first(),
        )
        .sort(keys)
    )
    seed = int(settings.get("seed", 0))
    sizes = groups["value"].list.len().to_numpy()
    is_delta = np.full(groups.height, True)
    if "statistic" in keys:
        is_delta = (groups["statistic"] == "delta").to_numpy()
    figures = np.full((len(_FIGURES), groups.height), np.nan)
    low, high, p_value, p_adjusted, detectable, needed, critical = figures
    errors = np.full(groups.height, np.nan)

    for size in sorted(set(sizes.tolist()) - {0}):
        members = np.flatnonzero(sizes == size)
        values, weights = (_columns(groups[c][members], size) for c in ("value", "weight_share"))
        # One query says nothing of the spread.
        if size > 1:
            low[members], high[members] = bootstrap_intervals(values, weights, seed)
            errors[members] = standard_errors(values, weights)
        if (tested := is_delta[members]).any():
            p_value[members[tested]] = sign_flip_p_values(
                values[:, tested], weights[:, tested], seed
            )

    smallest_p = groups["smallest_p_value"].to_numpy()
    effective_sizes = groups["effective_size"].to_numpy()
    tested_groups = groups.with_row_index().filter(pl.Series(~np.isnan(p_value)))
    for part in tested_groups.partition_by([key for key in keys if key not in _CORRECTED_OVER]):
        family = part["index"].to_numpy()
        alpha, target_delta = float(settings["alpha"]), float(settings["target_delta"])
        spread = errors[family], sizes[family]
        p_adjusted[family] = holm(p_value[family])
        critical[family] = critical_deltas(*spread, p_adjusted[family], alpha)
        # Holm's first step is its strictest.
        level = alpha / len(family)
        deltas = detectable_deltas(errors[family], effective_sizes[family], level)
        detectable[family] = np.where(smallest_p[family] <= level, deltas, np.nan)
        needed[family] = queries_needed(*spread, level, target_delta)

    # A matrix product's last digits vary with the thread count. Adding 0 clears a -0.0.
    figures[:2] = figures[:2].round(12) + 0.0
    return (
        groups.select(keys)
        .with_columns(
            *(
                pl.Series(name, figure, nan_to_null=True)
                for name, figure in zip(_FIGURES, figures, strict=True)
            ),
            input_hash=groups["input_hash"].cast(pl.Int64),
        )
        .cast({"queries_needed": pl.Int64})
    )


def _columns(lists: pl.Series, size: int) -> Floats:
    return np.asarray(lists.list.to_array(size).to_numpy(), dtype=np.float64).T
