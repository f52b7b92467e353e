"""Which pairs to grade: those of random queries, a targeted draw, or the top of the queue."""

import math

import numpy as np
import polars as pl
from numpy.typing import NDArray

from rankmart.common.macros import Macros
from rankmart.errors import SettingsError
from rankmart.warehouse.results import Results

PAIR = ["query_id", "doc_id"]
# Of a targeted draw, so that every pair has a chance and other metrics can be corrected too.
_EVEN_SHARE = 0.05


def of_random_queries(results: Results, size: int, seed: int) -> pl.DataFrame:
    """Every pooled pair of a random sample of the scored queries. A larger size adds to it."""
    connection = results.connection
    queries = connection.ref("rankmart__queries")
    ((n_queries,),) = connection.rows(f"select count(*) from {queries}").values
    if size > n_queries:
        raise SettingsError(f"--size {size} is more than the {n_queries} scored queries.")
    draw = Macros(adapter_type=connection.adapter_type).audit_draw
    of_query, of_result = draw(seed, "query_id"), draw(seed, "query_id || ':' || doc_id")
    drawn = f"select query_id from {queries} order by {of_query} limit {size}"
    return connection.frame(
        "select * from (select distinct query_id, doc_id"
        f" from {connection.ref('rankmart__results')} where query_id in ({drawn})) as pairs"
        f" order by {of_query}, {of_result}"
    )


def top_of_queue(results: Results, size: int) -> pl.DataFrame:
    return results.connection.frame(
        f"select query_id, doc_id from {results.ref('rankmart__labelling_queue')}"
        f" where priority <= {size} order by priority"
    )


def open_pairs(results: Results) -> pl.DataFrame:
    """The pairs that a targeted audit can draw, with their expected_impact and weight_share."""
    settings = results.settings["settings"]
    metric = results.settings["primary_metric"]
    if metric not in [formula["metric"] for formula in Macros().additive_formulas(settings)]:
        raise SettingsError(
            f"A targeted audit cannot correct {metric}. Evaluate with ndcg, dcg, precision, recall,"
            " f1 or rbp at a cutoff as the primary metric, or audit whole queries with --size."
        )
    if not results.connection.rows(f"select 1 from {results.ref('rankmart__comparisons')}").values:
        raise SettingsError("A targeted audit needs two systems. For one, use --size.")
    return results.connection.frame(
        "select pairs.query_id, doc_id, expected_impact, weight_share"
        f" from {results.ref('rankmart__labelling_queue', 'pairs')}"
        f" inner join {results.ref('rankmart__queries', 'queries')}"
        " on pairs.query_id = queries.query_id where weight_share > 0"
    )


def next_round(pairs: pl.DataFrame, earlier: pl.DataFrame, budget: int, seed: int) -> pl.DataFrame:
    """Raises each pair's chance, so that about `budget` more are drawn, and draws them."""
    number = earlier["round_number"].n_unique() + 1
    so_far = earlier.group_by(PAIR).agg(before=pl.sum("chance"), was_drawn=pl.any("is_drawn"))
    pairs = pairs.join(so_far, PAIR, how="left").sort(PAIR).fill_null(strategy="zero")
    impacts, weights, before = (
        pairs[name].cast(pl.Float64).to_numpy()
        for name in ("expected_impact", "weight_share", "before")
    )
    claims = (1 - _EVEN_SHARE) * impacts / (impacts.sum() or 1)
    claims += _EVEN_SHARE * weights / weights.sum()
    chances = _added_chances(claims, before, budget)
    luck = np.random.default_rng([seed, 3, number]).random(pairs.height)
    return pairs.select(
        *PAIR,
        round_number=number,
        chance=chances.clip(min=0),
        is_drawn=~pl.col("was_drawn") & pl.Series(luck * (1 - before) < chances),
    )


def _added_chances(
    claims: NDArray[np.float64], before: NDArray[np.float64], budget: int
) -> NDArray[np.float64]:
    """They sum to the budget, and bring each chance up to one multiple of its claim, or to 1."""

    def added(log_multiple: float) -> NDArray[np.float64]:
        return (claims * math.exp(log_multiple)).clip(before, 1) - before

    low, high = -50.0, 100.0
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if added(middle).sum() < budget else (low, middle)
    return added(high)


def shuffled(pairs: pl.DataFrame, seed: int) -> pl.DataFrame:
    """A query's pairs stay together. Whoever stops halfway has graded a random half."""
    mixed = pairs.select(PAIR).sort(PAIR).sample(fraction=1, shuffle=True, seed=seed)
    queries = mixed.select(pl.col("query_id").unique().sort().shuffle(seed))
    return queries.join(mixed, "query_id", maintain_order="left_right")
