"""Votes as a table with a row for each pair and a column for each voter."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from rankmart.stats.agreement import ratio
from rankmart.stats.resampling import Floats

Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

PAIR = ["query_id", "doc_id"]
# Judges grade from 0 to 3.
N_GRADES = 4
_CELLS_PER_BLOCK = 500_000


@dataclass(frozen=True)
class Ballots:
    """Pairs and voters are sorted, and a missing vote is NaN."""

    pairs: pl.DataFrame
    voters: list[str]
    grades: NDArray[np.float32]

    @classmethod
    def of(cls, votes: pl.DataFrame, voter: str) -> "Ballots":
        pairs = votes.select(PAIR).unique().sort(PAIR)
        voters = votes.select(voter).unique().sort(voter)
        cells = votes.join(pairs.with_row_index("row"), on=PAIR).join(
            voters.with_row_index("column"), on=voter
        )
        grades = np.full((pairs.height, voters.height), np.nan, dtype=np.float32)
        grades[cells["row"].to_numpy(), cells["column"].to_numpy()] = cells["grade"].to_numpy()
        return cls(pairs, voters[voter].to_list(), grades)

    def beside(self, labels: pl.DataFrame, column: str = "grade") -> Floats:
        """Each pair's value in `labels`, or NaN. A negative grade counts as 0."""
        joined = self.pairs.join(labels, on=PAIR, how="left", maintain_order="left")
        return joined[column].clip(lower_bound=0).cast(pl.Float64).to_numpy()

    def pairwise_kappas(self) -> tuple[Floats, Floats]:
        """Cohen's kappa of every two voters on the pairs that they share, and their count."""
        shared, agreed, by_chance = np.zeros((3, len(self.voters), len(self.voters)))
        for grade in np.unique(self.grades[~np.isnan(self.grades)]):
            given = np.zeros_like(shared)
            for block in self._blocks():
                gave = 1.0 * (self.grades[block] == grade)
                given += gave.T @ (1.0 * ~np.isnan(self.grades[block]))
                agreed += gave.T @ gave
            shared += given
            by_chance += given * given.T
        return ratio(shared * agreed - by_chance, shared**2 - by_chance), shared

    def error_correlations(self, gold: Floats) -> tuple[Floats, Floats]:
        """Pearson's r of every two voters' errors on the gold pairs they share, and their count."""
        shared, sums, squares, products = np.zeros((4, len(self.voters), len(self.voters)))
        for block in self._blocks():
            errors = self.grades[block] - gold[block, None]
            known, errors = 1.0 * ~np.isnan(errors), np.nan_to_num(errors)
            shared += known.T @ known
            sums += errors.T @ known
            squares += (errors**2).T @ known
            products += errors.T @ errors
        spread = shared * squares - sums**2
        return ratio(shared * products - sums * sums.T, np.sqrt(spread * spread.T)), shared

    def _blocks(self) -> Iterator[slice]:
        size = max(1, _CELLS_PER_BLOCK // len(self.voters))
        for start in range(0, len(self.grades), size):
            yield slice(start, start + size)
