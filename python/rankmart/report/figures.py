"""Lays out figures that are already known: axes for whiskers, grids for tables."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from rankmart.report import outline
from rankmart.report.records import Record
from rankmart.report.summary import Summary

_MAX_SEGMENTS = 40
_STEPS_ON_AN_AXIS = 4


class Axis(NamedTuple):
    low: float
    high: float

    def at(self, value: float) -> str:
        return f"{100 * (value - self.low) / (self.high - self.low):.1f}%"


def axis(rows: Iterable[Record | None], *included: float) -> Axis:
    """Returns an axis with round ends that include every estimate and interval of the rows."""
    columns = ("mean", "delta", "ci_low", "ci_high")
    figures = [row[c] for row in rows if row for c in columns if row.get(c) is not None]
    low, high = min([*figures, *included], default=0), max([*figures, *included], default=1)
    if high - low < 1e-9:
        return Axis(low - 0.1, high + 0.1)
    rough = (high - low) / _STEPS_ON_AN_AXIS
    power = 10 ** math.floor(math.log10(rough))
    step = power * max(factor for factor in (1, 2, 5) if factor * power <= rough * (1 + 1e-9))
    return Axis(math.floor(low / step) * step, math.ceil(high / step) * step)


class Breakdown(NamedTuple):
    dimension: str
    # By segment, then by system.
    cells: dict[str, dict[str, Record]]
    n_segments: int
    largest_delta: float


def breakdowns(summary: Summary, metric: str) -> list[Breakdown]:
    """A dimension with very many segments keeps those with the most queries."""
    found = []
    tests = {
        (row["dimension"], row["segment"], row["system_name"]): row
        for row in summary["segment_comparisons"]
        if row["metric"] == metric
    }
    for dimension, parts in outline.segments(summary, metric).items():
        sizes = Counter({s: max(r["n_queries"] for r in of.values()) for s, of in parts.items()})
        kept = dict(sizes.most_common(_MAX_SEGMENTS))
        cells = {
            segment: {
                system: row | {"test": tests.get((dimension, segment, system))}
                for system, row in of.items()
            }
            for segment, of in parts.items()
            if segment in kept
        }
        largest = max(abs(row["delta"] or 0) for of in cells.values() for row in of.values())
        found.append(Breakdown(dimension, cells, len(parts), largest))
    return found


class Matrix(NamedTuple):
    judge_name: str
    grades: range
    # By gold grade, then by the judge's.
    counts: list[list[int]]


def confusion_matrices(summary: Summary) -> list[Matrix]:
    """Returns the confusion matrices over all languages, in the scorecard's order."""
    counts: dict[str, Counter[tuple[int, int]]] = defaultdict(Counter)
    for row in summary["confusion"]:
        counts[row["judge_name"]][row["gold_grade"], row["judge_grade"]] += row["n_pairs"]
    grades = range(max((max(pair) for of in counts.values() for pair in of), default=0) + 1)
    return [
        Matrix(name, grades, [[counts[name][gold, given] for given in grades] for gold in grades])
        for name in (row["judge_name"] for row in outline.judges(summary))
        if name in counts
    ]
