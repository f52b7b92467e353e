"""The Python model of intervals and tests: frames in, a frame out."""

import json

import numpy as np
import polars as pl

from rankmart.stats.power import critical_deltas, detectable_deltas, queries_needed, standard_errors
from rankmart.stats.resampling import Floats, bootstrap_intervals, holm, sign_flip_p_values

_KEY = ["statistic", "system_name", "metric"]
_FIGURES = [
    "ci_low",
    "ci_high",
    "p_value",
    "p_adjusted",
    "min_detectable_delta",
    "queries_needed",
    "critical_delta",
]


def resampled(samples: pl.DataFrame, fingerprint: pl.DataFrame) -> pl.DataFrame:
    """An interval for each mean and delta, and a test for each delta."""
    settings = json.loads(fingerprint["settings"][0])
    seed = settings["seed"]
    has_weight = pl.col("weight_share") > 0
    groups = (
        samples.sort(*_KEY, "query_id")
        .group_by(_KEY, maintain_order=True)
        .agg(pl.col("value", "weight_share").filter(has_weight))
    )
    sizes = groups["value"].list.len().to_numpy()
    is_delta = (groups["statistic"] == "delta").to_numpy()
    figures = np.full((len(_FIGURES), groups.height), np.nan)
    low, high, p_value, p_adjusted, detectable, needed, critical = figures
    errors = np.full(groups.height, np.nan)

    for size in map(int, np.unique(sizes[sizes > 0])):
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

    metrics = groups["metric"].to_numpy()
    for metric in np.unique(metrics):
        family = (metrics == metric) & ~np.isnan(p_value)
        p_adjusted[family] = holm(p_value[family])
        if family.any():
            critical[family] = critical_deltas(
                errors[family], sizes[family], p_adjusted[family], settings["alpha"]
            )
            # Holm's first step is its strictest.
            alpha = settings["alpha"] / family.sum()
            detectable[family] = detectable_deltas(errors[family], sizes[family], alpha)
            needed[family] = queries_needed(
                errors[family], sizes[family], alpha, settings["target_delta"]
            )

    # A matrix product's last digits vary with the thread count. Adding 0 clears a -0.0.
    figures[:2] = figures[:2].round(12) + 0.0
    return (
        groups.select(_KEY)
        .with_columns(
            *(
                pl.Series(name, figure, nan_to_null=True)
                for name, figure in zip(_FIGURES, figures, strict=True)
            ),
            fingerprint=pl.lit(fingerprint["fingerprint"][0], pl.String),
        )
        .cast({"queries_needed": pl.Int64})
    )


def _columns(lists: pl.Series, size: int) -> Floats:
    return np.asarray(lists.list.to_array(size).to_numpy(), dtype=np.float64).T
