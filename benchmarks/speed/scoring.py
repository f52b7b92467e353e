"""The targets for scoring files, large and small."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from contenders import Bench, check_agreement
from processes import Timed, medians
from workloads import Workload

# trec_eval prints four decimals, and ranx leaves tied scores in any order.
_TOLERANCES = {"trec_eval": 5.1e-5, "pytrec_eval": 1e-9, "ranx": 1e-3}


class Line(NamedTuple):
    work: str
    measured: str
    target: str
    is_met: bool


def described(result: Timed) -> str:
    return f"{result.seconds:.1f} s, {result.peak_bytes / 1e9:.2f} GB"


def large_workload(bench: Bench) -> Workload:
    return Workload(bench.folder, n_runs=5, n_queries=7_000, n_results=1_000)


def large(bench: Bench) -> Iterator[Line]:
    workload = large_workload(bench).write()
    # Both compile their code on the first run, which is left out.
    tiny = replace(workload, n_runs=1, n_queries=50, n_results=100).write()
    bench.evaluate(tiny)
    bench.peer("ranx", tiny)
    found = medians(
        {
            "rankmart": lambda: bench.evaluate(workload),
            "trec_eval": lambda: bench.trec(workload),
            "pytrec_eval": lambda: bench.peer("pytrec_eval", workload),
            "ranx": lambda: bench.peer("ranx", workload),
        },
        bench.n_rounds,
    )
    ours = found.pop("rankmart")
    work = "35 million result rows"
    yield Line(f"{work}: rankmart", described(ours), "at most 2 GB", ours.peak_bytes <= 2e9)
    for name, result in found.items():
        check_agreement(name, ours, result, _TOLERANCES[name])
        ratio = result.seconds / ours.seconds
        measured = f"{described(result)}; rankmart is {ratio:.1f}x as fast"
        yield Line(f"{work}: {name}", measured, "at least 1x", ratio >= 1)


def small(bench: Bench) -> Iterator[Line]:
    workload = Workload(bench.folder, n_runs=2, n_queries=50, n_results=100).write()
    contenders = {
        "rankmart": lambda: bench.evaluate(workload),
        "ranx": lambda: bench.peer("ranx", workload),
    }
    medians(contenders, n_rounds=1)
    ours, ranx = medians(contenders, bench.n_rounds).values()
    check_agreement("ranx", ours, ranx, _TOLERANCES["ranx"])
    ratio = ours.seconds / ranx.seconds
    measured = f"{described(ours)}; warm ranx {ranx.seconds:.1f} s; {ratio:.2f}x"
    yield Line("Small: 2 runs x 50 queries x 100", measured, "at most 0.7x", ratio <= 0.7)
