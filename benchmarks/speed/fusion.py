"""The target for a search of 60 variants, beside the plain evaluation of its two runs."""

from collections.abc import Iterator

from contenders import Bench
from processes import medians
from scoring import Line, described
from workloads import Workload


def search(bench: Bench) -> Iterator[Line]:
    workload = Workload(bench.folder, n_runs=2, n_queries=5_000, n_results=100).write()
    searched, plain = medians(
        {
            "search": lambda: bench.evaluate(workload, "--fuse", "hybrid=best,of=run1+run2"),
            "plain": lambda: bench.evaluate(workload),
        },
        bench.n_rounds,
    ).values()
    ratio = searched.seconds / plain.seconds
    yield Line(
        "A search of 60 fusions: 5,000 queries x 2 runs x 100",
        f"{described(searched)}; without the search {plain.seconds:.1f} s; {ratio:.1f}x",
        "at most 4x",
        ratio <= 4,
    )
