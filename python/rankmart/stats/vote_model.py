"""How votes map to human grades, learned from the gold pairs.

First a ridge regression turns a pair's votes into one score. Then a sequential logit turns the
score into a chance for each grade, with effects for each query, because one assessor grades a
whole query and has a bar of their own. Every prior's width is fitted by marginal likelihood.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rankmart.stats.ballots import Ints, Mask
from rankmart.stats.resampling import Floats

_ROUNDS = 12


@dataclass(frozen=True)
class Features:
    """A row for each pair. Columns of one kind share a prior."""

    values: Floats
    kinds: Ints

    @classmethod
    def of(cls, votes: Floats, finer: NDArray[np.float32], majority: Ints) -> "Features":
        """The panel's mean, each judge's finer vote, and each step of each judge's scale."""
        n_pairs, n_judges = votes.shape
        values = np.empty((n_pairs, 1 + 4 * n_judges), order="F")
        for judge, own in enumerate(votes.T):
            voted = ~np.isnan(own)
            steps = 1.0 * (own[:, None] >= np.arange(1, 4))
            # A missing vote is what this judge tends to say where the panel says the same.
            for grade in np.unique(majority[~voted]):
                alike = voted & (majority == grade)
                usual = steps[alike].mean(axis=0) if alike.any() else grade >= np.arange(1, 4)
                steps[~voted & (majority == grade)] = usual
            values[:, 1 + judge] = np.where(voted, finer[:, judge], steps.sum(axis=1))
            values[:, 1 + n_judges + 3 * judge :][:, :3] = steps
        values[:, 0] = values[:, 1 : 1 + n_judges].mean(axis=1)
        return cls(values, np.repeat([0, 1, 2], [1, n_judges, 3 * n_judges]))


def scores(features: Features, queries: Ints, grades: Ints, train: Mask) -> Floats:
    """A standardised score for every pair, from a regression with a random offset per query."""
    table = np.column_stack([np.ones(train.sum()), features.values[train], grades[train]])
    _, starts, sizes = np.unique(queries[train], return_index=True, return_counts=True)
    sums, products = np.add.reduceat(table, starts), table.T @ table
    kinds = np.concatenate([[0], features.kinds])
    # Variances, as multiples of the noise's. The constant and the panel's mean are left free.
    priors, offset_prior = np.array([1e3, 0.05, 0.05]), 0.3
    for _ in range(_ROUNDS):
        shrinkage = offset_prior / (1 + sizes * offset_prior)
        within = products - (sums.T * shrinkage) @ sums
        covariance = np.linalg.inv(within[:-1, :-1] + np.diag(1 / priors[kinds]))
        slopes = covariance @ within[:-1, -1]
        noise = max((within[-1, -1] - slopes @ within[:-1, -1]) / max(len(table) - 2, 1), 1e-6)
        learned = 1 - np.diag(covariance) / priors[kinds]
        for kind in (1, 2):
            own = kinds == kind
            priors[kind] = _variance((slopes[own] ** 2).sum() / noise, learned[own].sum())
        offsets = shrinkage * (sums[:, -1] - sums[:, :-1] @ slopes)
        offset_prior = _variance((offsets**2).sum() / noise, (sizes * shrinkage).sum())
    score: Floats = features.values @ slopes[1:]
    score -= score[train].mean()
    return score / max(float(score[train].std()), 1e-6)


def chances(
    score: Floats, queries: Ints, levels: Ints, n_levels: int, train: Mask, by_query: bool
) -> Floats:
    """Each pair's chance of reaching each level above the lowest. Every step up is a logit.

    All steps share a query's offset and slope, and each has a further offset in that query.
    """
    if not by_query:
        queries = np.zeros_like(queries)
    n_steps, n_queries = n_levels - 1, int(queries.max()) + 1
    # A pair takes part in every step up to the first one that it fails.
    pair, step = np.nonzero(train[:, None] & (levels[:, None] >= np.arange(n_steps)))
    x, passed, cell = score[pair], levels[pair] > step, queries[pair] * n_steps + step

    # These map the effects to each step's intercept and slope.
    each, none, every = np.eye(n_steps), np.zeros((n_steps, n_steps)), np.ones((n_steps, 1))
    common = np.block([[each, none, 0 * every], [none, each, every]])
    local = np.block([[every, 0 * every, each], [0 * every, every, none]])
    common_precision = np.diag(1 / np.repeat([25.0, 0.25, 25.0], [n_steps, n_steps, 1]))
    kinds = np.repeat([0, 1, 2], [1, 1, n_steps])
    # Only a start: the rounds below fit these variances.
    priors = np.array([0.5, 0.1, 0.5]) if by_query else np.full(3, 1e-9)
    shared, own = np.zeros(common.shape[1]), np.zeros((n_queries, len(kinds)))

    def summed(values: Floats) -> Floats:
        return (
            np.bincount(cell, values, n_queries * n_steps)
            .reshape(n_queries, n_steps)
            .astype(np.float64)
        )

    for round_ in range(_ROUNDS):
        lines = shared @ common.T + own @ local.T
        p = _logistic(lines[:, :n_steps].ravel()[cell] + lines[:, n_steps:].ravel()[cell] * x)
        miss, weight = passed - p, p * (1 - p)
        gradient = np.hstack([summed(miss), summed(miss * x)])
        w0, w1, w2 = (summed(w)[:, :, None] * each for w in (weight, weight * x, weight * x * x))
        curvature = np.block([[w0, w1], [w1, w2]])

        # This is a Newton step. Queries interact only through the shared effects, so each is solved
        # alone.
        spread = np.linalg.inv(local.T @ curvature @ local + np.diag(1 / priors[kinds]))
        link = local.T @ curvature @ common
        carried = spread @ link
        own_step = (spread @ (gradient @ local - own / priors[kinds])[:, :, None])[:, :, 0]
        shared_step = np.linalg.solve(
            common.T @ curvature.sum(axis=0) @ common
            + common_precision
            - np.tensordot(link, carried, ([0, 1], [0, 1])),
            gradient.sum(axis=0) @ common
            - common_precision @ shared
            - np.tensordot(link, own_step, ([0, 1], [0, 1])),
        )
        # Long steps overshoot where a grade is all but certain.
        own += np.clip(own_step - carried @ shared_step, -2, 2)
        shared += np.clip(shared_step, -2, 2)
        if by_query and round_ < _ROUNDS - 2:
            learned = 1 - np.diagonal(spread, axis1=1, axis2=2) / priors[kinds]
            for kind in range(3):
                of_kind = kinds == kind
                priors[kind] = _variance((own[:, of_kind] ** 2).sum(), learned[:, of_kind].sum())

    lines = (shared @ common.T + own @ local.T)[queries]
    logits = lines[:, :n_steps] + lines[:, n_steps:] * score[:, None]
    # What is still unknown about a query moves its chances towards a half.
    covariance, steps = local @ spread @ local.T, np.arange(n_steps)
    d0, d1, d2 = (
        covariance[:, steps + i, steps + j][queries]
        for i, j in ((0, 0), (0, n_steps), (n_steps, n_steps))
    )
    variance = d0 + (2 * d1 + d2 * score[:, None]) * score[:, None]
    # Rounded, so that pairs with the same votes stay tied whatever the thread count.
    return _logistic(logits / np.sqrt(1 + np.pi / 8 * variance)).cumprod(axis=1).round(9)


def decide(reach: Floats, levels: Ints, train: Mask) -> Ints:
    """The median level, unless the gold pairs show that it makes some level too rare or common.

    Weak judges' medians crowd into a few grades, which shrinks every delta. So each cut moves from
    a half just far enough that the share passing it is within the gold share's 95% interval.
    """
    decided = np.zeros(len(reach), dtype=np.int64)
    for step, chance in enumerate(reach.T):
        known = np.sort(chance[train])
        distinct = np.unique(known)
        cuts = np.append((distinct[1:] + distinct[:-1]) / 2, 0.5)
        n_passed = len(known) - np.searchsorted(known, cuts, side="right")
        n_due = (levels[train] > step).sum()
        margin = 1.96 * np.sqrt(n_due * (1 - n_due / len(known)))
        excess = np.maximum(np.abs(n_passed - n_due) - margin, 0)
        decided += chance > cuts[np.lexsort((np.abs(cuts - 0.5), excess))[0]]
    return decided


def _variance(squares: float, n_learned: float) -> float:
    """MacKay's update, kept within bounds where the solves are well conditioned."""
    return float(np.clip(squares / max(n_learned, 1e-9), 1e-6, 25))


def _logistic(x: Floats) -> Floats:
    return 1 / (1 + np.exp(-np.clip(x, -30, 30)))
