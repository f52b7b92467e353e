"""What passes between the screen and its workers. Plain data, so the screen needs no polars."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

Record = dict[str, Any]
# A file's time and size, or None while it is absent.
Stamp = tuple[int, int] | None


def stamp_of(file: Path) -> Stamp:
    try:
        found = file.stat()
    except OSError:
        return None
    return found.st_mtime_ns, found.st_size


@dataclass(frozen=True)
class Watched:
    """What the command was given."""

    # Eval files and folders. With none, the input files alone are scored.
    paths: Sequence[str]
    arguments: Mapping[str, Any]
    run_options: Mapping[str, Any] = field(default_factory=dict)


class Key(NamedTuple):
    system: str
    query_id: str
    repeat_number: int = 1


@dataclass(frozen=True)
class Row:
    """One repeat of an eval's case, or one query of a run."""

    key: Key
    text: str | None
    # By metric. None where a scorer gave no score.
    values: Mapping[str, float | None]
    error: str | None = None
    latency_ms: float | None = None
    tokens: int | None = None
    cost_usd: float | None = None
    # The rest is an eval's: what it returned and why it scored so, by name, and its trace.
    facts: Mapping[str, str] = field(default_factory=dict)
    spans: Sequence[Record] = ()
    is_ranking: bool = True


@dataclass(frozen=True)
class Began:
    # The files whose change started this round.
    changed: Sequence[Path]


@dataclass(frozen=True)
class Status:
    text: str


@dataclass(frozen=True)
class Printed:
    """A line of a worker's own output."""

    text: str


@dataclass(frozen=True)
class Touched:
    file: Path
    stamp: Stamp
    is_written: bool = False


@dataclass(frozen=True)
class Planned:
    n_trials: int
    higher_is_better: Mapping[str, bool]


@dataclass(frozen=True)
class Ran:
    # These are pickled, since only the worker that builds needs them.
    evals: bytes
    n_calls: int
    cost_usd: float | None


@dataclass(frozen=True)
class Results:
    """An evaluation, as its tables have it."""

    means: Sequence[Record]
    rows: Sequence[Row]
    higher_is_better: Mapping[str, bool]
    notes: Sequence[str]
    # Whether it was there before the watch began, and serves only to show changes.
    is_earlier: bool = False


@dataclass(frozen=True)
class Failed:
    message: str
