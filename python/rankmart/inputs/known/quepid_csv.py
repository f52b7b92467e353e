"""Quepid's detailed, snapshot and general CSV exports, which its browser code writes."""

import io
import re

import polars as pl

from rankmart.inputs import limits
from rankmart.inputs.columns import DESCRIPTIVE, Vocabulary, name_key
from rankmart.inputs.formats.delimited import split_line, split_rows
from rankmart.inputs.formats.headers import Header
from rankmart.inputs.formats.text import TextFile
from rankmart.inputs.known.format import Format
from rankmart.inputs.table import Table

# Every export has these, and they are its first four columns.
_MARKS = (
    {"teamname", "casename", "caseid", "querytext"},
    {"snapshotname", "snapshottime", "caseid", "querytext"},
)
# The other columns are the product's fields, which may be called score, rating or id.
_OWN = _MARKS[0] | _MARKS[1] | {"docid", "docposition", "title", "rating", "rater"}


def _is_header(names: list[str]) -> bool:
    return any(marks <= set(map(name_key, names)) for marks in _MARKS)


def _find_header(text: TextFile, vocabulary: Vocabulary) -> tuple[Header, str] | None:
    for place, line in text.head(limits.HEADER_ROWS):
        for separator in ",;\t" if "quer" in line.lower() else "":
            if _is_header(names := [name.strip() for name in split_line(line, separator)]):
                return Header(place, names, 0, []), separator
    return None


def _read_as_written(text: TextFile, vocabulary: Vocabulary) -> Table:
    """A query without hits is a short row. Quotes are doubled even in a cell that is not quoted."""
    found = _find_header(text, vocabulary)
    assert found
    header, mark = found
    cell = rf' *("(?:[^"]|"")*+"(?={mark}|\n|$))|[^{mark}\n]+'
    lines = io.StringIO(re.sub(cell, _quoted, "".join(text.lines())))
    n_spare = len(header.names) - header.width
    widths = [4, 4 + n_spare, len(header.names)]
    table = header.table(
        text.label, split_rows(lines, text.label, mark, header.place, header.width, widths)
    )
    table.is_delimited, table.semicolons = True, mark == ";"
    return table


def _quoted(cell: re.Match[str]) -> str:
    has_doubled_quotes = '""' in cell[0] and '"' not in cell[0].replace('""', "")
    return f'"{cell[0]}"' if has_doubled_quotes and not cell[1] else cell[0]


def _has_columns(table: Table, vocabulary: Vocabulary) -> bool:
    return _is_header(table.names) and vocabulary.kind != "docs"


def _read_results(table: Table, vocabulary: Vocabulary) -> Table:
    own = {key: name for name in reversed(table.names) if (key := name_key(name)) in _OWN}
    query, doc = own["querytext"], own.get("docid")
    if vocabulary.kind == "queries":
        return table.without(set(table.names) - {query}) if doc else table
    if not doc:
        raise table.error(
            "is Quepid's general export, which has a score for each query and no documents. "
            "Export a snapshot, or the detailed or basic format."
        )
    asked = set(map(name_key, vocabulary.mapped.values()))

    def is_kept(name: str) -> bool:
        if name_key(name) in own:
            return name in own.values()
        return name_key(name) in asked or bool(vocabulary.candidates([name]).keys() & DESCRIPTIVE)

    table = table.without(name for name in table.names if not is_kept(name))
    if "snapshotname" in own and "snapshottime" in own:
        # Two snapshots may have one name.
        name, time = pl.col(own["snapshotname"]), pl.col(own["snapshottime"]).cast(pl.String)
        dated = pl.when(time.n_unique().over(name) > 1).then(name + " " + time).otherwise(name)
        table.rows = table.rows.with_columns(dated.alias(own["snapshotname"]))
    if "docposition" not in own:
        position = pl.when(pl.col(doc).is_not_null()).then(pl.int_range(pl.len()).over(query))
        table.rows = table.rows.with_columns(position.alias("Doc Position"))
    if "snapshotname" in own:
        table.rows = table.rows.rename({own["snapshotname"]: "run_tag"})
    return table


AS_WRITTEN = Format("a CSV file from Quepid", TextFile, _find_header, _read_as_written)
RESULTS = Format("a CSV file from Quepid", Table, _has_columns, _read_results)
