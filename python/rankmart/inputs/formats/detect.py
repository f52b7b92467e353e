"""Choosing the reader for a source."""

import re
import tempfile
from pathlib import Path

import polars as pl

from rankmart.inputs.columns import Vocabulary
from rankmart.inputs.formats.archives import is_workbook, unpack
from rankmart.inputs.formats.decoding import TextFile, decode
from rankmart.inputs.formats.delimited import read_with_header
from rankmart.inputs.formats.frames import frame_table, read_parquet
from rankmart.inputs.formats.json_shapes import read_json
from rankmart.inputs.formats.spreadsheet import read_workbook
from rankmart.inputs.formats.topics import read_tagged_topics, read_texts
from rankmart.inputs.formats.trec import read_pairs
from rankmart.inputs.table import Table, no_rows, refusal

_JSON = re.compile(r"\s*(//.*\s+)*(\{|\[\s*([\[{\"\]]|$))")


def read_table(content: Path | pl.DataFrame, label: str, vocabulary: Vocabulary) -> Table:
    if isinstance(content, pl.DataFrame):
        table = frame_table(content, label, vocabulary)
    else:
        with tempfile.TemporaryDirectory(prefix="rankmart-") as scratch:
            table = _read_file(
                unpack(content, label, Path(scratch)), label, vocabulary, Path(scratch)
            )
    if table.rows.is_empty():
        raise no_rows(label)
    return table


def _read_file(path: Path, label: str, vocabulary: Vocabulary, scratch: Path) -> Table:
    with path.open("rb") as file:
        magic = file.read(8)
    if magic.startswith(b"PAR1") and not magic.decode("latin-1").isprintable():
        return read_parquet(path, label, vocabulary)
    if is_workbook(path):
        return read_workbook(path, label, vocabulary)
    text = decode(path, label, scratch)
    table = _read_text(text, vocabulary)
    if text.guessed_encoding:
        table.note(f"is not UTF-8, and was read as {text.guessed_encoding}.")
    return table


def _read_text(text: TextFile, vocabulary: Vocabulary) -> Table:
    start = text.start().lstrip()
    if not start:
        raise no_rows(text.label)
    if _JSON.match(start):
        return read_json(text, vocabulary)
    text.check_line_length()
    if start.startswith("```"):
        raise refusal(text.label, "starts with a Markdown code fence. Remove the ``` lines.")
    if start.startswith("version https://git-lfs"):
        raise refusal(text.label, "is a Git LFS pointer, not the data. Run git lfs pull.")
    if re.match(r"<(\?xml|!doctype|html|top|webtrack)", start, re.IGNORECASE):
        return read_tagged_topics(text, vocabulary)
    if table := read_with_header(text, vocabulary):
        return table
    if vocabulary.kind in ("queries", "docs"):
        return read_texts(text, vocabulary)
    return read_pairs(text, vocabulary)
