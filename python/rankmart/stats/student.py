"""Quantiles of Student's t. Importing SciPy for them would add a tenth to a small evaluation."""

import math
from functools import cache
from statistics import NormalDist


@cache
def t_quantile(freedom: float, probability: float) -> float:
    """For a probability of a half or more."""
    # Newton's steps rise from the normal quantile to the root, as the tail is convex.
    t = NormalDist().inv_cdf(probability)
    for _ in range(200):
        step = (t_tail(freedom, t) - (1 - probability)) / _density(freedom, t)
        t += step
        if step <= 1e-14 * t:
            break
    return t


def _density(freedom: float, t: float) -> float:
    log_scale = math.lgamma((freedom + 1) / 2) - math.lgamma(freedom / 2)
    log_shape = -(freedom + 1) / 2 * math.log1p(t * t / freedom)
    return math.exp(log_scale + log_shape) / math.sqrt(freedom * math.pi)


def t_tail(freedom: float, t: float) -> float:
    """The upper tail, by the series of the incomplete beta function (DLMF 8.17.8)."""
    x = t * t / (freedom + t * t)
    if x < 0.5:
        return 0.5 - t * _density(freedom, t) * _series((freedom + 1) / 2, 1.5, x)
    return t * _density(freedom, t) / freedom * _series((freedom + 1) / 2, freedom / 2 + 1, 1 - x)


def _series(a: float, c: float, x: float) -> float:
    """F(a, 1; c; x), whose terms are all positive."""
    total, term, n = 0.0, 1.0, 0
    while term > 1e-17 * total:
        total += term
        term *= (a + n) / (c + n) * x
        n += 1
    return total
