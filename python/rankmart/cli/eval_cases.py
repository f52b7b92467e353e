"""Prints stored trials: many as a table, or one with its trace."""

import json
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from rankmart.cli.tables import print_table
from rankmart.cli.terminal import say
from rankmart.common.formatting import dollars, milliseconds, number, printable
from rankmart.evals._stored import StoredTrial
from rankmart.evals._values import as_text
from rankmart.report.wording import span_heading, span_texts

Row = Mapping[str, Any]

_CELL_CHARS = 32
_LINE_CHARS = 160


def print_cases(trials: Sequence[StoredTrial], is_full: bool) -> None:
    width = None if is_full else _CELL_CHARS
    for place, (name, group) in enumerate(groupby(trials, lambda t: t.row["system_name"])):
        listed = list(group)
        has_repeats = any(trial.row["repeat_number"] > 1 for trial in listed)
        scorers = [score["scorer"] for score in listed[0].scores]
        columns = list(dict.fromkeys(column for t in listed for column in _columns(t.row)))
        rows = []
        for row, scores, _ in listed:
            output = f"failed: {row['error']}" if row["error"] else row["output"]
            rows.append(
                [
                    row["query_id"] + (f" #{row['repeat_number']}" if has_repeats else ""),
                    *(_short(text, width) for text in (row["input"], output)),
                    *map(_score, scores),
                    *(_short(_columns(row).get(column), width) for column in columns),
                    milliseconds(row["latency_ms"]),
                    dollars(row["cost_usd"]),
                ]
            )
        say("\n" * bool(place) + printable(name), bold=True)
        header = ["case", "input", "output", *scorers, *columns, "latency", "cost"]
        print_table(header, rows, left=range(3))


def print_trace(trial: StoredTrial, is_full: bool) -> None:
    row, width = trial.row, None if is_full else _LINE_CHARS
    title = f"{row['system_name']} / {row['query_id']}, repeat {row['repeat_number']}"
    say(printable(title), bold=True)
    facts = [(name, row[name]) for name in ("input", "expected", "output", "error")]
    for score in trial.scores:
        human = None if score["human_value"] is None else f"human {number(score['human_value'])}"
        said = [_score(score), human, score["reason"] and f"({score['reason']})"]
        facts.append((score["scorer"], "  ".join(filter(None, said))))
    for name, value in [*facts, *_columns(row).items()]:
        _print_text("  ", name, value, width)
    say()

    children: dict[int | None, list[Row]] = {}
    for span in trial.spans:
        children.setdefault(span["parent_number"], []).append(span)

    def print_below(parent: int | None, margin: str) -> None:
        for span in children.get(parent, []):
            is_last = span is children[parent][-1]
            say(f"{margin}{'└─' if is_last else '├─'} {printable(span_heading(span))}")
            inner = margin + ("   " if is_last else "│  ")
            bar = "│ " if span["span_number"] in children else "  "
            for name, text in span_texts(span):
                _print_text(inner + bar, name, text, width)
            print_below(span["span_number"], inner)

    print_below(None, "")
    say()


def _print_text(margin: str, name: str, value: Any, width: int | None) -> None:
    if value is not None:
        first, *rest = [_short(value, width)] if width else as_text(value).splitlines() or [""]
        for line in [f"{name}: {first}", *(f"  {line}" for line in rest)]:
            say(margin + printable(line))


def _score(score: Row) -> str:
    status: str = score["status"]
    return status if status in ("error", "declined") else number(score["value"])


def _columns(row: Row) -> dict[str, Any]:
    return dict(json.loads(row["custom_columns"] or "{}"))


def _short(value: Any, width: int | None) -> str:
    text = "-" if value is None else " ".join(as_text(value).split())
    return text if width is None or len(text) <= width else text[: width - 1] + "…"
