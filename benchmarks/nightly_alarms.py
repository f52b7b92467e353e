"""How often the documented nightly rule raises a false alarm, and how often it catches a drop.

Run it with `python benchmarks/nightly_alarms.py`.

A shop has 3,000 labelled queries in 10 segments. Each night 1,500 of them are drawn at random, and
every ranking is made again with fresh noise. On a bad night, the noise grows in one segment until
its expected nDCG@10 is 0.1 lower.
"""

import argparse
import shutil
import tempfile
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import polars as pl

import rankmart

N_QUERIES, N_SEGMENTS, N_SAMPLED, N_DOCS, DROP = 3000, 10, 1500, 12, 0.1
RULE = {"max_drop": "0.03,by=department", "significant_only": True}
_DISCOUNTS = 1 / np.log2(np.arange(2, 12))


class Shop:
    def __init__(self, seed: int) -> None:
        self.random = np.random.default_rng(seed)
        self.grades = self.random.choice(4, (N_QUERIES, N_DOCS), p=[0.4, 0.25, 0.2, 0.15])
        self.scores = self.grades + self.random.normal(0, 1, self.grades.shape)
        self.segments = np.arange(N_QUERIES) % N_SEGMENTS
        usual = self.mean(0.5)
        self.bad_noise = next(s for s in np.arange(0.5, 9, 0.02) if self.mean(s) <= usual - DROP)

    def top(self, noise: float | np.ndarray) -> np.ndarray:
        scores = self.scores + noise * self.random.normal(0, 1, self.scores.shape)
        return np.argsort(-scores, axis=1)[:, :10]

    def mean(self, noise: float) -> float:
        gains = 2.0**self.grades - 1
        ideal = -np.sort(-gains, axis=1)[:, :10] @ _DISCOUNTS
        found = (np.take_along_axis(gains, self.top(noise), 1) @ _DISCOUNTS for _ in range(20))
        return float(np.mean([dcg[ideal > 0] / ideal[ideal > 0] for dcg in found]))

    def night(self, number: int, db: Path, bad_segment: int | None = None) -> pl.DataFrame:
        sample = self.random.choice(N_QUERIES, N_SAMPLED, replace=False)
        top = self.top(np.where(self.segments == bad_segment, self.bad_noise, 0.5)[:, None])[sample]
        run = {"query_id": sample.repeat(10), "doc_id": top.ravel()}
        labels = {"query_id": np.arange(N_QUERIES).repeat(N_DOCS), "grade": self.grades.ravel()}
        queries = {"query_id": sample, "query_text": "sofa", "department": self.segments[sample]}
        return rankmart.evaluate(
            runs={"live": pl.DataFrame(run | {"rank": np.tile(np.arange(1, 11), N_SAMPLED)})},
            qrels=pl.DataFrame(labels | {"doc_id": np.tile(np.arange(N_DOCS), N_QUERIES)}),
            queries=pl.DataFrame(queries),
            metric="ndcg@10",
            stratify="department",
            test="t",
            as_of=date(2026, 1, 1) + timedelta(number),
            accept=number == 0,
            db=db,
            **RULE,
        ).gate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nights", type=int, default=60)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    shop, n_alarms, n_caught = Shop(given.seed), 0, 0
    with tempfile.TemporaryDirectory() as folder:
        db, branch = Path(folder, "rankmart.duckdb"), Path(folder, "branch.duckdb")
        shop.night(0, db)
        for number in range(1, given.nights + 1):
            # Each night is also tried as a bad one, in a copy of the history so far.
            segment = number % N_SEGMENTS
            bad = shop.night(number, shutil.copy(db, branch), segment)
            n_caught += bad.filter(segment=str(segment))["verdict"].item() == "fail"
            n_alarms += (shop.night(number, db)["verdict"] != "pass").any()
    print(f"Nights that did not pass, with no real drop: {n_alarms} of {given.nights}")
    print(f"Drops of {DROP} that failed on their first night: {n_caught} of {given.nights}")


if __name__ == "__main__":
    main()
