"""Reads the ranking that a task returned."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from rankmart.connectors.hit_texts import described
from rankmart.evals._cases import as_id
from rankmart.evals._values import as_json, plain, text_or_none

_ID_KEYS = ("doc_id", "id")


@dataclass(frozen=True)
class Answer:
    """What a task returns when it has both an answer and the results that it retrieved."""

    answer: Any
    # As a ranking, best first.
    results: Sequence[Any]


class ShapeError(ValueError):
    """The task's result is not a ranking at all, so its other cases would fail too."""


class Hit(NamedTuple):
    doc_id: str
    title: str | None = None
    text: str | None = None
    # A JSON object of the document's other fields.
    fields: str | None = None


def read_ranking(output: Any) -> tuple[Hit, ...]:
    is_ordered = isinstance(output, list | tuple) or hasattr(output, "__array__")
    items = plain(output) if is_ordered else None
    if not isinstance(items, list):
        raise ShapeError(
            f"The task returned a {type(output).__name__}, and a ranking is a list of document"
            " ids, best first. To give an answer as well, return Answer(answer, results). If it"
            " is not meant to rank, give the eval scorers and ranking=False."
        )
    hits = tuple(map(_hit, items))
    for doc_id, n_times in Counter(hit.doc_id for hit in hits).most_common(1):
        if n_times > 1:
            raise ValueError(f"The ranking holds the document {doc_id} {n_times} times.")
    return hits


def _hit(item: Any) -> Hit:
    given, document = item, {}
    if isinstance(item, Mapping):
        given, document = next((item[key] for key in _ID_KEYS if key in item), None), dict(item)
    # A pair of two whole numbers could be either way round.
    elif isinstance(item, list) and len(item) == 2 and isinstance(item[1], int | float):
        given = item[0] if isinstance(item[0], str) or isinstance(item[1], float) else None
    if (doc_id := as_id(given)) is None:
        raise ShapeError(
            f"The ranking holds {as_json(item)[:80]}. Each result must be a document id, an"
            " (id, score) pair with a float score, or a dict with a doc_id or id."
        )
    shown = described(doc_id, {k: v for k, v in document.items() if k not in _ID_KEYS}, {}, ())
    fields = as_json(shown["doc_fields"]) if "doc_fields" in shown else None
    return Hit(doc_id, text_or_none(shown.get("title")), text_or_none(shown.get("text")), fields)
