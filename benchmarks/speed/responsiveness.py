"""The target for the commands that should answer at once."""

import sys
from collections.abc import Iterator
from functools import partial

from contenders import RANKMART, Bench
from processes import medians, timed
from scoring import Line

_QUICK = {
    "--help": ["--help"],
    "sql": ["sql", "select * from rankmart__comparisons"],
    "history": ["history"],
    "gate": ["gate", "--max-drop", "0.05"],
}
# They are short, and so noisy.
_QUICK_ROUNDS = 5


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
