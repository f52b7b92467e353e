"""The targets for scoring files, large and small."""

import json
import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from contenders import PEERS, Bench, check_agreement, evaluate_command
from processes import Timed, medians, timed
from workloads import Workload

# trec_eval prints four decimals, and ranx leaves tied scores in any order.
_TOLERANCES = {"trec_eval": 5.1e-5, "pytrec_eval": 1e-9, "ranx": 1e-3}
_LEAST_LEADS = {"trec_eval": 3, "trec_eval as two processes": 1.5}
# Four standard errors of the difference between two p-values from 10,000 draws.
_P_TOLERANCE = 0.03
# Prints each file that the command opens, and then runs it.
_NOTING_OPENS = (
    "import sys; from rankmart.__main__ import run;"
    " sys.addaudithook(lambda e, a: e == 'open' and str(a[0]).endswith('.trec') and print(a[0]));"
    " run()"
)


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
    whole = large_workload(bench).write()
    shuffled = replace(whole, is_shuffled=True).write()
    tenth = replace(whole, n_queries=whole.n_queries // 10).write()
    bench.evaluate(tenth)
    bench.peer("ranx", replace(tenth, n_runs=1))
    found = medians(
        {
            "rankmart": lambda: bench.evaluate(whole),
            "trec_eval": lambda: bench.trec(whole, at_once=1),
            "trec_eval as two processes": lambda: bench.trec(whole, at_once=2),
            "pytrec_eval": lambda: bench.peer("pytrec_eval", whole),
            "ranx": lambda: bench.peer("ranx", whole),
            "shuffled": lambda: bench.evaluate(shuffled),
            "a tenth": lambda: bench.evaluate(tenth),
            "limited": lambda: bench.evaluate(whole, "--memory-limit", "1GB"),
        },
        bench.n_rounds,
    )
    ours = found["rankmart"]
    yield Line("Large: rankmart", described(ours), "at most 2 GB", ours.peak_bytes <= 2e9)
    for name, result in found.items():
        if tolerance := _TOLERANCES.get(name.split()[0]):
            check_agreement(name, ours, result, tolerance)
            ratio, least = result.seconds / ours.seconds, _LEAST_LEADS.get(name, 1)
            measured = f"{described(result)}; rankmart is {ratio:.2f}x as fast"
            yield Line(f"Large: {name}", measured, f"at least {least}x", ratio >= least)

    for name in ("shuffled", "limited"):
        check_agreement(name, ours, found[name], tolerance=0)
    ratio = found["shuffled"].seconds / ours.seconds
    measured = f"{described(found['shuffled'])}; {ratio:.2f}x our time, same numbers"
    yield Line("Large, lines shuffled", measured, "at most 1.5x", ratio <= 1.5)
    yield _one_more_run(bench, whole)
    ratio = ours.seconds / found["a tenth"].seconds
    measured = f"{found['a tenth'].seconds:.1f} s to {ours.seconds:.1f} s; {ratio:.1f}x"
    yield Line("Growth from 3.5 to 35 million rows", measured, "at most 10x", ratio <= 10)
    limited = found["limited"]
    is_met = limited.peak_bytes <= 1e9
    yield Line("Large with `--memory-limit 1GB`", described(limited), "at most 1 GB", is_met)


def _one_more_run(bench: Bench, whole: Workload) -> Line:
    more = replace(whole, n_runs=whole.n_runs + 1).write()
    bench.evaluate(whole)
    result = timed([sys.executable, "-c", _NOTING_OPENS, *evaluate_command(more)[1:]], bench.folder)
    opened = [run.name for run in more.runs if str(run) in result.output.splitlines()]
    measured = f"{described(result)}; opened {', '.join(opened)}"
    return Line(
        "Large, one more run", measured, "only the new file", opened == [more.runs[-1].name]
    )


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


def in_memory(bench: Bench) -> Iterator[Line]:
    workload = Workload(bench.folder, n_runs=1, n_queries=50, n_results=100).write()

    def warm(python: object, name: str) -> Timed:
        command = [python, PEERS, name, workload.qrels, *workload.runs]
        seconds, mean = json.loads(timed(command, bench.folder).output)
        return Timed(seconds, 0, json.dumps([mean]))

    contenders = {
        "score": lambda: warm(sys.executable, "score"),
        "ir_measures": lambda: warm(bench.peers_python, "ir_measures"),
    }
    ours, theirs = medians(contenders, bench.n_rounds).values()
    check_agreement("ir_measures", ours, theirs, _TOLERANCES["pytrec_eval"])
    ratio = ours.seconds / theirs.seconds
    measured = (
        f"{ours.seconds * 1000:.0f} ms; ir_measures {theirs.seconds * 1000:.1f} ms; {ratio:.1f}x"
    )
    yield Line("A warm `rankmart.score`, 50 queries x 100", measured, "at most 10x", ratio <= 10)


def significance(bench: Bench) -> Iterator[Line]:
    generator = np.random.default_rng(0)
    shifts = np.linspace(0, 0.004, 21)[:, None]
    values = generator.random(7_000) + generator.normal(shifts, 0.1, (21, 7_000))
    np.save(bench.folder / "samples.npy", values)
    np.save(bench.folder / "few.npy", values[:2, :20].copy())
    timed([bench.peers_python, PEERS, "fisher", "few.npy"], bench.folder)
    commands = {
        "sign-flip": [sys.executable, PEERS, "sign_flip", "samples.npy"],
        "Fisher": [bench.peers_python, PEERS, "fisher", "samples.npy"],
    }
    ours, ranx = medians(
        {name: lambda c=command: timed(c, bench.folder) for name, command in commands.items()},
        bench.n_rounds,
    ).values()
    check_agreement("ranx's Fisher test", ours, ranx, _P_TOLERANCE)
    ratio = ranx.seconds / ours.seconds
    work = f"{len(json.loads(ours.output))} sign-flip tests, 7,000 queries"
    measured = f"{ours.seconds:.2f} s; ranx {ranx.seconds:.1f} s; {ratio:.0f}x as fast"
    yield Line(work, measured, "at least 50x", ratio >= 50)
