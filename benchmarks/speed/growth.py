"""The target for growth: ten times as much of one thing takes at most ten times the resources."""

import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import polars as pl

from contenders import RANKMART, Bench, evaluate_command
from ledger_size import write_journal
from processes import Command, medians, timed
from scoring import Line, described
from workloads import Workload

# Each writes what it needs into a folder, and returns the command to time there.
Preparation = Callable[[Path, int], Command]


def _usual(folder: Path, n_runs: int = 2, n_queries: int = 500, n_labels: int = 12) -> Workload:
    return Workload(folder, n_runs, n_queries, max(10, n_labels), n_labels=n_labels).write()


def _queries(folder: Path, n: int) -> Command:
    return evaluate_command(_usual(folder, n_queries=n))


def _systems(folder: Path, n: int) -> Command:
    return evaluate_command(_usual(folder, n_runs=n))


def _gold_pairs(folder: Path, n: int) -> Command:
    return evaluate_command(_usual(folder, n_labels=n // 500))


def _judges(folder: Path, n: int) -> Command:
    workload = _usual(folder)
    run = pl.read_csv(workload.run(1), has_header=False, separator=" ")
    pairs = run.select(query_id=pl.nth(0), doc_id=pl.nth(2))
    pl.concat(
        pairs.with_columns(judge_name=pl.lit(f"j{seed}"), grade=pl.col("doc_id").hash(seed) % 4)
        for seed in range(n)
    ).write_csv(folder / "votes.csv")
    return [*evaluate_command(workload), "--judgments", "votes.csv", "--aggregate", "calibrated"]


def _catalogue(folder: Path, n: int) -> Command:
    docs = pl.select(doc_id=pl.int_range(n) * (8_800_000 // n))
    docs.with_columns(title=pl.format("product {}", "doc_id")).write_csv(folder / "docs.csv")
    return [*evaluate_command(_usual(folder)), "--docs", "docs.csv"]


def _ledger(folder: Path, n: int) -> Command:
    write_journal(folder / "rankmart.ledger.jsonl", n)
    timed([RANKMART, "demo"], folder)
    return [RANKMART, "demo"]


def _history(folder: Path, n: int) -> Command:
    timed([RANKMART, "demo", "--days", n], folder)
    return [RANKMART, "demo", "--days", 1]


_CASES: dict[str, tuple[Preparation, int]] = {
    "queries": (_queries, 5_000),
    "systems": (_systems, 10),
    "judges": (_judges, 3),
    "gold pairs": (_gold_pairs, 50_000),
    "documents": (_catalogue, 100_000),
    "calls in the ledger": (_ledger, 20_000),
    "dates in the history": (_history, 3),
}


def tenfold(bench: Bench) -> Iterator[Line]:
    for name, (prepare, n) in _CASES.items():
        jobs = {}
        for size in (n, 10 * n):
            shutil.rmtree(folder := bench.folder / f"growth-{size == n}", ignore_errors=True)
            folder.mkdir()
            jobs[f"{size} {name}"] = partial(timed, prepare(folder, size), folder)
        # One round, since a second would find its files stored.
        small, large = medians(jobs, n_rounds=1).values()
        time, memory = large.seconds / small.seconds, large.peak_bytes / small.peak_bytes
        measured = f"{described(large)}; {time:.1f}x the time and {memory:.1f}x the memory"
        work = f"From {n:,} to {10 * n:,} {name}"
        yield Line(work, measured, "at most 10x", max(time, memory) <= 10)
