"""Quepid's detailed, snapshot and general CSV exports, which its browser code writes."""

import io
import re

import polars as pl

from rankmart.inputs.columns import DESCRIPTIVE, Vocabulary, name_key
from rankmart.inputs.formats.delimited import split_line, split_rows
from rankmart.inputs.formats.headers import Header
from rankmart.inputs.formats.text import TextFile
from rankmart.inputs.known.format import Format
from rankmart.inputs.table import Table

_STARTS = (
    ["Team Name", "Case Name", "Case ID", "Query Text"],
    ["Snapshot Name", "Snapshot Time", "Case ID", "Query Text"],
)
# The columns after these are the product's fields, which may be called score, rating or id.
_OWN = {*_STARTS[0], *_STARTS[1], "Doc ID", "Doc Position", "Title", "Rating"}
_CELL = re.compile(r'("(?:[^"]|"")*+"(?=,|\n|$))|[^,\n]+')


def _has_header(text: TextFile, vocabulary: Vocabulary) -> bool:
    return text.start().startswith(tuple(",".join(names) for names in _STARTS))


def _read_as_written(text: TextFile, vocabulary: Vocabulary) -> Table:
    """A query without hits is a short row. Quotes are doubled even in a cell that is not quoted."""
    ((place, line),) = text.head(1)
    header = Header(place, [name.strip() for name in split_line(line, ",")], 0, [])
    content = _CELL.sub(_quoted, "".join(text.lines()))
    widths = [len(_STARTS[0]), len(header.names)]
    cells = split_rows(io.StringIO(content), text.label, ",", place, header.width, widths)
    table = header.table(text.label, cells)
    table.is_delimited = True
    return table


def _quoted(cell: re.Match[str]) -> str:
    has_doubled_quotes = '""' in cell[0] and '"' not in cell[0].replace('""', "")
    return f'"{cell[0]}"' if has_doubled_quotes and not cell[1] else cell[0]


def _has_columns(table: Table, vocabulary: Vocabulary) -> bool:
    return table.names[:4] in _STARTS and vocabulary.kind != "docs"


def _read_results(table: Table, vocabulary: Vocabulary) -> Table:
    if vocabulary.kind == "queries":
        if "Doc ID" in table.names:
            table = table.without(set(table.names) - {"Query Text"})
        return table
    if "Doc ID" not in table.names:
        raise table.error(
            "is Quepid's general export, which has a score for each query and no documents. "
            "Export a snapshot, or the detailed or basic format."
        )
    asked = set(map(name_key, vocabulary.mapped.values()))
    own = {name_key(name) for name in table.names if name in _OWN}

    def is_kept(name: str) -> bool:
        describes = vocabulary.candidates([name]).keys() & DESCRIPTIVE
        return name in _OWN or (
            name_key(name) not in own and bool(describes or name_key(name) in asked)
        )

    table = table.without(name for name in table.names if not is_kept(name))
    if "Doc Position" not in table.names:
        position = pl.int_range(1, pl.len() + 1).over("Query Text")
        table.rows = table.rows.with_columns(
            pl.when(pl.col("Doc ID").is_not_null()).then(position).alias("Doc Position")
        )
    if "Snapshot Name" in table.names:
        table.rows = table.rows.rename({"Snapshot Name": "run_tag"})
    return table


AS_WRITTEN = Format("a CSV file from Quepid", TextFile, _has_header, _read_as_written)
RESULTS = Format("a CSV file from Quepid", Table, _has_columns, _read_results)
