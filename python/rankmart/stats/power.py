"""What a test on this many queries can detect, by the t approximation to the sign-flip test."""

from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from rankmart.stats.resampling import Floats
from rankmart.stats.student import t_quantile

POWER = 0.8


def standard_errors(values: Floats, weights: Floats) -> Floats:
    """Of each column's weighted mean. NaN where no value differs, which says nothing of spread."""
    shares = weights / weights.sum(axis=0)
    residuals = shares * (values - (shares * values).sum(axis=0))
    errors: Floats = np.sqrt((residuals**2).sum(axis=0) * len(values) / (len(values) - 1))
    return np.where(errors > 1e-12, errors, np.nan)


def detectable_deltas(
    errors: Floats, sizes: Floats | NDArray[np.integer], alpha: float | Floats, power: float = POWER
) -> Floats:
    quantile = np.vectorize(t_quantile, otypes=[float])
    freedom = np.maximum(sizes, 2) - 1.0
    deltas: Floats = errors * (quantile(freedom, 1 - alpha / 2) + quantile(freedom, power))
    return deltas


def critical_deltas(
    errors: Floats, sizes: NDArray[np.integer], p_adjusted: Floats, alpha: float
) -> Floats:
    """The size of delta at which each verdict of a family would turn, if the others stood."""
    is_significant = p_adjusted <= alpha
    n_others_significant = is_significant.sum() - is_significant
    holm_level = alpha / (len(p_adjusted) - n_others_significant)
    return detectable_deltas(np.nan_to_num(errors), sizes, holm_level, power=0.5)


def queries_needed(
    errors: Floats, sizes: NDArray[np.integer], alpha: float, delta: float
) -> Floats:
    z_alpha, z_power = map(NormalDist().inv_cdf, (1 - alpha / 2, POWER))
    # The last term is Guenther's allowance for an estimated variance.
    needed = sizes * ((z_alpha + z_power) * errors / delta) ** 2 + z_alpha**2 / 2
    fewest_for_alpha = 1 - np.log2(alpha)
    rounded: Floats = np.ceil(np.clip(needed, fewest_for_alpha, 1e15))
    return rounded
