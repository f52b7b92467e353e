"""The targets for a shop: very many queries with short lists, or very many systems."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from contenders import Bench, check_agreement
from processes import Timed, medians, timed
from scoring import Line, described
from workloads import Workload

_BARE_SCRIPT = Path(__file__).with_name("bare_script.py")


def shop_workload(bench: Bench) -> Workload:
    return Workload(bench.folder, n_runs=2, n_queries=100_000, n_results=10, n_labels=12)


def shop_flags(workload: Workload) -> list[object]:
    weights = ["--queries", workload.queries, "--weight", "searches"]
    return [*weights, "--stratify", "department", "--max-drop", 0.01]


def many_queries(bench: Bench) -> Iterator[Line]:
    shop = shop_workload(bench).write()
    # The first evaluation after an install also compiles the templates, so it is left out.
    small = replace(shop, n_queries=1_000).write()
    bench.evaluate(small, "--queries", small.queries)
    ours, bare = medians(
        {
            "rankmart": lambda: bench.evaluate(shop, *shop_flags(shop)),
            "the bare script": lambda: _bare_script(bench, shop),
        },
        bench.n_rounds,
    ).values()
    check_agreement("The bare script", ours, bare, tolerance=1e-9)
    ratio = ours.seconds / bare.seconds
    yield Line(
        "A shop: 100,000 queries x 2 systems x 10 results",
        f"{described(ours)}; a bare DuckDB script {described(bare)}; {ratio:.1f}x",
        "at most 3x, in 1 GB",
        ratio <= 3 and ours.peak_bytes <= 1e9,
    )

    larger = replace(shop, n_queries=10 * shop.n_queries).write()
    tenfold = bench.evaluate(larger, *shop_flags(larger))
    ratio = tenfold.seconds / ours.seconds
    yield Line(
        "Ten times that shop",
        f"{described(tenfold)}; {ratio:.1f}x the time",
        "at most 10x, in 4 GB",
        ratio <= 10 and tenfold.peak_bytes <= 4e9,
    )


def many_systems(bench: Bench) -> Iterator[Line]:
    result = bench.evaluate(Workload(bench.folder, n_runs=200, n_queries=50, n_results=100).write())
    work = "200 systems x 50 queries x 100 results"
    yield Line(work, described(result), "at most 1 GB", result.peak_bytes <= 1e9)


def _bare_script(bench: Bench, shop: Workload) -> Timed:
    database = bench.folder / "bare.duckdb"
    database.unlink(missing_ok=True)
    files = [database, shop.qrels, shop.queries, *shop.runs]
    return timed([sys.executable, _BARE_SCRIPT, *files], bench.folder)
