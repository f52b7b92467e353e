"""The formats of the field's tools, each recognised as a whole. To add one, list it here."""

from typing import Any

import polars as pl

from rankmart.inputs.columns import Vocabulary
from rankmart.inputs.known import (
    argilla,
    elasticsearch,
    id_lists,
    label_studio,
    mteb,
    pyterrier,
    quepid_csv,
    quepid_json,
    rank_llm,
    ranklib,
    rre,
    topics,
    ubi,
)
from rankmart.inputs.known.format import Format
from rankmart.inputs.table import PLACE, Table, refusal

FORMATS: list[Format[Any]] = [
    quepid_json.BOOK,
    quepid_json.SNAPSHOT,
    quepid_csv.AS_WRITTEN,
    quepid_csv.RESULTS,
    ubi.EVENTS,
    label_studio.TASKS,
    argilla.RECORDS,
    rre.RATINGS,
    mteb.PREDICTIONS,
    elasticsearch.RANK_EVAL,
    elasticsearch.RESPONSES,
    rank_llm.CANDIDATES,
    id_lists.LABELS,
    ranklib.JUDGMENTS,
    topics.TOPICS,
    pyterrier.FRAME,
    id_lists.IN_CELLS,
]
_SERVES_AS = {
    "runs": ("runs", "pairs", "queries"),
    "qrels": ("qrels", "judgments", "pairs", "queries"),
}


def read_known(content: Any, vocabulary: Vocabulary) -> Table | None:
    """Reads a known format. Returns None if the content is in none of them."""
    for known in FORMATS:
        if isinstance(content, known.content) and known.recognises(content, vocabulary):
            return _read(known, content, vocabulary)
    return None


def _read(known: Format[Any], content: Any, vocabulary: Vocabulary) -> Table:
    if known.holds is None:
        return known.read(content, vocabulary)
    if vocabulary.kind not in _SERVES_AS[known.holds]:
        flag = "--run" if known.holds == "runs" else "--qrels"
        raise refusal(content.label, f"is {known.name}. Give it as {flag}.")
    of_pairs = Vocabulary(known.holds, vocabulary.mapped)
    table = known.read(content, of_pairs)
    if vocabulary.kind == "queries":
        found = of_pairs.candidates(table.names)
        kept = {name for role in ("query_id", "query_text") for name in found.get(role, [])}
        table = table.without(set(table.rows.columns) - kept - {PLACE})
        if kept:
            table.rows = table.rows.filter(pl.struct(pl.exclude(PLACE)).is_first_distinct())
    return table
