"""Seeded TREC files. A workload is written once, and found again by its name."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

_GRADE_SHARES = [0.5, 0.25, 0.15, 0.1]
_COLLECTION_SIZE = 8_800_000


@dataclass(frozen=True)
class Workload:
    folder: Path
    n_runs: int
    n_queries: int
    n_results: int
    # The number of labels for each query.
    n_labels: int = 60

    @property
    def qrels(self) -> Path:
        return self._own_folder / "labels.qrels"

    @property
    def queries(self) -> Path:
        return self._own_folder / "queries.csv"

    @property
    def runs(self) -> list[Path]:
        return [self.run(number) for number in range(1, self.n_runs + 1)]

    @property
    def n_rows(self) -> int:
        return self.n_runs * self.n_queries * self.n_results

    @property
    def _own_folder(self) -> Path:
        return self.folder / f"{self.n_queries}x{self.n_results}"

    def run(self, number: int) -> Path:
        return self._own_folder / f"run{number}.trec"

    def write(self) -> "Workload":
        """In another process, since those that this one starts inherit its peak of memory."""
        if not all(file.exists() for file in [self.qrels, self.queries, *self.runs]):
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                pool.submit(self._generate).result()
        return self

    def _generate(self) -> None:
        """Each run draws from the same candidates, and a later one likes relevant ones more."""
        self._own_folder.mkdir(parents=True, exist_ok=True)
        generator = np.random.default_rng(0)
        shape = (self.n_queries, self.n_results * 3 // 2)
        query_ids = generator.choice(1_000_000, self.n_queries, replace=False)[:, None]
        gaps = generator.integers(1, 2 * _COLLECTION_SIZE // shape[1], shape, dtype=np.int32)
        doc_ids = generator.permuted(gaps.cumsum(axis=1, dtype=np.int32), axis=1)
        grades = generator.choice(4, (self.n_queries, self.n_labels), p=_GRADE_SHARES)
        self._write(self.qrels, query_ids, 0, doc_ids[:, : self.n_labels], grades)
        pl.DataFrame({"query_id": query_ids.ravel()}).with_columns(
            query_text=pl.format("some product {}", "query_id"),
            searches=pl.Series(generator.zipf(2, self.n_queries)).clip(upper_bound=1_000),
            department=pl.format("department {}", pl.col("query_id") % 12),
        ).write_csv(self.queries)

        for number in range(1, self.n_runs + 1):
            scores = np.random.default_rng(number).normal(10, 1, shape)
            scores[:, : self.n_labels] += 1 + grades * (0.4 + 0.01 * number)
            # Four decimals make ties, and survive the float32 in which trec_eval 9 holds scores.
            scores = scores.round(4)
            order = np.argsort(-scores, axis=1, kind="stable")[:, : self.n_results]
            docs, scores = (np.take_along_axis(a, order, axis=1) for a in (doc_ids, scores))
            ranks = np.arange(1, self.n_results + 1)
            self._write(self.run(number), query_ids, "Q0", docs, ranks, scores, f"r{number}")

    def _write(self, file: Path, *columns: object) -> None:
        shape = np.shape(columns[2])
        lines = pl.select(
            (
                pl.lit(pl.Series(np.broadcast_to(column, shape).ravel()))
                if isinstance(column, np.ndarray)
                else pl.lit(column)
            ).alias(str(place))
            for place, column in enumerate(columns)
        )
        unfinished = file.with_suffix(".part")
        lines.write_csv(unfinished, include_header=False, separator=" ", float_precision=4)
        unfinished.replace(file)
