"""Measures how often the search for a fusion and the diagnosis report what is not there.

    python benchmarks/false_leads.py

docs/fusion.md and docs/diagnosis.md give the results. The script exits with 1 if a rate passes 6%.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

import rankmart

N_TRIALS = 200
SEARCHES_AT_ONCE = 10
# How much each run knows of the grades, and how much of the first run's noise the second shares.
FUSION_CASES = {
    "Both runs are noise, so that all variants are equal": (0, 0),
    "The second run is the first with more noise": (1, 1),
}
# The chances that the good document is at rank 1, 2 and so on.
LOSS_CASES = {
    "Most queries lose nothing, and a few lose much": [0.9, 0.02, 0, 0, 0, 0, 0, 0.08],
    "The losses are spread evenly": [0.125] * 8,
    "Most queries lose the same, with outliers on both sides": [0.1, 0.8, 0, 0, 0, 0, 0, 0.1],
}


def frame(column: str, matrix: np.ndarray) -> pl.DataFrame:
    queries, docs = np.indices(matrix.shape).reshape(2, -1).astype(str)
    return pl.DataFrame({"query_id": queries, "doc_id": docs, column: matrix.ravel()})


def false_gains(draw: np.random.Generator, db: Path, signal: float, shared: float) -> int:
    """Counts the searches that beat both of their runs at p <= 0.05, on 50 queries.

    The p-values are taken before rankmart's correction, which can only lower the count.
    """
    grades = draw.choice(4, (50, 30), p=[0.6, 0.2, 0.1, 0.1])
    runs = {}
    for n in range(SEARCHES_AT_ONCE):
        first = signal * grades + draw.normal(size=grades.shape)
        second = shared * first + 0.5 * draw.normal(size=grades.shape)
        runs |= {f"a{n}": frame("score", first), f"b{n}": frame("score", second)}
    fuse = {f"f{n}": f"best,of=a{n}+b{n}" for n in range(SEARCHES_AT_ONCE)}
    qrels = frame("grade", grades)
    evaluation = rankmart.evaluate(
        runs=runs, qrels=qrels, fuse=fuse, metric="ndcg@10", test="t", db=db
    )
    own = pl.col("system_name").str.slice(1) == pl.col("other_name").str.slice(1)
    gains = evaluation.pair_comparisons.filter(own, pl.col("delta") > 0, pl.col("p_value") <= 0.05)
    return sum(gains["system_name"].to_list().count(name) == 2 for name in fuse)


def false_patterns(draw: np.random.Generator, db: Path, chances: list[float]) -> int:
    """Counts the systems, of 50, that show a pattern in the random losses of 400 queries."""
    frequencies = 1 / np.arange(1, 301)
    texts = [
        " ".join(
            f"w{w}" for w in draw.choice(300, draw.integers(1, 7), p=frequencies / sum(frequencies))
        )
        for _ in range(400)
    ]
    queries = pl.DataFrame({"query_id": np.arange(400).astype(str), "query_text": texts})
    grades, runs = np.zeros((400, 8), int), {}
    grades[:, 0] = 3
    for n in range(50):
        scores = np.tile(-np.arange(8.0), (400, 1))
        scores[:, 0] = -draw.choice(8, 400, p=chances) - 0.5
        runs[f"s{n}"] = frame("score", scores)
    rankmart.evaluate(
        runs=runs,
        qrels=frame("grade", grades),
        queries=queries.with_columns(department=draw.integers(10, size=400)),
        stratify="department",
        metric="ndcg@10",
        test="t",
        db=db,
    )
    found = "select count(distinct system_name) from rankmart__loss_patterns where is_significant"
    return rankmart.sql(found, db=db).item()


def main() -> None:
    draw, counts = np.random.default_rng(0), {}
    with tempfile.TemporaryDirectory() as folder:
        files = (Path(folder, f"{n}.duckdb") for n in range(10_000))
        for name, case in FUSION_CASES.items():
            batches = range(N_TRIALS // SEARCHES_AT_ONCE)
            counts[name] = sum(false_gains(draw, next(files), *case) for _ in batches)
        for name, chances in LOSS_CASES.items():
            counts[name] = sum(
                false_patterns(draw, next(files), chances) for _ in range(N_TRIALS // 50)
            )
    for name, count in counts.items():
        print(f"| {name} | {count} of {N_TRIALS} |")
    sys.exit(max(counts.values()) > 0.06 * N_TRIALS)


if __name__ == "__main__":
    main()
