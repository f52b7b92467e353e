"""Decides which human grades count when files are added or an evaluation is repeated."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from rankmart.inputs import Kind
from rankmart.warehouse.store import Selected

HUMAN_KINDS: tuple[Kind, ...] = ("qrels", "audit")


class Carried(NamedTuple):
    # The files named, with the earlier grades that still count. A later one corrects an earlier.
    inputs: list[Selected]
    kept: list[Selected]
    left_out: list[Selected]


def with_earlier_grades(
    named: Sequence[Selected], current: Sequence[Selected], has_gold_relation: bool
) -> Carried:
    """Keeps the grades that `load` or `build` added, if `evaluate` goes on with the same work.

    Gold labels stay with the gold that they were added to. An audit was drawn for particular runs,
    so it stays only while there is no new run.
    """
    first_gold = next((entry for entry in current if entry.kind == "qrels"), None)

    def is_named_again(earlier: Selected) -> bool:
        # An added file with the path of a named one may hold another week's grades.
        may_be_edited = earlier == first_gold or not earlier.is_added
        return any(
            entry.kind == earlier.kind
            and (entry.load_id == earlier.load_id or (may_be_edited and _same_path(entry, earlier)))
            for entry in named
        )

    earlier = [e for e in current if e.kind in HUMAN_KINDS and not is_named_again(e)]
    has_same_runs = _loads(named, "runs") <= _loads(current, "runs")
    if _loads(named, "qrels"):
        has_same_gold = any(is_named_again(entry) for entry in current if entry.kind == "qrels")
    else:
        has_same_votes = bool(_loads(named, "judgments") & _loads(current, "judgments"))
        has_same_gold = has_gold_relation or has_same_runs or has_same_votes
    may_stay = {
        "qrels": has_same_gold,
        "audit": has_same_gold and has_same_runs and not _loads(named, "audit"),
    }
    kept = [entry for entry in earlier if entry.is_added and may_stay[entry.kind]]
    left_out = [entry for entry in earlier if entry not in kept]

    # Naming an added file once must not make a later evaluation drop it.
    added = {
        entry.load_id: entry for entry in current if entry.kind in HUMAN_KINDS and entry.is_added
    }
    inputs = [added.get(entry.load_id, entry) for entry in named]
    if not kept:
        return Carried(inputs, kept, left_out)

    def age(entry: Selected) -> int:
        same = (i for i, old in enumerate(current) if old.load_id == entry.load_id)
        is_first = first_gold is not None and _same_path(entry, first_gold)
        return next(same, -1 if is_first else len(current))

    others = [entry for entry in inputs if entry.kind not in HUMAN_KINDS]
    grades = sorted([*(entry for entry in inputs if entry.kind in HUMAN_KINDS), *kept], key=age)
    return Carried([*others, *with_unique_names(grades)], kept, left_out)


def with_unique_names(inputs: Sequence[Selected]) -> list[Selected]:
    unique: dict[tuple[str, str], Selected] = {}
    for entry in inputs:
        name, number = entry.name, 1
        while (entry.kind, name) in unique:
            number += 1
            name = f"{entry.name} ({number})"
        unique[entry.kind, name] = entry._replace(name=name)
    return list(unique.values())


def _loads(inputs: Sequence[Selected], kind: str) -> set[int]:
    return {entry.load_id for entry in inputs if entry.kind == kind}


def _same_path(one: Selected, other: Selected) -> bool:
    return Path(one.source_file).resolve() == Path(other.source_file).resolve()
