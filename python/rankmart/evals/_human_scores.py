"""Writes and reads the sheet on which people score outputs, to check LLM scorers against."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import polars as pl

from rankmart.common.files import replacing, write_spreadsheet_csv
from rankmart.errors import InputError
from rankmart.evals._values import digest
from rankmart.inputs import Source, find_sources
from rankmart.inputs.cells import as_text
from rankmart.inputs.columns import Vocabulary, name_key
from rankmart.inputs.detect import read_table
from rankmart.inputs.numbers import to_floats
from rankmart.inputs.table import PLACE, shown

_ITEM = re.compile(r"item-[0-9a-f]{16}")
_COLUMNS = ("item", "human_score")
_SHOWN = ("scorer", "input", "expected", "output")


def item_id(scorer: str, given: str, expected: str | None, output: str | None) -> str:
    """Returns a hash of all that the person saw, so that a score expires when any of it changes."""
    return f"item-{digest([scorer, given, expected, output])[:16]}"


def write_sheet(outputs: Sequence[dict[str, Any]], file: Path) -> int:
    """Writes the sheet.

    It hides the system and the model's score, and its order favours no case.
    """
    if file.exists():
        raise InputError(f"{file} exists, and may hold someone's scores. Name a new file.")
    if file.suffix.lower() != ".csv":
        raise InputError(f"The sheet is a CSV file. Name it {file.with_suffix('.csv')}.")
    texts = {item_id(*(row[name] for name in _SHOWN)): row for row in outputs}
    rows = [[item, *(texts[item][name] for name in _SHOWN), None] for item in sorted(texts)]
    schema = dict.fromkeys([_COLUMNS[0], *_SHOWN, _COLUMNS[1]], pl.String)
    with replacing(file) as draft:
        write_spreadsheet_csv(pl.DataFrame(rows, schema, orient="row"), draft)
    return len(rows)


def read_human_scores(files: Sequence[Any]) -> dict[str, float]:
    """Returns each item's score. Several scores of one item are averaged."""
    scores: dict[str, list[float]] = {}
    for file in files:
        for source in find_sources("queries", file):
            for item, score in _read(source):
                scores.setdefault(item, []).append(score)
    return {item: fmean(values) for item, values in scores.items()}


def _read(source: Source) -> Iterator[tuple[str, float]]:
    # The reader finds the header by the column that holds the ids.
    vocabulary = Vocabulary("queries", {"query_id": "item", "weight": "human_score"})
    table = read_table(source, vocabulary)
    found = [[n for n in table.names if name_key(n) == name_key(wanted)] for wanted in _COLUMNS]
    if any(len(names) != 1 for names in found):
        raise table.error(
            "needs one column named item and one named human_score. `rankmart show --sheet FILE`"
            " writes such a sheet."
        )
    items, written = (as_text(table.rows[names[0]]) for names in found)
    if not written.count():
        raise table.error("has no score in its column human_score. Fill some in.")
    numbers = to_floats(table, written.to_frame("score").with_columns(table.rows[PLACE]), "score")
    for place, item, text, number in zip(table.rows[PLACE], items, written, numbers, strict=True):
        if text is None:
            continue
        if not _ITEM.fullmatch(item or ""):
            problem = (
                f"the item {shown(item or '')} has been changed. Copy it again from the original"
                " sheet."
            )
            raise table.error(problem, {PLACE: place})
        if number is None or not math.isfinite(number):
            problem = f"the score {shown(text)} is not a number. Correct it, or leave it blank."
            raise table.error(problem, {PLACE: place})
        yield item, number
