"""Agreement coefficients on arrays. NaN marks one that is undefined.

Confusion and coincidence matrices fill the last two axes, so that one call serves a whole stack of
resamples. `grades` holds the value of each row and column, in ascending order.
"""

import numpy as np
from numpy.typing import NDArray

from rankmart.stats.resampling import Floats

ALPHAS = ("alpha_nominal", "alpha_ordinal", "alpha_interval")


def ratio(above: Floats, below: Floats) -> Floats:
    quotient: Floats = above / np.where(below == 0, np.nan, below)
    return quotient


def kappa(confusion: Floats, cost: Floats) -> Floats:
    """Cohen's kappa, where `cost` prices each kind of disagreement."""
    rows, columns = confusion.sum(axis=-1), confusion.sum(axis=-2)
    by_chance = ((rows @ cost) * columns).sum(axis=-1)
    return 1 - ratio(_total(confusion * cost) * rows.sum(axis=-1), by_chance)


def alphas(coincidence: Floats, grades: Floats) -> dict[str, Floats]:
    """Krippendorff's alpha at each level of measurement."""
    totals = coincidence.sum(axis=-1)
    mid_ranks = totals.cumsum(axis=-1) - totals / 2
    by_chance = totals[..., :, None] * totals[..., None, :]
    costs = (1 - np.eye(len(grades)), _gaps(mid_ranks) ** 2, _gaps(grades) ** 2)
    n_others = totals.sum(axis=-1) - 1
    return {
        name: 1 - ratio(_total(coincidence * cost) * n_others, _total(by_chance * cost))
        for name, cost in zip(ALPHAS, costs, strict=True)
    }


def against_gold(confusion: Floats, grades: Floats) -> dict[str, Floats]:
    """Every statistic of a judge (rows) against gold (columns)."""
    gaps = _gaps(grades)
    splits = {int(cut): np.abs(_gaps(1.0 * (grades >= cut))) for cut in grades[1:]}
    n_pairs = _total(confusion)

    def mean(of: Floats | NDArray[np.bool_]) -> Floats:
        return ratio(_total(confusion * of), n_pairs)

    return {
        "exact": mean(gaps == 0),
        "within_one": mean(np.abs(gaps) <= 1),
        **{f"binary_agreement_{cut}": mean(split == 0) for cut, split in splits.items()},
        "kappa": kappa(confusion, 1.0 * (gaps != 0)),
        "kappa_quadratic": kappa(confusion, gaps**2),
        **{f"kappa_binary_{cut}": kappa(confusion, split) for cut, split in splits.items()},
        **alphas(confusion + confusion.swapaxes(-1, -2), grades),
        "mean_bias": mean(gaps),
    }


def within_group(tallies: Floats, grades: Floats) -> dict[str, float]:
    """Computes agreement from a row for each pair with two or more votes, counted by grade."""
    n_votes = tallies.sum(axis=1, keepdims=True)
    weighted = tallies / (n_votes - 1)
    coincidence = weighted.T @ tallies - np.diag(weighted.sum(axis=0))
    # Each pair counts once however many votes it has: Fleiss' formula, when none is missing.
    exact = (weighted * (tallies - 1) / n_votes).sum(axis=1).mean()
    by_chance = ((tallies / n_votes).mean(axis=0) ** 2).sum()
    return {
        "exact": float(exact),
        "unanimous_share": float((tallies == n_votes).any(axis=1).mean()),
        "fleiss_kappa": float(ratio(exact - by_chance, 1 - by_chance)),
        **{name: float(value) for name, value in alphas(coincidence, grades).items()},
    }


def rank_correlations(first: Floats, second: Floats) -> dict[str, float]:
    """Kendall's tau-b and Spearman's rho."""
    # Means that are equal on paper differ in their last digits.
    signs = [np.sign(_gaps(means).round(12)) for means in (first, second)]
    # A row of signs adds up to twice the distance of its mid-rank from the centre.
    ranks = [sign.sum(axis=1) for sign in signs]
    return {"kendall_tau": _cosine(*signs), "spearman_rho": _cosine(*ranks)}


def _cosine(first: Floats, second: Floats) -> float:
    return float(ratio((first * second).sum(), np.sqrt((first**2).sum() * (second**2).sum())))


def _gaps(values: Floats) -> Floats:
    return values[..., :, None] - values[..., None, :]


def _total(matrices: Floats) -> Floats:
    total: Floats = matrices.sum(axis=(-1, -2))
    return total
