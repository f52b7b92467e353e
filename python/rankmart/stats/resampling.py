"""The sign-flip test and the bootstrap, for many samples of one size at once.

Each takes arrays with one row per query and one column per sample. The draws depend only on the
seed and the number of queries, so a column's result does not depend on its neighbours.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from rankmart.common.macros import macro_constant

Floats = NDArray[np.float64]

DRAWS: int = macro_constant("resampling_draws")
_INTERVAL_ENDS = (0.025, 0.975)
# Small enough that a block of draws stays in the processor's cache.
_CELLS_PER_BLOCK = 500_000
_CELLS_COUNTED_AT_ONCE = 4_000


def sign_flip_p_values(deltas: Floats, weights: Floats, seed: int) -> Floats:
    """Returns two-sided p-values, for the null that each difference is as likely to have either
    sign.
    """
    terms = deltas * weights
    n_queries = len(terms)
    total = terms.sum(axis=0)
    # Sums that are equal on paper differ in their last digits.
    bar = np.abs(total) - 1e-10 * np.abs(terms).sum(axis=0)

    def hits(flipped: NDArray[np.uint8]) -> NDArray[np.int64]:
        sums = total - 2 * (flipped.astype(np.float64) @ terms)
        counted: NDArray[np.int64] = (np.abs(sums) >= bar).sum(axis=0)
        return counted

    if n_queries <= np.log2(DRAWS):
        patterns = (np.arange(2**n_queries)[:, None] >> np.arange(n_queries)) & 1
        return hits(patterns.astype(np.uint8)) / len(patterns)

    generator = np.random.default_rng([seed, 0])
    n_hits = np.zeros(terms.shape[1])
    for n_draws in _blocks(n_queries):
        bits = generator.integers(256, size=(n_draws, -(-n_queries // 8)), dtype=np.uint8)
        n_hits += hits(np.unpackbits(bits, axis=1, count=n_queries))
    return (n_hits + 1) / (DRAWS + 1)


def bootstrap_intervals(values: Floats, weights: Floats, seed: int) -> Floats:
    """The 95% percentile interval of each weighted mean: a row of lower ends, and one of upper."""
    terms = values * weights
    is_weighted = bool((weights != 1).any())
    means = [
        counts @ terms / (counts @ weights if is_weighted else len(terms))
        for counts in bootstrap_counts(len(terms), seed)
    ]
    ends: Floats = np.quantile(np.concatenate(means), _INTERVAL_ENDS, axis=0)
    return ends


def interval_of(draws: Floats) -> tuple[float, float]:
    """The 95% percentile interval of the draws that are defined, or NaN if none is."""
    defined = draws[~np.isnan(draws)]
    low, high = np.quantile(defined, _INTERVAL_ENDS) if defined.size else (np.nan, np.nan)
    return float(low), float(high)


def bootstrap_counts(n_queries: int, seed: int, draws: int = DRAWS) -> Iterator[Floats]:
    """Blocks of resamples, each a row that says how often it drew each query."""
    generator = np.random.default_rng([seed, 1])
    # A few rows at a time, since counting is slow once the counts outgrow the fastest cache.
    step = max(1, _CELLS_COUNTED_AT_ONCE // n_queries)
    for n_draws in _blocks(n_queries, draws):
        counts = np.empty((n_draws, n_queries))
        for start in range(0, n_draws, step):
            rows = counts[start : start + step]
            picks = generator.integers(n_queries, size=rows.shape)
            if step > 1:
                picks += np.arange(len(rows))[:, None] * n_queries
            rows[:] = np.bincount(picks.ravel(), minlength=rows.size).reshape(rows.shape)
        yield counts


def _blocks(n_queries: int, draws: int = DRAWS) -> Iterator[int]:
    size = max(1, _CELLS_PER_BLOCK // n_queries)
    for start in range(0, draws, size):
        yield min(size, draws - start)
