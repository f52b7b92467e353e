"""Times whole processes."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

Command = Sequence[object]


class Timed(NamedTuple):
    seconds: float
    peak_bytes: int
    output: str


def timed(command: Command, folder: Path, exit_codes: Sequence[int] = (0,)) -> Timed:
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen([*map(str, command)], cwd=folder, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        for file in (output, errors):
            file.seek(0)
        if process.returncode not in exit_codes:
            sys.exit(f"{command} ended with {process.returncode}:\n{errors.read().decode()}")
        peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Timed(seconds, peak_bytes, output.read().decode())


def timed_in_turn(commands: Sequence[Command], folder: Path) -> Timed:
    seconds, peaks, outputs = zip(*(timed(command, folder) for command in commands), strict=True)
    return Timed(sum(seconds), max(peaks), "".join(outputs))


def medians(contenders: Mapping[str, Callable[[], Timed]], n_rounds: int) -> dict[str, Timed]:
    """They take turns, so that a slow spell of the machine falls on all. Memory is the highest."""
    rounds: dict[str, list[Timed]] = {name: [] for name in contenders}
    for _ in range(n_rounds):
        for name, run in contenders.items():
            rounds[name].append(result := run())
            print(
                f"{name}: {result.seconds:.2f} s, {result.peak_bytes / 1e9:.2f} GB", file=sys.stderr
            )
    return {
        name: Timed(
            median(r.seconds for r in runs), max(r.peak_bytes for r in runs), runs[-1].output
        )
        for name, runs in rounds.items()
    }
