"""Prints rows as a table, CSV or JSON."""

import csv
import io
import json
from collections.abc import Collection, Iterable, Sequence
from decimal import Decimal
from typing import Any

from rankmart.cli.terminal import say, write_data
from rankmart.common.formatting import json_value, printable, without_formula
from rankmart.warehouse.connection import Rows

_LONGEST_RULE = 120


def print_rows(rows: Rows, form: str, guards_formulas: bool = False) -> None:
    if form == "json":
        print_json(
            Rows(
                _distinct(rows.columns), [tuple(map(json_value, r)) for r in rows.values]
            ).records()
        )
    elif form == "csv":
        lines: Iterable[Iterable[Any]] = [rows.columns, *rows.values]
        if guards_formulas:
            lines = (map(without_formula, line) for line in lines)
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(lines)
        write_data(text.getvalue())
    else:
        words = [
            place
            for place in range(len(rows.columns))
            if not all(isinstance(r[place], int | float | Decimal | None) for r in rows.values)
        ]
        print_table(rows.columns, [[_cell(value) for value in row] for row in rows.values], words)


def print_json(value: Any) -> None:
    write_data(json.dumps(value, ensure_ascii=False, indent=2, default=str) + "\n")


def print_table(
    header: Sequence[str], rows: Iterable[Sequence[str] | str], left: Collection[int] = (0,)
) -> None:
    """Prints a table. A row that is a single text is a heading. Cells are never cut or wrapped."""
    lines = [r if isinstance(r, str) else [printable(cell) for cell in r] for r in [header, *rows]]
    cells = [line for line in lines if not isinstance(line, str)]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]

    def padded(place: int, cell: str) -> str:
        padding = " " * (widths[place] - _width(cell))
        return cell + padding if place in left else padding + cell

    for number, line in enumerate(lines):
        is_heading = isinstance(line, str)
        text = (
            printable(line)
            if isinstance(line, str)
            else "  ".join(map(padded, range(len(line)), line))
        )
        say(text.rstrip(), bold=is_heading or not number)
        if not number:
            say("-" * min(sum(widths) + 2 * len(widths) - 2, _LONGEST_RULE))


def _cell(value: Any) -> str:
    if value is None:
        return "-"
    if isinstance(value, float):
        return f"{value:.2g}" if 0 < abs(value) < 0.00005 else f"{value:.4f}"
    return str(value)


def _distinct(names: Sequence[str]) -> list[str]:
    """Makes column names unique.

    A join can select one name twice, and JSON would keep only the last.
    """
    seen: list[str] = []
    for name in names:
        while name in seen:
            name += "_"
        seen.append(name)
    return seen


def _width(cell: str) -> int:
    if cell.isascii():
        return len(cell)
    from rich.cells import cell_len

    return cell_len(cell)
