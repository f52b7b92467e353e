"""Reading a source, and telling whether it has been read before."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from rankmart.inputs.columns import Vocabulary
from rankmart.inputs.current_rows import drop_withdrawn_votes, keep_date
from rankmart.inputs.dataset import Dataset, Kind, ReadOptions
from rankmart.inputs.detect import read_table
from rankmart.inputs.file_hashes import file_hash
from rankmart.inputs.formats.frames import frame_bytes
from rankmart.inputs.grades import Scale
from rankmart.inputs.options import label_key
from rankmart.inputs.rules import names_of_input
from rankmart.inputs.runs import read_runs
from rankmart.inputs.search_log import read_log
from rankmart.inputs.sources import Source, unreadable
from rankmart.inputs.table import Table
from rankmart.inputs.texts import read_docs, read_queries
from rankmart.inputs.votes import read_gold, read_judgments, read_pair_list

# Raise it when the same bytes come to be read differently, so that stores read them again.
READER_VERSION = 4
_GRADED_KINDS = ("qrels", "judgments", "audit")


def read(kind: Kind, source: Source, options: ReadOptions) -> Iterator[Dataset]:
    """One dataset for each system or judge, or a single one for the other kinds."""
    if kind == "clicks":
        yield read_log(source.parts or [(kind, source)], options)
        return
    vocabulary = Vocabulary.of(kind, options.columns)
    table = read_table(source, vocabulary, options.encoding)
    if kind in _GRADED_KINDS:
        drop_withdrawn_votes(table)
    if not keep_date(table, replace(vocabulary, kind=kind), options.as_of):
        return
    for each in filter(None, (table, table.docs)):
        each.numeric_ids = options.numeric_ids
    for dataset in _datasets(kind, table, vocabulary, source, options):
        yield replace(dataset, facts={**table.facts, **dataset.facts})


def _datasets(
    kind: Kind, table: Table, vocabulary: Vocabulary, source: Source, options: ReadOptions
) -> Iterator[Dataset]:
    scale, rater = scale_of(kind, source, options), _rater(kind, source)
    if kind == "runs":
        yield from read_runs(table, vocabulary)
    elif kind == "judgments":
        yield from read_judgments(table, vocabulary, scale)
    elif kind == "qrels":
        yield read_gold(table, vocabulary, scale, rater)
    elif kind == "audit":
        # Its texts are left out, as they could change what judges are shown.
        labels = read_gold(table, vocabulary, scale, rater, is_audit=True)
        yield Dataset(votes=labels.votes, notes=labels.notes)
    elif kind == "pairs":
        yield read_pair_list(table, vocabulary)
    elif kind == "queries":
        yield read_queries(table, vocabulary)
    else:
        yield read_docs(table, vocabulary)


def scale_of(kind: Kind, source: Source, options: ReadOptions) -> Scale:
    if kind not in _GRADED_KINDS:
        return Scale({}, None, False, source.name)
    names = names_of_input(kind, source.name, source.label) if options.grade_map_for else []
    asked_as = next((name for name in names if name in options.grade_map_for), None)
    grade_map = options.grade_map_for[asked_as] if asked_as else options.grade_map
    return Scale(grade_map, asked_as, options.fractional_grades, source.name)


def _rater(kind: Kind, source: Source) -> str:
    return source.name if source.named and kind in ("qrels", "audit") else ""


def digest(kind: Kind, source: Source, options: ReadOptions) -> str:
    """A SHA-256 of all that decides what `read` yields. The file's name plays no part in that."""
    scale = scale_of(kind, source, options)
    settings: list[object] = [
        READER_VERSION,
        kind,
        Vocabulary.of(kind, options.columns).mapped,
        {label_key(label): grade for label, grade in scale.grade_map.items()},
        scale.asked_as and scale.asked_as == kind,
        scale.may_be_fractional,
        _rater(kind, source),
        options.as_of,
        options.numeric_ids,
        options.encoding,
    ]
    if kind == "clicks":
        settings += [options.click_days, [digest(k, s, options) for k, s in source.parts]]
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
