"""The board in words and colours. Users' text is never read as markup."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich.text import Text
from textual.widgets import DataTable

from rankmart.common.formatting import (
    count,
    dollars,
    interval,
    milliseconds,
    number,
    p_statement,
    printable,
)
from rankmart.watch.board import Board
from rankmart.watch.messages import Row

MEAN_HEADER = ("system", "metric", "mean", "change", "95% interval", "covers", "against baseline")
ROW_HEADER = ("system", "case", "input", "scores", "tokens", "latency", "cost")


def short(text: str | None, width: int, style: str = "") -> Text:
    cell = Text(printable(" ".join((text or "").split())), style)
    cell.truncate(width, overflow="ellipsis")
    return cell


def fill(table: DataTable[Text], header: Sequence[str], rows: Sequence[Sequence[Text]]) -> None:
    """The table would measure its columns later, and may draw and keep cut cells before that."""
    table.clear(columns=True)
    for place, name in enumerate(header):
        table.add_column(name, width=max([len(name), *(row[place].cell_len for row in rows)]))
    table.add_rows(rows)


def paragraphs(text: str) -> Text:
    return Text("\n".join(map(printable, text.expandtabs().splitlines())))


def headline(board: Board) -> Text:
    parts = [f"Run {board.n_rounds}" + (f" ({board.cause} changed)" if board.cause else "")]
    progress = f" {board.n_ended:,} of {board.n_trials:,}" if board.status == "running" else ""
    parts.append(board.status + progress)
    if board.ran and board.ran.n_calls:
        calls = f"{count(board.ran.n_calls)} model call" + "s" * (board.ran.n_calls > 1)
        parts.append(f"{calls}, cost {dollars(board.ran.cost_usd)}")
    elif board.ran:
        parts.append("no model call")
    return short(" · ".join(parts), 200)


def mean_cells(board: Board, mean: Mapping[str, Any]) -> list[Text]:
    against = ""
    if mean["verdict"]:
        delta, p = number(mean["delta"], signed=True), p_statement(mean["p_adjusted"])
        against = f"{delta}, {p}: {mean['verdict']}"
    return [
        short(mean["system_name"], 24),
        short(mean["metric"], 24),
        Text(number(mean["mean"]), "bold"),
        _change(board, mean["metric"], board.mean_change(mean), digits=4),
        Text(interval(mean)),
        Text(f"{mean['n_queries']:,} of {mean['n_asked']:,}"),
        Text(against),
    ]


def row_cells(board: Board, row: Row) -> list[Text]:
    system, query_id, repeat_number = row.key
    scores = scores_of(board, row)
    if row.error:
        has_scores = any(value is not None for value in row.values.values())
        scores = (scores + " " if has_scores else Text()) + short(row.error, 48, "red")
    return [
        short(system, 18),
        short(query_id + (f" #{repeat_number}" if repeat_number > 1 else ""), 16),
        short(row.text, 32),
        scores,
        Text(count(row.tokens), justify="right"),
        Text(milliseconds(row.latency_ms), justify="right"),
        Text(dollars(row.cost_usd), justify="right"),
    ]


def scores_of(board: Board, row: Row) -> Text:
    parts = []
    for metric, value in row.values.items():
        part = Text.assemble((metric, "dim"), " ", number(value, digits=2))
        if change := board.change(row, metric):
            part += Text(" ") + _change(board, metric, change, digits=2)
        parts.append(part)
    return Text("  ").join(parts)


def _change(board: Board, metric: str, change: float | None, digits: int) -> Text:
    if not change:
        return Text("-" if change is None else "=", "dim")
    colour = "green" if board.gain(metric, change) > 0 else "red"
    return Text(number(change, signed=True, digits=digits), colour)
