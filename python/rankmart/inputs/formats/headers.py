"""Finding the header among the first rows of a text file or a sheet."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from rankmart.inputs.columns import Vocabulary
from rankmart.inputs.table import PLACE, Table, counted, refusal, shown

Row = tuple[int, list[str]]

NUMBER = r"^[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?$"


@dataclass(frozen=True)
class Header:
    place: int
    names: list[str]
    n_known: int
    # The rows above it that are not blank.
    above: Sequence[Row]

    @property
    def width(self) -> int:
        """Returns the number of columns up to the last one that has a name."""
        return max(i for i, name in enumerate(self.names, 1) if name)

    @property
    def follows_data(self) -> bool:
        """Whether the row right above is too full to be a title."""
        return any(row[0] + 1 == self.place and self.could_hold(row) for row in self.above)

    def could_hold(self, row: Row) -> bool:
        cells = row[1]
        return sum(map(bool, cells)) >= sum(map(bool, self.names)) and not _is_remark(cells)

    def table(self, label: str, cells: pl.DataFrame, unit: str = "line") -> Table:
        """Builds the table from PLACE and one column of text for each name, in that order."""
        if self.follows_data:
            problem = "the header is below rows that look like data. Move it to the top."
            raise refusal(label, problem, self.place, unit)
        for name, n in Counter(filter(None, self.names)).items():
            if n > 1:
                problem = f"{n} columns are named {shown(name)}. Rename or remove all but one."
                raise refusal(label, problem, self.place, unit)
        # A column without a name is a pandas index or a note in the margin.
        named = {old: new for old, new in zip(cells.columns[1:], self.names, strict=False) if new}
        blank = [pl.col(old).is_null() for old in named]
        # Files that were joined end to end repeat their header.
        repeated = [pl.col(old).eq_missing(new) for old, new in named.items()]
        skipped = pl.all_horizontal(blank) | (pl.all_horizontal(repeated) & (len(named) > 1))
        if cells.select(skipped.any()).item():
            cells = cells.filter(~skipped)
        rows = pl.DataFrame({PLACE: cells[PLACE]} | {new: cells[old] for old, new in named.items()})
        table = Table(label, rows, unit)
        if titles := [row for row in self.above if not _is_remark(row[1])]:
            table.note(f"skipped {counted(len(titles), unit)} above the header.")
        return table


def find_header(rows: Sequence[Row], vocabulary: Vocabulary) -> Header | None:
    """The first row that names all the columns that the kind needs."""
    rows = [(place, [cell.strip() for cell in cells]) for place, cells in rows]
    rows = [row for row in rows if any(row[1])]
    best = None
    for index, (place, names) in enumerate(rows):
        # Labels may be ids alone, each of which then has the grade 1.
        if set(vocabulary.missing(names)) - ({"grade"} if vocabulary.kind == "qrels" else set()):
            continue
        header = Header(place, names, len(vocabulary.candidates(names)), rows[:index])
        below = rows[index + 1][1] if index + 1 < len(rows) else names
        is_comment = names[0].startswith("#") and len(below) != len(names)
        if is_comment or (header.n_known == 1 and _may_be_data(header)):
            continue
        # A title such as "Query" may name one known column by chance.
        if best is None or (best.n_known == 1 < header.n_known and not header.follows_data):
            best = header
    return best


def looks_like_header(cells: Sequence[str], vocabulary: Vocabulary) -> bool:
    """Whether a row that lacks some needed name was still meant as a header."""
    has_number = any(re.match(NUMBER, cell.strip()) for cell in cells)
    return not has_number and len(vocabulary.candidates(cells)) > 0


def _may_be_data(header: Header) -> bool:
    """Returns whether a row may be data.

    One known word proves little, as a query may be "keyword".
    """
    is_plain = any(name.lower().startswith(("query", "doc")) for name in header.names)
    if header.follows_data or (any(map(header.could_hold, header.above)) and not is_plain):
        return True
    return bool(re.search(r"\d", header.names[0])) and len(header.names) == 2


def _is_remark(cells: Sequence[str]) -> bool:
    return cells[0].startswith(("#", "sep="))
