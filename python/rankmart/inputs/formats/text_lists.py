"""Queries and documents without a header: an id and a text a line, or only a text."""

import re

import polars as pl

from rankmart.inputs import limits
from rankmart.inputs.columns import Vocabulary
from rankmart.inputs.formats.delimited import read_cells, split_line
from rankmart.inputs.formats.headers import NUMBER
from rankmart.inputs.formats.text import TextFile
from rankmart.inputs.table import PLACE, Table, refusal, trimmed

_LINE = pl.col("line")
_ID = r"[A-Za-z_.-]*[0-9][\w.#-]*"


def read_texts(text: TextFile, vocabulary: Vocabulary) -> Table:
    head = text.head(limits.HEADER_ROWS)
    comments = re.compile(r"#\s[^\t]*$")
    skip = next((place for place, line in head if not comments.match(line)), 1) - 1
    lines = [line for place, line in head if place > skip]
    separator = next((mark for mark in "\t,;|" if _separates(mark, lines)), None)
    if separator is None and vocabulary.kind == "queries":
        return _read_query_list(text, skip)
    cells = split_line(lines[0].rstrip(), separator or ",")
    layout = "Without a header, each line is an id, a tab and a text."
    unknown = refusal(text.label, f"{vocabulary.unclear_header_text(cells)} {layout}", skip + 1)
    if separator is None or (len(cells) != 2 and lines[0].strip().count("\t") != 1):
        raise unknown
    rows = read_cells(text, separator, skip, 2, 2)
    rows = rows.filter(pl.any_horizontal(pl.exclude(PLACE).is_not_null()))
    if not _ids_and_texts(rows, tabs=separator == "\t"):
        raise unknown
    names = ["query_id", "query_text"] if vocabulary.kind == "queries" else ["doc_id", "text"]
    return Table(text.label, rows.rename({"0": names[0], "1": names[1]}), fixed_columns=True)


def _ids_and_texts(rows: pl.DataFrame, tabs: bool) -> bool:
    """Whether two columns are ids, then texts, from the first row on."""
    ids, texts = rows.to_series(1), rows.to_series(2)
    numbered = ids.str.contains(r"\d").fill_null(False)
    if texts.tail(-1).str.contains(NUMBER).all() and len(rows) > 1:
        return False
    if not numbered.any() and texts.str.contains(f"^{_ID}$").all():
        return False
    if tabs:
        return len(rows) > 0 and (numbered[0] or len(rows) == 1 or not numbered.tail(-1).all())
    return ids.str.contains(f"^{_ID}$").all()


def _separates(mark: str, lines: list[str]) -> bool:
    # A tab is never part of a query, but a comma may be.
    n_marked = sum(mark in line.strip() for line in lines)
    return n_marked > (0 if mark == "\t" else len(lines) / 2)


def _read_query_list(text: TextFile, skip: int) -> Table:
    lines = (
        text.scan().filter(pl.col(PLACE) > skip).with_columns(trimmed(_LINE)).drop_nulls().collect()
    )
    table = Table(text.label, lines.rename({"line": "query_text"}), fixed_columns=True)
    parts = (
        lines["line"].str.extract_groups(r"^([A-Za-z_-]*[0-9]+)(?::\s*|\s+)(\S.*)$").struct.unnest()
    )
    ids, texts = parts.get_columns()
    if len(ids) > 1 and not ids.has_nulls() and ids.str.replace("[0-9]+", "").n_unique() == 1:
        table.rows = lines.select(PLACE, query_id=ids, query_text=texts)
        table.note("has no header or tabs, so the first word of each line is read as the query id.")
    else:
        table.note("has no header or tabs, so each line is read as a query whose text is its id.")
    return table
