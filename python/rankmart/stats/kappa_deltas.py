"""How much better one judge agrees with gold than another does.

Two judges' own intervals can overlap widely when one is better on nearly every query. So both are
scored on the gold pairs that they share, and on the same resamples of queries.
"""

from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

import numpy as np
import polars as pl

from rankmart.stats.agreement import kappa
from rankmart.stats.ballots import N_GRADES, PAIR, Ballots, Mask
from rankmart.stats.resampling import Floats, bootstrap_counts, interval_of


class KappaDelta(NamedTuple):
    """NaN marks what is undefined."""

    judge_name: str
    other_name: str
    value: float
    ci_low: float
    ci_high: float
    n_pairs: int


def kappa_deltas(
    votes: pl.DataFrame, gold: pl.DataFrame, seed: int, n_draws: int
) -> Iterator[KappaDelta]:
    """Returns each judge's kappa minus each other judge's, where the two share a gold pair."""
    checked = votes.join(gold, on=PAIR, how="semi")
    if checked["judge_name"].n_unique() < 2:
        return
    ballots = Ballots.of(checked, "judge_name")
    truth = ballots.beside(gold).clip(max=N_GRADES - 1)
    queries = ballots.pairs["query_id"].rank("dense").to_numpy()
    has_voted = ~np.isnan(ballots.grades)
    # Judges mostly vote on the same pairs, so each one's resamples serve for all its rivals.
    known: dict[tuple[int, bytes], Floats] = {}

    def kappas(judge: int, shared: Mask) -> Floats:
        key = (judge, np.packbits(shared).tobytes())
        if key not in known:
            cells = ballots.grades[shared, judge] * N_GRADES + truth[shared]
            known[key] = _resampled_kappas(queries[shared], cells, seed, n_draws)
        return known[key]

    for (i, name), (j, other) in permutations(enumerate(ballots.voters), 2):
        if (shared := has_voted[:, i] & has_voted[:, j]).any():
            deltas = kappas(i, shared) - kappas(j, shared)
            low, high = interval_of(deltas[1:])
            yield KappaDelta(name, other, deltas[0], low, high, int(shared.sum()))


def _resampled_kappas(queries: Floats, cells: Floats, seed: int, n_draws: int) -> Floats:
    """Returns the kappa, and then the kappa of each resample. One query gives no resamples."""
    ids, rows = np.unique(queries, return_inverse=True)
    places = rows * N_GRADES**2 + cells.astype(np.int64)
    by_query = np.bincount(places, minlength=len(ids) * N_GRADES**2).reshape(len(ids), -1) * 1.0
    totals = [by_query.sum(axis=0, keepdims=True)]
    if len(ids) > 1:
        totals += [counts @ by_query for counts in bootstrap_counts(len(ids), seed, n_draws)]
    return kappa(np.concatenate(totals).reshape(-1, N_GRADES, N_GRADES), 1 - np.eye(N_GRADES))
