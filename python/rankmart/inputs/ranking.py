"""The one scoring order: highest key first, ties by document id descending in byte order.

A sort of millions of rows by query, score and id takes many seconds. Here rows are grouped by
query, then ordered in batches that fit the cache, and ids are compared only where scores tie.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

Array = NDArray[Any]

BATCH_ROWS = 65_536


class RepeatedDocumentError(Exception):
    def __init__(self, query_id: str, doc_id: str) -> None:
        self.query_id, self.doc_id = query_id, doc_id


def rank_results(
    query_ids: pl.Series,
    doc_ids: pl.Series,
    keys: pl.Series,
    scores: pl.Series | None,
    stated_ranks: pl.Series | None,
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The ranked results, and for each query its n_results, n_tied and n_misranked."""
    names, sizes, rows_by_query = _grouped(query_ids.cast(pl.Categorical))
    key_values = keys.to_numpy()
    run = _Run(
        names=names,
        sizes=sizes,
        offsets=np.concatenate([[0], np.cumsum(sizes)]),
        rows_by_query=rows_by_query,
        doc_ids=doc_ids.rechunk(),
        keys=key_values,
        scores=None if scores is None else key_values if scores is keys else scores.to_numpy(),
        stated_ranks=None if stated_ranks is None else stated_ranks.to_numpy(),
    )
    starts = np.searchsorted(run.offsets, np.arange(0, len(keys), BATCH_ROWS))
    bounds = np.unique(np.append(starts, len(names))).tolist()
    with ThreadPoolExecutor(pl.thread_pool_size()) as pool:
        batches = list(pool.map(run.rank_queries, pairwise(bounds)))
    return pl.concat([b[0] for b in batches]), pl.concat([b[1] for b in batches])


def _grouped(query_ids: pl.Series) -> tuple[pl.Series, Array, Array]:
    """The distinct ids, the number of rows of each, and the rows' indexes in that order."""
    codes = query_ids.to_physical().to_numpy()
    changes = np.append(True, codes[1:] != codes[:-1])
    distinct = query_ids.filter(changes).unique()
    if np.count_nonzero(changes) == len(distinct):
        starts = np.flatnonzero(changes)
        sizes = np.diff(starts, append=len(codes))
        return query_ids.gather(starts), sizes, np.arange(len(codes), dtype=np.uint32)
    physical = distinct.to_physical().to_numpy()
    # NumPy sorts 16-bit integers by radix, in linear time.
    lookup = np.zeros(physical.max() + 1, np.min_scalar_type(len(distinct)))
    lookup[physical] = np.arange(len(distinct))
    places = lookup[codes]
    return distinct, np.bincount(places), np.argsort(places, kind="stable").astype(np.uint32)


@dataclass(frozen=True)
class _Run:
    names: pl.Series
    sizes: Array
    offsets: Array
    rows_by_query: Array
    doc_ids: pl.Series
    keys: Array
    scores: Array | None
    stated_ranks: Array | None

    def rank_queries(self, bounds: tuple[int, int]) -> tuple[pl.DataFrame, pl.DataFrame]:
        first, end = bounds
        names, sizes = self.names[first:end], self.sizes[first:end]
        starts = self.offsets[first:end] - self.offsets[first]
        query = np.repeat(np.arange(len(sizes), dtype=np.min_scalar_type(len(sizes))), sizes)
        rows = self.rows_by_query[self.offsets[first] : self.offsets[end]].astype(np.intp)
        rows, tied = self._ordered(rows, query)
        results = pl.DataFrame(
            {
                "query_id": names.gather(query),
                "doc_id": self.doc_ids.gather(rows),
                "rank": (np.arange(1, len(rows) + 1) - starts[query]).astype(np.int32),
                "score": pl.repeat(None, len(rows), dtype=pl.Float64, eager=True)
                if self.scores is None
                # Adding zero turns -0.0 into 0.0.
                else pl.Series(self.scores[rows] + 0.0, nan_to_null=True),
            }
        )
        _check_repeats(results, query)
        misranked = np.empty(0, np.intp)
        if self.stated_ranks is not None:
            misranked = _misranked(self.stated_ranks[rows], query, tied)
        counts = {
            "n_results": sizes,
            "n_tied": np.bincount(query[tied], minlength=len(sizes)),
            "n_misranked": np.bincount(query[misranked], minlength=len(sizes)),
        }
        return results, pl.DataFrame({"query_id": names.cast(pl.String)} | counts)

    def _ordered(self, rows: Array, query: Array) -> tuple[Array, Array]:
        """The rows in scoring order, and which of them tie with the one above."""
        keys = self.keys[rows]
        same_query = query[1:] == query[:-1]
        if (same_query & (keys[1:] > keys[:-1])).any():
            order = np.argsort(-keys)
            order = order[np.argsort(query[order], kind="stable")]
            rows, keys = rows[order], keys[order]
        tied = np.append(False, same_query & (keys[1:] == keys[:-1]))
        if tied.any():
            at = np.flatnonzero(tied | np.append(tied[1:], False))
            by_id = self.doc_ids.gather(rows[at]).arg_sort(descending=True).to_numpy()
            tie_group = np.cumsum(~tied[at])
            rows[at] = rows[at][by_id[np.argsort(tie_group[by_id], kind="stable")]]
        return rows, tied


def _check_repeats(results: pl.DataFrame, query: Array) -> None:
    # 32 bits sort twice as fast as 64, and the few rows that collide are then compared in full.
    hashes = results["doc_id"].hash().to_numpy().astype(np.uint32) + query.astype(np.uint32)
    ordered = np.sort(hashes)
    if len(twice := ordered[1:][ordered[1:] == ordered[:-1]]):
        pairs = results.select("query_id", "doc_id").filter(np.isin(hashes, twice))
        if (repeats := pairs.filter(pairs.is_duplicated())).height:
            raise RepeatedDocumentError(*repeats.row(0))


def _misranked(ranks: Array, query: Array, tied: Array) -> Array:
    """The indexes of results that state a better rank than some result with a higher score."""
    # Each query's ranks are lifted above those before it, so that one running maximum serves all.
    lifted = np.clip(ranks.astype(np.float64), -(2.0**31), 2.0**31) + query * 2.0**33
    worst_so_far = np.fmax.accumulate(lifted)
    suspects = np.flatnonzero(lifted < worst_so_far)
    tie_starts = np.flatnonzero(~tied)
    top_of_tie = tie_starts[np.searchsorted(tie_starts, suspects, side="right") - 1]
    misranked: Array = suspects[
        (top_of_tie > 0) & (lifted[suspects] < worst_so_far[top_of_tie - 1])
    ]
    return misranked
