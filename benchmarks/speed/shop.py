"""The targets for a shop's query set: very many queries, each with a short list."""

from collections.abc import Iterator

from contenders import Bench
from processes import medians
from scoring import Line, described
from workloads import Workload


def shop_workload(bench: Bench) -> Workload:
    return Workload(bench.folder, n_runs=2, n_queries=100_000, n_results=10, n_labels=12)


def shop_flags(workload: Workload) -> list[object]:
    weights = ["--queries", workload.queries, "--weight", "searches"]
    return [*weights, "--stratify", "department", "--max-drop", 0.01]


def many_queries(bench: Bench) -> Iterator[Line]:
    workload = shop_workload(bench).write()
    ours, theirs = medians(
        {
            "rankmart": lambda: bench.evaluate(workload, *shop_flags(workload)),
            "pytrec_eval": lambda: bench.peer("pytrec_eval", workload),
        },
        bench.n_rounds,
    ).values()
    ratio = ours.seconds / theirs.seconds
    yield Line(
        "A shop: 100,000 queries x 2 systems x 10",
        f"{described(ours)}; pytrec_eval {theirs.seconds:.1f} s; {ratio:.1f}x",
        "at most 5x and 1 GB",
        ratio <= 5 and ours.peak_bytes <= 1e9,
    )
    n_stored = (bench.folder / "rankmart.duckdb").stat().st_size
    n_read = sum(file.stat().st_size for file in [workload.qrels, workload.queries, *workload.runs])
    measured = f"{n_stored / 1e6:.0f} MB; {n_stored / n_read:.1f}x the input"
    yield Line("The shop's database", measured, "at most 3x", n_stored <= 3 * n_read)
