"""Reading a source, and telling whether it has been read before."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path

from rankmart.inputs.columns import Vocabulary
from rankmart.inputs.data_dates import keep_date
from rankmart.inputs.dataset import Dataset, Kind, ReadOptions
from rankmart.inputs.file_hashes import file_hash
from rankmart.inputs.formats.detect import read_table
from rankmart.inputs.formats.frames import frame_bytes
from rankmart.inputs.options import label_key
from rankmart.inputs.runs import read_runs
from rankmart.inputs.sources import Source, unreadable
from rankmart.inputs.texts import read_docs, read_queries
from rankmart.inputs.votes import read_gold, read_judgments, read_pair_list

# Raise a kind's from 1 when the same bytes come to be read differently, so stores read them again.
READER_VERSIONS = {"queries": 2}


def read(kind: Kind, source: Source, options: ReadOptions) -> Iterator[Dataset]:
    """One dataset for each system or judge, or a single one for the other kinds."""
    vocabulary = Vocabulary.of(kind, options.columns)
    try:
        table = read_table(source.content, source.label, vocabulary)
    except OSError as error:
        raise unreadable(source.label, error) from error
    if not keep_date(table, kind, options.as_of):
        return
    if kind == "runs":
        yield from read_runs(table, vocabulary)
    elif kind == "judgments":
        yield from read_judgments(table, vocabulary, options.grade_map)
    elif kind == "qrels":
        yield read_gold(table, vocabulary, options.grade_map)
    elif kind == "audit":
        # Its texts are left out, as they could change what judges are shown.
        labels = read_gold(table, vocabulary, options.grade_map)
        yield Dataset(votes=labels.votes, notes=labels.notes)
    elif kind == "pairs":
        yield read_pair_list(table, vocabulary)
    elif kind == "queries":
        yield read_queries(table, vocabulary)
    else:
        yield read_docs(table, vocabulary)


def digest(kind: Kind, source: Source, options: ReadOptions) -> str:
    """A SHA-256 of all that decides what `read` yields. The file's name plays no part in that."""
    grade_map = options.grade_map if kind in ("qrels", "judgments", "audit") else {}
    settings = [
        READER_VERSIONS.get(kind, 1),
        kind,
        Vocabulary.of(kind, options.columns).mapped,
        {label_key(label): grade for label, grade in grade_map.items()},
        *filter(None, [options.as_of]),
    ]
    sha = hashlib.sha256(json.dumps(settings, sort_keys=True).encode())
    if not isinstance(source.content, Path):
        for piece in frame_bytes(source.content):
            sha.update(piece)
        return sha.hexdigest()
    try:
        sha.update(file_hash(source.content).encode())
    except OSError as error:
        raise unreadable(source.label, error) from error
    return sha.hexdigest()
