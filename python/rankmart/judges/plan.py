"""What each judge should be asked, most useful first."""

import hashlib
import json
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from operator import itemgetter
from typing import Any

import polars as pl

from rankmart.judges.caller import Caller, Subject
from rankmart.judges.interface import Document, Matchup, Pair
from rankmart.judges.ledger import Ledger
from rankmart.judges.meter import Meter
from rankmart.judges.prompt import field_key
from rankmart.judges.specs import make_panel

Row = Mapping[str, Any]
_GAPS_TO_A_GOLD_PAIR = 4


@dataclass(frozen=True)
class Question:
    caller: Caller
    query_id: str
    # The document, or in a matchup the system that is compared with the baseline.
    subject_id: str
    # In a matchup, whether that system's list is shown first or second. Otherwise it is "only".
    shown_as: str
    content_hash: str
    # Both None when there is nothing to ask.
    subject: Subject | None = None
    cache_key: str | None = None
    is_tie: bool = False

    def about(self, subject: Subject) -> "Question":
        return replace(self, subject=subject, cache_key=self.caller.cache_key(subject))


class Plan(Meter):
    def __init__(self, settings: Mapping[str, Any]) -> None:
        self.settings = settings
        self.panel = make_panel(settings["judge"], "pointwise", settings["guidelines"])
        self.pairwise_panel = make_panel(settings["pairwise_judge"], "pairwise")
        self.callers = self.panel + self.pairwise_panel
        super().__init__(settings)
        for caller in self.callers:
            self.check_limits(caller)

    def questions(
        self, pairs: pl.DataFrame, matchups: pl.DataFrame, listed_docs: pl.DataFrame, ledger: Ledger
    ) -> list[Question]:
        """Judges see only the fields that were named. An answer that an earlier release stored
        under another key is used as it is: one on all the fields of a document, or one with a
        parameter that the server ignores."""
        shown_pairs, shown_docs = (
            self._with_named_fields(pairs),
            self._with_named_fields(listed_docs),
        )
        # In this order, so that the judges are left with the examples that they may be sent.
        questions = self._questions(pairs, matchups, listed_docs)
        earlier_keys = [
            (q.subject and q.caller.full_key(q.subject)) or q.cache_key for q in questions
        ]
        if not (shown_pairs.equals(pairs) and shown_docs.equals(listed_docs)):
            questions = self._questions(shown_pairs, matchups, shown_docs)

        def with_answered_key(question: Question, earlier: str | None) -> Question:
            for key in filter(None, [question.cache_key, earlier]):
                if ledger.answer(key, self.settings["clip_grades"]):
                    return replace(question, cache_key=key)
            return question

        return list(map(with_answered_key, questions, earlier_keys))

    def _with_named_fields(self, documents: pl.DataFrame) -> pl.DataFrame:
        if self.settings["doc_column"]:
            return documents
        named = {name for caller in self.callers for name in caller.named_fields}

        def shown(fields: str | None) -> str | None:
            given = json.loads(fields or "{}", strict=False)
            kept = {name: value for name, value in given.items() if field_key(name) in named}
            return fields if kept == given else json.dumps(kept)

        fields = pl.Series("fields", map(shown, documents["fields"]), pl.String)
        return documents.with_columns(fields)

    def _questions(
        self, pairs: pl.DataFrame, matchups: pl.DataFrame, listed_docs: pl.DataFrame
    ) -> list[Question]:
        rows = pairs.to_dicts()
        shown = sorted(
            (row for row in rows if row["example_number"]), key=itemgetter("example_number")
        )
        examples = [(pair, row["gold_grade"]) for row in shown if (pair := _pair(row))]
        for panel, described in ((self.panel, rows), (self.pairwise_panel, listed_docs.to_dicts())):
            names = _field_names(described)
            for caller in panel:
                caller.meet(names, examples)
        asked = _in_order([row for row in rows if not row["example_number"]])
        return [*self._pointwise(asked), *self._pairwise(matchups, listed_docs)]

    def _pointwise(self, rows: Iterable[Row]) -> Iterator[Question]:
        for row in rows:
            pair = _pair(row)
            for caller in self.panel:
                blank = Question(
                    caller, row["query_id"], row["doc_id"], "only", row["content_hash"]
                )
                yield blank.about(pair) if pair else blank

    def _pairwise(self, matchups: pl.DataFrame, listed_docs: pl.DataFrame) -> Iterator[Question]:
        lists: dict[tuple[str, str], list[Document | None]] = {}
        for row in listed_docs.sort("rank").iter_rows(named=True):
            lists.setdefault((row["system_name"], row["query_id"]), []).append(_document(row))

        rows = matchups.iter_rows(named=True)
        for row in sorted(rows, key=lambda row: (_shuffled(row["query_id"]), row["system_name"])):
            system, query = row["system_name"], _text(row["query_text"])
            sides = [
                lists.get((name, row["query_id"]), []) for name in (system, row["baseline_name"])
            ]
            ours, theirs = (tuple(filter(None, side)) for side in sides)
            has_texts = bool(query) and all(all(side) for side in sides)
            for caller in self.pairwise_panel:
                for shown_as, shown in (("first", (ours, theirs)), ("second", (theirs, ours))):
                    blank = Question(caller, row["query_id"], system, shown_as, row["content_hash"])
                    if row["is_identical"] or (has_texts and ours == theirs):
                        yield replace(blank, is_tie=True)
                    elif has_texts:
                        yield blank.about(Matchup(query, row["language"], *shown))
                    else:
                        yield blank


def _in_order(rows: list[Row]) -> Iterator[Row]:
    """Orders pairs by rank and then by query, so that a small budget serves all systems alike.

    Every fifth pair is a gold pair, as long as there are any, so that the judges are measured too.
    """

    def urgency(row: Row) -> tuple[Any, ...]:
        return row["best_rank"] or math.inf, _shuffled(row["query_id"]), row["doc_id"]

    gaps = sorted((row for row in rows if not row["is_gold"]), key=urgency)
    gold = (row for row in rows if row["is_gold"])
    lots = iter(sorted(gold, key=lambda row: _shuffled(f"{row['query_id']} {row['doc_id']}")))
    for number, row in enumerate(gaps, 1):
        yield row
        yield from islice(lots, int(number % _GAPS_TO_A_GOLD_PAIR == 0))
    yield from lots


def _field_names(rows: Iterable[Row]) -> set[str]:
    documents = list(filter(None, map(_document, rows)))
    names = {name for document in documents for name in document.fields}
    return names | {name for name in ("title", "text") if any(getattr(d, name) for d in documents)}


def _pair(row: Row) -> Pair | None:
    query, document = _text(row["query_text"]), _document(row)
    return Pair(query, row["language"], document) if query and document else None


def _document(row: Row) -> Document | None:
    given = json.loads(row["fields"] or "{}", strict=False)
    fields = {name: _text(value) for name, value in sorted(given.items()) if _text(value)}
    document = Document(_text(row["title"]), _text(row["text"]), fields)
    return None if document == Document() else document


def _text(value: str | None) -> str:
    return (value or "").strip()


def _shuffled(query_id: str) -> bytes:
    """Shuffles queries, since ids often follow language or traffic, and a budget should favour
    neither.
    """
    return hashlib.sha256(query_id.encode()).digest()
