"""Progress on standard error: a bar on a terminal, and an occasional line in a CI log."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from functools import cache
from typing import Any

# Quicker work shows no bar, and so need not import rich.
_SECONDS_BEFORE_A_BAR = 0.5
_SECONDS_BETWEEN_LINES = 10


class ProgressBar:
    def __init__(self, label: str, total: int, stack: ExitStack) -> None:
        self._label, self._total, self._stack = label, total, stack
        self._n_done = 0
        self._start = self._last_line = time.monotonic()
        self._bar: Any = None

    def advance(self, steps: int = 1, detail: str = "") -> None:
        self._n_done += steps
        now = time.monotonic()
        if now - self._start < _SECONDS_BEFORE_A_BAR:
            return
        if sys.stderr.isatty() and _console().is_terminal:
            self._draw(detail)
        elif now - self._last_line > _SECONDS_BETWEEN_LINES:
            self._last_line = now
            left = self._n_done and (now - self._start) * (self._total / self._n_done - 1)
            parts = [f"{self._label} {self._n_done}/{self._total}", detail]
            parts.append(f"{timedelta(seconds=round(left))} left" if left >= 1 else "")
            print(", ".join(filter(None, parts)), file=sys.stderr, flush=True)

    def _draw(self, detail: str) -> None:
        if self._bar is None:
            from rich import progress

            bar = progress.Progress(
                progress.TextColumn("{task.description}"),
                progress.BarColumn(bar_width=16),
                progress.MofNCompleteColumn(),
                progress.TextColumn("{task.fields[detail]}", markup=False),
                progress.TimeRemainingColumn(),
                progress.TextColumn("left"),
                console=_console(),
                transient=True,
                redirect_stdout=False,
            )
            bar.add_task(self._label, total=self._total, detail="")
            self._bar = self._stack.enter_context(bar)
        self._bar.update(self._bar.task_ids[0], completed=self._n_done, detail=detail)


@contextmanager
def progress_bar(label: str, total: int) -> Iterator[ProgressBar]:
    with ExitStack() as stack:
        yield ProgressBar(label, total, stack)


@cache
def _console() -> Any:
    """Returns the one console, so that a judge's progress bar can be shown under the build's."""
    from rich.console import Console

    return Console(stderr=True)
