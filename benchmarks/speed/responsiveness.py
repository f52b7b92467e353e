"""The targets for what a person waits on: a small evaluation, the quick commands, and a rebuild."""

import asyncio
import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import chdir
from functools import partial
from pathlib import Path

from contenders import RANKMART, Bench
from processes import Timed, medians, timed
from rankmart.watch.messages import Failed, Results, Watched
from rankmart.watch.session import Session
from scoring import Line

_SEEDS = Path(__file__).parents[2] / "seeds"
_QUICK = {
    "--help": ["--help"],
    "sql": ["sql", "select * from rankmart__comparisons"],
    "history": ["history"],
    "gate": ["gate", "--max-drop", "0.05"],
}
# They are short, and so noisy.
_QUICK_ROUNDS = 5


def small_evaluation(bench: Bench) -> Iterator[Line]:
    data = Path(os.environ.get("RANKMART_SHARED", _SEEDS.parents[1] / "shared"), "data", "dl2019")
    arguments = ["evaluate", "--qrels", str(data.resolve() / "qrels.txt")]
    for name in ("bm25base_p", "idst_bert_p1"):
        arguments += ["--run", str(data.resolve() / "runs" / f"{name}.run")]

    def evaluate(is_first: bool) -> Timed:
        bench.forget()
        if is_first:
            shutil.rmtree(bench.folder / "cache", ignore_errors=True)
        return timed([RANKMART, *arguments], bench.folder)

    imports = [sys.executable, "-c", "import duckdb, polars, numpy"]
    first, later, floor = medians(
        {
            "first": partial(evaluate, is_first=True),
            "later": partial(evaluate, is_first=False),
            "imports": partial(timed, imports, bench.folder),
        },
        bench.n_rounds * _QUICK_ROUNDS,
    ).values()
    ratio, has_dbt = later.seconds / floor.seconds, _imports_dbt(bench, arguments)
    measured = f"{later.seconds:.2f} s; {ratio:.1f}x `import duckdb, polars, numpy`"
    measured += ", with dbt" if has_dbt else ", no dbt"
    yield Line("Two DL 2019 runs", measured, "at most 3x, no dbt", ratio <= 3 and not has_dbt)
    ratio = first.seconds / later.seconds
    measured = f"{first.seconds:.2f} s; {ratio:.1f}x a later one"
    yield Line("The same as the first command after an install", measured, "at most 2x", ratio <= 2)


def quick_commands(bench: Bench) -> Iterator[Line]:
    bench.forget()
    timed([RANKMART, "demo", "--max-drop", "0.05"], bench.folder)
    commands = {"import duckdb": [sys.executable, "-c", "import duckdb"]}
    commands |= {name: [str(RANKMART), *arguments] for name, arguments in _QUICK.items()}
    found = medians(
        {name: partial(timed, command, bench.folder) for name, command in commands.items()},
        bench.n_rounds * _QUICK_ROUNDS,
    )
    for name, arguments in _QUICK.items():
        ratio = found[name].seconds / found["import duckdb"].seconds
        has_dbt = _imports_dbt(bench, arguments)
        measured = f"{found[name].seconds:.2f} s; {ratio:.1f}x `import duckdb`"
        measured += ", with dbt" if has_dbt else ", no dbt"
        yield Line(f"`{name}`", measured, "at most 3x, no dbt", ratio <= 3 and not has_dbt)


def _imports_dbt(bench: Bench, arguments: list[str]) -> bool:
    script = (
        "import atexit, sys; atexit.register(lambda: print('dbt' in sys.modules));"
        " from rankmart.__main__ import run; run()"
    )
    return timed([sys.executable, "-c", script, *arguments], bench.folder).output.endswith("True\n")


def watch(bench: Bench) -> Iterator[Line]:
    files = {
        kind: shutil.copy(_SEEDS / f"rankmart_demo_{kind}.csv", bench.folder)
        for kind in ("runs", "qrels", "queries", "docs")
    }
    flags = [
        word for kind, file in files.items() for word in (f"--{kind.replace('runs', 'run')}", file)
    ]

    def cold() -> Timed:
        bench.forget()
        return timed([RANKMART, "evaluate", *flags, "--judge", "mock"], bench.folder)

    def rebuild() -> Timed:
        arguments = {kind: (str(file),) for kind, file in files.items()} | {"judge": ("mock",)}
        with chdir(bench.folder):
            return Timed(asyncio.run(_time_an_edit(arguments, Path(files["runs"]))), 0, "")

    evaluate, edit = medians({"evaluate": cold, "rebuild": rebuild}, bench.n_rounds).values()
    ratio = edit.seconds / evaluate.seconds
    measured = f"{edit.seconds:.1f} s; a cold `evaluate` {evaluate.seconds:.1f} s; {ratio:.2f}x"
    yield Line("A rebuild in watch mode on the demo", measured, "at most 0.5x", ratio <= 0.5)


async def _time_an_edit(arguments: dict[str, tuple[str, ...]], run: Path) -> float:
    """From saving the run without its last line, to the new results."""
    messages: asyncio.Queue[object] = asyncio.Queue()
    session = Session(Watched([], arguments), messages.put_nowait)
    watching = asyncio.create_task(session.run())

    async def results() -> None:
        while not isinstance(message := await messages.get(), Results) or message.is_earlier:
            if isinstance(message, Failed):
                raise RuntimeError(message.message)

    try:
        await results()
        run.write_bytes(b"".join(run.read_bytes().splitlines(keepends=True)[:-1]))
        start = time.perf_counter()
        await results()
        return time.perf_counter() - start
    finally:
        watching.cancel()
        await asyncio.wait([watching])
        await session.close()
