"""The position-based click model: a click needs the position examined, and the result attractive.

Given a pair's total clicks, how they fall over its positions depends on examination alone. So that
likelihood is maximised, and no pair's attractiveness has to be fitted with it.
"""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from rankmart.stats.resampling import Floats

_SCHEMA = pl.Schema(
    {
        "shown_at": pl.Int32,
        "correction": pl.Float64,
        "standard_error": pl.Float64,
        "input_hash": pl.Int64,
    }
)
# How far the log of the correction may drift from one position to the next, before any evidence.
_PRIOR_SPREAD = 0.5
# The model counts as identified when the first positions are known to about this share.
_LARGEST_ERROR = 0.15
_FIRST_POSITIONS = 3
_PAIRS_AT_ONCE = 20_000
_MOST_STEPS = 50


def position_model(moved: pl.DataFrame) -> pl.DataFrame:
    """The factor that turns each position's click rate into its examination, if identified."""
    if moved.is_empty():
        return _SCHEMA.to_frame()
    moved = moved.sort("query_id", "doc_id", "shown_at")
    pairs = moved.select(pl.struct("query_id", "doc_id").rle_id()).to_series().to_numpy()
    positions = np.union1d(moved["shown_at"].to_numpy(), [1])
    places = np.searchsorted(positions, moved["shown_at"].to_numpy())
    exposures = (moved["impressions"] * moved["relative_rate"]).to_numpy()
    clicks = moved["clicks"].cast(pl.Float64).to_numpy()

    drift = np.diff(np.eye(len(positions)), axis=0) / _PRIOR_SPREAD
    prior = drift.T @ drift
    logs = np.zeros(len(positions))
    for _ in range(_MOST_STEPS):
        slope, curvature = _derivatives(
            pairs, places, exposures * np.exp(logs[places]), clicks, len(logs)
        )
        # The top position stays at 1.
        covariance = np.linalg.inv((curvature + prior)[1:, 1:])
        step = covariance @ (slope - prior @ logs)[1:]
        logs[1:] += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-10:
            break
    errors = np.append(0, np.sqrt(np.diag(covariance)))
    if errors[:_FIRST_POSITIONS].max() > _LARGEST_ERROR:
        return _SCHEMA.to_frame()
    # A matrix product's last digits vary with the thread count.
    figures = [positions, np.exp(logs).round(9), errors.round(9)]
    return pl.DataFrame([*figures, [moved["input_hash"][0]] * len(logs)], _SCHEMA, orient="col")


def _derivatives(
    pairs: NDArray[np.integer],
    places: NDArray[np.integer],
    expected: Floats,
    clicks: Floats,
    size: int,
) -> tuple[Floats, Floats]:
    """The gradient and the negative Hessian of the log likelihood. The rows are sorted by pair."""
    totals = np.bincount(pairs, clicks)
    shares = expected / np.bincount(pairs, expected)[pairs]
    fitted = np.bincount(places, totals[pairs] * shares, size).astype(np.float64)
    curvature = np.diag(fitted)
    for first in range(0, len(totals), _PAIRS_AT_ONCE):
        rows = slice(*np.searchsorted(pairs, [first, first + _PAIRS_AT_ONCE]))
        block = np.zeros((_PAIRS_AT_ONCE, size))[: len(totals) - first]
        block[pairs[rows] - first, places[rows]] = shares[rows] * np.sqrt(totals[pairs[rows]])
        curvature -= block.T @ block
    return np.bincount(places, clicks, size) - fitted, curvature
