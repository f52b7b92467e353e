"""Progress on standard error: a bar on a terminal, and an occasional line in a CI log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

_SECONDS_BETWEEN_LINES = 10
# Shared, so that a judge's bar can lie under that of its build.
_CONSOLE = Console(stderr=True)


class ProgressBar:
    def __init__(self, progress: Progress, label: str, total: int) -> None:
        self._progress = progress
        self._id = progress.add_task(label, total=total, detail="")
        self._last_line = time.monotonic()

    def advance(self, steps: int = 1, detail: str = "") -> None:
        self._progress.update(self._id, advance=steps, detail=detail)
        if self._progress.disable and time.monotonic() - self._last_line > _SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            task = self._progress.tasks[0]
            left = task.time_remaining
            parts = [f"{task.description} {task.completed:.0f}/{task.total:.0f}", detail]
            parts.append(f"{timedelta(seconds=left)} left" if left else "")
            print(", ".join(filter(None, parts)), file=sys.stderr, flush=True)


@contextmanager
def progress_bar(label: str, total: int) -> Iterator[ProgressBar]:
    with Progress(
        TextColumn("{task.description}"),
        BarColumn(bar_width=16),
        MofNCompleteColumn(),
        TextColumn("{task.fields[detail]}", markup=False),
        TimeRemainingColumn(),
        TextColumn("left"),
        console=_CONSOLE,
        transient=True,
        redirect_stdout=False,
        disable=not _CONSOLE.is_terminal,
    ) as progress:
        yield ProgressBar(progress, label, total)
