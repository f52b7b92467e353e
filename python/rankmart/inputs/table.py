"""Rows as a file holds them, each with its place in the file, before they are given a meaning."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import polars as pl

from rankmart.errors import InputError

# Our own columns. No header can collide with them, because a file with NUL in it is refused.
PLACE = "\0place"
# Where a result stood in its JSON list, from 1. It is 0 on the row that stands for an empty list.
POSITION = "\0position"
TOTAL = re.compile(r"((grand )?totals?|sum|جمع( کل)?|مجموع):?", re.IGNORECASE)


@dataclass
class Table:
    label: str
    # Under the file's own column names, plus PLACE. A blank cell is null.
    rows: pl.DataFrame
    # What PLACE counts.
    unit: str = "line"
    notes: list[str] = field(default_factory=list)
    facts: dict[str, str] = field(default_factory=dict)
    # The format fixes the columns, so they have our names already and --column does not apply.
    fixed_columns: bool = False
    # The reader has proved that no id is padded or damaged, which saves passes over large runs.
    plain_ids: bool = False
    # Its numbers are text as someone's locale wrote them.
    is_delimited: bool = False
    # Semicolons suggest a locale in which 1.234 may be a thousand and more.
    semicolons: bool = False
    # The documents that the file describes apart from its rows.
    docs: "Table | None" = None
    # The user asks that 007, 7 and 7.0 be one id.
    numeric_ids: bool = False
    # The keys of its JSON objects, of which a reader may have renamed some.
    keys: set[str] = field(default_factory=set)

    @property
    def names(self) -> list[str]:
        return [name for name in self.rows.columns if name not in (PLACE, POSITION)]

    def without(self, names: Iterable[str]) -> "Table":
        unwanted = set(names)
        kept = (values for values in self.rows if values.name not in unwanted)
        return replace(self, rows=pl.DataFrame(kept))

    def way_to_name(self, role: str) -> str:
        """Words how the user can say which column has a role."""
        if self.fixed_columns:
            return f"give it a header, with a column {role}"
        return f"name the column that tells them apart with --column {role}=NAME"

    def error(self, problem: str, row: dict[str, Any] | None = None) -> InputError:
        return refusal(self.label, problem, row[PLACE] if row else None, self.unit)

    def note(self, remark: str, **facts: str) -> None:
        """The `facts` are stored beside the load, for the models to read."""
        if (line := f"{self.label}: {remark}") not in self.notes:
            self.notes.append(line)
        self.facts |= facts


def refusal(label: str, problem: str, place: int | None = None, unit: str = "line") -> InputError:
    where = label if place is None else f"{label}, {unit} {place}"
    return InputError(f"{where}: {problem}")


def no_rows(label: str) -> InputError:
    return refusal(label, "is empty: it has no rows of data. Check the step that wrote it.")


def first_where(rows: pl.DataFrame, condition: pl.Expr | pl.Series) -> dict[str, Any] | None:
    mask = rows.select(condition).to_series() if isinstance(condition, pl.Expr) else condition
    return rows.row(mask.arg_true()[0], named=True) if mask.any() else None


def trimmed(text: pl.Expr) -> pl.Expr:
    stripped = text.str.strip_chars()
    return pl.when(stripped != "").then(stripped)


def shown(value: object) -> str:
    text = str(value)
    return repr(text if len(text) <= 80 else text[:77] + "...")


def listing(values: Iterable[object], most: int = 12) -> str:
    items = list(values)
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(shown(item) for item in items[:most]) + more


def counted(n: int, noun: str) -> str:
    return f"{n:,} {noun}" if n == 1 else f"{n:,} {noun}s"


def pair_text(row: dict[str, Any]) -> str:
    return f"query {shown(row['query_id'])}, document {shown(row['doc_id'])}"
