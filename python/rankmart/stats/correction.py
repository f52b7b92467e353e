"""Means and deltas corrected by a random human audit: prediction-powered inference (PPI++).

The estimate is the audit's mean, moved by how far the judges' mean over all queries lies from
their mean over the audited ones. Each mean is a ratio over the queries that have a value.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from rankmart.stats.resampling import DRAWS, Floats
from rankmart.stats.student import t_quantile, t_tail

MIN_AUDITED = 5
SCHEMA = pl.Schema(
    {
        "statistic": pl.String,
        "system_name": pl.String,
        "metric": pl.String,
        "dimension": pl.String,
        "segment": pl.String,
        "estimate": pl.Float64,
        "ci_low": pl.Float64,
        "ci_high": pl.Float64,
        "p_value": pl.Float64,
        "audit_estimate": pl.Float64,
        "audit_ci_low": pl.Float64,
        "audit_ci_high": pl.Float64,
        "predicted_weight": pl.Float64,
        "n_audited": pl.Int64,
        "n_queries": pl.Int64,
        "reason": pl.String,
    }
)

_KEY = SCHEMA.names()[:5]
# A spread that rests on fewer queries than this is not trusted by itself.
_MIN_DIFFERING = 5
_TOLERANCE = 1e-9


class _Mean(NamedTuple):
    """A weighted mean, with each query's share of the weight and its pull on the mean."""

    value: float
    shares: Floats
    pulls: Floats

    @classmethod
    def of(cls, values: Floats, weights: Floats) -> "_Mean":
        shares = np.where(np.isnan(values), 0, weights)
        shares /= shares.sum() or 1
        values = np.where(shares > 0, values, 0)
        value = float((shares * values).sum())
        return cls(value, shares, shares * (values - value))

    @property
    def size(self) -> float:
        """Kish's effective number of queries."""
        return 1 / float((self.shares**2).sum())

    @property
    def variance(self) -> float:
        return _variance(self.pulls, self.shares)


def corrected(values: pl.DataFrame) -> pl.DataFrame:
    """A 95% interval for each mean and delta, beside the one that the audit gives alone."""
    if values.is_empty():
        return pl.DataFrame(schema=SCHEMA)
    values = values.sort(*_KEY, "query_id")
    predicted, human, weights = (
        values[name].cast(pl.Float64).to_numpy() for name in ("predicted", "human", "weight_share")
    )
    is_audited = values["is_audited"].to_numpy()

    rows, start = [], 0
    for *key, n_queries in values.group_by(_KEY, maintain_order=True).len().iter_rows():
        own = start + np.flatnonzero(weights[start : start + n_queries] > 0)
        start += n_queries
        n_audited = int((is_audited[own] & ~np.isnan(human[own])).sum())
        if n_audited < MIN_AUDITED:
            reason = f"needs {MIN_AUDITED} audited queries with a value, and has {n_audited}"
            rows.append((*key, *[None] * 8, n_audited, n_queries, reason))
            continue
        floor = -1.0 if key[0] == "delta" else 0.0
        figures = _figures(predicted[own], human[own], weights[own], is_audited[own], floor)
        rows.append((*key, *(round(f, 12) + 0.0 for f in figures), n_audited, n_queries, None))
    return pl.DataFrame(rows, schema=SCHEMA, orient="row")


def _figures(
    predicted: Floats, human: Floats, weights: Floats, is_audited: NDArray[np.bool_], floor: float
) -> tuple[float, ...]:
    human, guessed = human[is_audited], predicted[is_audited]
    audit = _Mean.of(human, weights[is_audited])
    sample, whole = _Mean.of(guessed, weights[is_audited]), _Mean.of(predicted, weights)
    unaudited = 1 - float(is_audited.mean())

    seen = human[~np.isnan(human)]
    largest = float(np.nanmax(np.abs(np.concatenate([seen, predicted]))))
    # Most metrics stay within 1. For the others, the largest value seen stands in for a limit.
    ceiling = max(1.0, largest)
    lowest = ceiling * (-1.0 if seen.min() < 0 else floor)
    limits = (lowest, 1.0) if largest <= 1 + _TOLERANCE else (-np.inf if lowest else 0.0, np.inf)
    is_flat = _n_differing(seen) < _MIN_DIFFERING

    def interval(centre: float, variance: float, n_fitted: int, unseen: float) -> list[float]:
        """The estimate, the ends of its interval, and its p-value."""
        centre = min(max(centre, limits[0]), limits[1])
        freedom = max(audit.size - n_fitted, 1)
        down, up = (centre - lowest, ceiling - centre) if is_flat else (unseen, unseen)

        def margin(t: float, reach: float) -> float:
            # The largest share of queries that an audit of this size can plausibly miss altogether.
            missed = 1 - t_tail(freedom, t) ** (1 / audit.size)
            return math.hypot(t * math.sqrt(variance), missed * reach)

        t = t_quantile(freedom, 0.975)
        low, high = centre - margin(t, down), centre + margin(t, up)
        towards_zero = down if centre > 0 else up
        p_value = _p_value(freedom, lambda t: margin(t, towards_zero) < abs(centre) - _TOLERANCE)
        return [centre, max(low, limits[0]), min(high, limits[1]), p_value]

    alone = interval(audit.value, audit.variance, 1, 0)
    spread = float((sample.pulls**2).sum())
    covariance = float((audit.pulls * sample.pulls).sum())
    if not unaudited or spread < _TOLERANCE**2 or covariance < _TOLERANCE**2:
        return (*alone, *alone[:3], 0.0)

    # PPI++ weighs the unaudited queries' mean, of which the mean of all moves only a part.
    weight = min(covariance / spread * unaudited, 1.0)
    slope = weight / unaudited
    shift = whole.value - sample.value
    residuals = audit.pulls - slope * sample.pulls
    leverage = np.maximum(audit.shares, sample.shares) + sample.pulls**2 / spread
    variance = (
        _variance(residuals, leverage)
        + slope**2 * whole.variance
        # Zero unless the weight was capped.
        + 2 * slope * (1 - unaudited) * (covariance - slope * spread)
        # The slope was itself estimated from the audit.
        + shift**2 * _variance(residuals, leverage) / (spread * audit.size)
    )
    unseen = 0.0
    if _n_differing((human - guessed)[~np.isnan(human - guessed)]) < _MIN_DIFFERING:
        # A miss that the audit did not meet is taken to be as large as a gap between two queries.
        unseen = unaudited * float(np.sqrt(2) * seen.std())
    return (*interval(audit.value + slope * shift, variance, 2, unseen), *alone[:3], weight)


def _p_value(freedom: float, leaves_out_zero: Callable[[float], bool]) -> float:
    """The smallest alpha whose interval leaves out 0. Its floor is that of the sign-flip test."""
    low, high = 0.0, t_quantile(freedom, 1 - 0.5 / (DRAWS + 1))
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if leaves_out_zero(middle) else (low, middle)
    return 2 * t_tail(freedom, low)


def _variance(pulls: Floats, leverage: Floats) -> float:
    """A fit sits too close to the queries that weigh most in it, so their pulls are scaled up."""
    return float((pulls**2 / np.maximum(1 - leverage, 0.01)).sum())


def _n_differing(values: Floats) -> int:
    """How many values differ from the commonest one, short of all being distinct."""
    n_tied = int(np.unique(values.round(9), return_counts=True)[1].max(initial=0))
    return len(values) - n_tied if n_tied > 1 else _MIN_DIFFERING
