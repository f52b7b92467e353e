"""The Python model of agreement: judges against gold, each other and themselves."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
import polars as pl

from rankmart.stats.agreement import ALPHAS, against_gold, rank_correlations, within_group
from rankmart.stats.ballots import N_GRADES, PAIR, Ballots
from rankmart.stats.kappa_deltas import kappa_deltas
from rankmart.stats.resampling import Floats, bootstrap_counts, interval_of

ALL = "all"
SCHEMA = pl.Schema(
    {
        "comparison": pl.String,
        "judge_name": pl.String,
        "other_name": pl.String,
        "language": pl.String,
        "statistic": pl.String,
        "value": pl.Float64,
        "ci_low": pl.Float64,
        "ci_high": pl.Float64,
        "n_pairs": pl.Int64,
        "reason": pl.String,
    }
)

_GRADES = np.arange(float(N_GRADES))
_DRAWS = 2_000
# Tau and rho need every system to have this much of the gold coverage of the best covered one.
_EVEN_COVERAGE = 0.9
_NO_GOLD = "no pair has both a vote and a gold label"
_ONE_GRADE = "every label is the same grade, so chance alone would agree"


class _Row(NamedTuple):
    comparison: str
    judge_name: str
    other_name: str
    language: str
    statistic: str
    value: float
    ci_low: float
    ci_high: float
    n_pairs: int
    reason_if_undefined: str


def agreement_table(
    votes: pl.DataFrame,
    repeats: pl.DataFrame,
    gold: pl.DataFrame,
    raters: pl.DataFrame,
    queries: pl.DataFrame,
    rankings: pl.DataFrame,
    seed: int,
    audit: pl.DataFrame | None = None,
) -> pl.DataFrame:
    """A row for each statistic. One that is undefined is null, with the reason."""
    rows: list[_Row] = []
    if votes.height:
        rows += _checked_rows("gold", votes, gold, queries, seed)
        for row in [row for row in rows if (row.language, row.statistic) == (ALL, "kappa")]:
            rows += _ranking_rows(row.judge_name, rankings, row.n_pairs)
        if audit is not None and audit.height:
            rows += _checked_rows("audit", votes, audit, queries, seed)
        rows += _group_rows("judges", votes.filter(~pl.col("is_panel")), "judge_name", gold)
        rows += (
            _Row("gold_delta", judge, other, ALL, "kappa", value, low, high, n_pairs, _ONE_GRADE)
            for judge, other, value, low, high, n_pairs in kappa_deltas(votes, gold, seed, _DRAWS)
        )
    if raters.height:
        rows += _group_rows("raters", raters, "rater", None)
    for (judge,), own in repeats.group_by("judge_name"):
        rows += _shared_rows("self", judge, own, ("exact", *ALPHAS))

    # A matrix product's last digits vary with the thread count.
    figures = pl.col("value", "ci_low", "ci_high").fill_nan(None).round(12)
    return (
        pl.DataFrame(rows, schema=SCHEMA, orient="row")
        .with_columns(figures.replace(-0.0, 0.0))
        .with_columns(reason=pl.when(pl.col("value").is_null()).then("reason"))
        .sort(SCHEMA.names()[:5])
    )


def _checked_rows(
    source: str, votes: pl.DataFrame, gold: pl.DataFrame, queries: pl.DataFrame, seed: int
) -> Iterator[_Row]:
    confusions = _confusions(votes, gold, queries)
    intervals = _intervals(confusions, seed)
    for (judge, language), by_query in confusions.items():
        n_pairs = int(by_query.sum())
        for statistic, value in against_gold(by_query.sum(axis=0), _GRADES).items():
            reason = _ONE_GRADE if n_pairs else _NO_GOLD
            if n_pairs and statistic.startswith("kappa_binary"):
                reason = "every label is on the same side of this cut, so chance alone would agree"
            low, high = intervals.get((judge, language, statistic), (np.nan, np.nan))
            key = (source, judge, source, language, statistic)
            yield _Row(*key, float(value), low, high, n_pairs, reason)


def _confusions(
    votes: pl.DataFrame, gold: pl.DataFrame, queries: pl.DataFrame
) -> dict[tuple[str, str], Floats]:
    """For each judge and language, a confusion matrix for each query that has a pair to compare."""
    size = len(_GRADES)
    cells = (
        votes.join(gold.select(*PAIR, gold=pl.col("grade").clip(0, size - 1)), on=PAIR)
        .group_by("judge_name", "query_id", cell=pl.col("grade") * size + pl.col("gold"))
        .len()
        .join(queries.select("query_id", "language"), on="query_id", how="left")
    )
    languages = sorted(set(queries["language"].drop_nulls()) - {ALL})
    confusions = {}
    by_judge = cells.partition_by("judge_name", as_dict=True)
    for judge in votes["judge_name"].unique():
        own = by_judge.get((judge,), cells.clear())
        parts = {ALL: own}
        if queries["language"].n_unique() > 1:
            parts |= {name: own.filter(pl.col("language") == name) for name in languages}
        for language, part in parts.items():
            rows = part["query_id"].rank("dense").to_numpy() - 1
            counts = np.zeros((part["query_id"].n_unique(), size * size))
            counts[rows, part["cell"].to_numpy()] = part["len"].to_numpy()
            confusions[judge, language] = counts.reshape(-1, size, size)
    return confusions


def _intervals(
    confusions: dict[tuple[str, str], Floats], seed: int
) -> dict[tuple[str, str, str], tuple[float, float]]:
    by_size = defaultdict(list)
    for key, by_query in confusions.items():
        # One query says nothing of the spread.
        if len(by_query) > 1:
            by_size[len(by_query)].append(key)

    intervals = {}
    for n_queries, keys in by_size.items():
        stacked = np.stack([confusions[key] for key in keys], axis=1)
        flat = stacked.reshape(n_queries, -1)
        draws = np.concatenate([c @ flat for c in bootstrap_counts(n_queries, seed, _DRAWS)])
        for key, own in zip(
            keys, draws.reshape(_DRAWS, *stacked.shape[1:]).swapaxes(0, 1), strict=True
        ):
            for statistic, values in against_gold(np.ascontiguousarray(own), _GRADES).items():
                intervals[*key, statistic] = interval_of(values)
    return intervals


def _ranking_rows(judge: str, rankings: pl.DataFrame, n_pairs: int) -> Iterator[_Row]:
    means, is_uneven = np.empty((0, 2)), False
    if rankings.height and n_pairs:
        own = rankings.filter(pl.col("judge_name") == judge)
        shares = own["checked_share"].drop_nulls().to_list()
        is_uneven = bool(shares) and min(shares) < _EVEN_COVERAGE * max(shares)
        if not is_uneven:
            means = own.select("gold_mean", "judge_mean").cast(pl.Float64).drop_nulls().to_numpy()
    if not n_pairs:
        reason = _NO_GOLD
    elif is_uneven:
        reason = (
            "the gold labels cover the systems unevenly, so any judge would put them in the same"
            " order"
        )
    elif len(means) < 2:
        reason = "fewer than two systems have a score under both sets of labels"
    else:
        reason = "every system has the same score under one of the two sets of labels"
    for statistic, value in rank_correlations(means[:, 0], means[:, 1]).items():
        yield _Row("gold", judge, "gold", ALL, statistic, value, np.nan, np.nan, n_pairs, reason)


def _group_rows(
    comparison: str, votes: pl.DataFrame, voter: str, gold: pl.DataFrame | None
) -> Iterator[_Row]:
    if votes[voter].n_unique() < 2:
        return
    yield from _shared_rows(comparison, ALL, votes, ("unanimous_share", "fleiss_kappa", *ALPHAS))

    ballots = Ballots.of(votes, voter)
    size, n_pairs, reason = _effective_size(ballots, gold)
    key = (comparison, ALL, ALL, ALL, "effective_panel_size")
    yield _Row(*key, size, np.nan, np.nan, n_pairs, reason)

    kappas, shared = ballots.pairwise_kappas()
    for (i, first), (j, second) in combinations(enumerate(ballots.voters), 2):
        reason = _ONE_GRADE if shared[i, j] else "the two judges have no pair in common"
        key = (comparison, first, second, ALL, "kappa")
        yield _Row(*key, float(kappas[i, j]), np.nan, np.nan, int(shared[i, j]), reason)


def _shared_rows(
    comparison: str, name: str, votes: pl.DataFrame, statistics: tuple[str, ...]
) -> Iterator[_Row]:
    """Agreement among all the votes on each pair, whoever cast them."""
    grades = votes["grade"].unique().sort()
    tallies = (
        votes.group_by(PAIR)
        .agg((pl.col("grade") == grade).sum().alias(str(grade)) for grade in grades)
        .sort(PAIR)
        .drop(PAIR)
        .to_numpy()
        .astype(np.float64)
    )
    tallies = tallies[tallies.sum(axis=1) > 1]
    values = within_group(tallies, grades.cast(pl.Float64).to_numpy()) if len(tallies) else {}
    reason = _ONE_GRADE if values else "no pair has two votes"
    for statistic in statistics:
        key = (comparison, name, ALL, ALL, statistic)
        yield _Row(*key, values.get(statistic, np.nan), np.nan, np.nan, len(tallies), reason)


def _effective_size(ballots: Ballots, gold: pl.DataFrame | None) -> tuple[float, int, str]:
    """How many judges with independent errors would average out as much error as these do."""
    # Without an outside truth, an error that all share looks just like being right.
    if gold is None:
        return np.nan, 0, "the raters make the gold labels, so their shared errors cannot be seen"
    truth = ballots.beside(gold) if gold.height else np.full(len(ballots.grades), np.nan)
    n_pairs = int(((~np.isnan(ballots.grades[~np.isnan(truth)])).sum(axis=1) > 1).sum())
    if not n_pairs:
        return np.nan, 0, "no gold pair has two votes, so shared errors cannot be seen"
    correlations, shared = ballots.error_correlations(truth)
    usable = np.triu(~np.isnan(correlations), k=1)
    if not usable.any():
        return np.nan, n_pairs, "no two judges have errors that vary on the same gold pairs"
    correlation = max(0.0, float(np.average(correlations[usable], weights=shared[usable])))
    n_judges = len(ballots.voters)
    return n_judges / (1 + (n_judges - 1) * correlation), n_pairs, ""
