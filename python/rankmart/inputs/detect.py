"""Choosing the reader for a source. A tool's own format comes before any guess by column name."""

import re
import tempfile
from pathlib import Path

import polars as pl

from rankmart.inputs.columns import Vocabulary
from rankmart.inputs.formats.archives import is_parquet, is_workbook, magic_of, unpack
from rankmart.inputs.formats.delimited import read_with_header
from rankmart.inputs.formats.frames import frame_content, read_parquet
from rankmart.inputs.formats.json_shapes import find_records
from rankmart.inputs.formats.json_values import is_json, json_values
from rankmart.inputs.formats.records import Records, records_table
from rankmart.inputs.formats.spreadsheet import read_workbook
from rankmart.inputs.formats.text import TextFile, read_text
from rankmart.inputs.formats.text_lists import read_texts
from rankmart.inputs.formats.trec import read_pairs
from rankmart.inputs.known import read_known
from rankmart.inputs.sources import Source, unreadable
from rankmart.inputs.table import Table, no_rows, refusal

_NOT_DATA = {
    "```": "starts with a Markdown code fence. Remove the ``` lines.",
    "version https://git-lfs": "is a Git LFS pointer, not the data. Run git lfs pull.",
}


def read_table(source: Source, vocabulary: Vocabulary, encoding: str | None = None) -> Table:
    """`encoding` is the encoding of a file that is not UTF-8."""
    if isinstance(source.content, pl.DataFrame):
        table = _read_frame(source.content, source.label, vocabulary)
    else:
        try:
            with tempfile.TemporaryDirectory(prefix="rankmart-") as scratch:
                table = _read_file(
                    source.content, source.label, vocabulary, encoding, Path(scratch)
                )
        except OSError as error:
            raise unreadable(source.label, error) from error
    if table.rows.is_empty():
        raise no_rows(source.label)
    return read_known(table, vocabulary) or table


def _read_file(
    path: Path, label: str, vocabulary: Vocabulary, encoding: str | None, scratch: Path
) -> Table:
    path = unpack(path, label, scratch)
    if is_parquet(path):
        return _read_frame(read_parquet(path, label), label, vocabulary)
    if is_workbook(path):
        return read_workbook(path, label, vocabulary)
    if magic_of(path).startswith(b"\xd0\xcf\x11\xe0"):
        raise refusal(label, "is an old or password-protected Excel file. Save it as xlsx or CSV.")
    text = read_text(path, label, encoding, scratch)
    table = _read_text(text, vocabulary)
    if text.guess:
        table.note(f"was read as {text.guess}. If that is wrong, name it with --encoding.")
    return table


def _read_text(text: TextFile, vocabulary: Vocabulary) -> Table:
    start = text.start()
    if not start:
        raise no_rows(text.label)
    for mark, problem in _NOT_DATA.items():
        if start.startswith(mark):
            raise refusal(text.label, problem)
    if is_json(start):
        return _read_json(text, vocabulary)
    if table := read_known(text, vocabulary) or read_with_header(text, vocabulary):
        return table
    if vocabulary.kind in ("queries", "docs"):
        return read_texts(text, vocabulary)
    if vocabulary.kind in ("clicks", "click_events"):
        ((place, line),) = text.head(1)
        raise refusal(text.label, vocabulary.missing_text(re.split(r"[\t,;|]", line)), place)
    return read_pairs(text, vocabulary)


def _read_json(text: TextFile, vocabulary: Vocabulary) -> Table:
    try:
        values = Records(text.label, "line", json_values(text))
        if not values.head:
            raise no_rows(text.label)
        return read_known(values, vocabulary) or _read_records(
            find_records(values, vocabulary), vocabulary
        )
    except RecursionError:
        problem = "its JSON is nested too deeply. Look for brackets that are never closed."
        raise refusal(text.label, problem) from None


def _read_frame(frame: pl.DataFrame, label: str, vocabulary: Vocabulary) -> Table:
    content = frame_content(frame, label, vocabulary)
    return content if isinstance(content, Table) else _read_records(content, vocabulary)


def _read_records(records: Records, vocabulary: Vocabulary) -> Table:
    return read_known(records, vocabulary) or records_table(records, vocabulary)
