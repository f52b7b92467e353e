"""What each judge should be asked, most useful first."""

import hashlib
import json
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from rankmart.judges.budget import Charge
from rankmart.judges.caller import Caller, Subject
from rankmart.judges.interface import Document, Matchup, Pair
from rankmart.judges.meter import Meter
from rankmart.judges.specs import make_panel


@dataclass(frozen=True)
class Question:
    caller: Caller
    query_id: str
    # The document, or in a matchup the system that meets the baseline.
    subject_id: str
    # In a matchup, where that system's list is shown: first or second. Else only.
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
        self.panel = make_panel(settings["judge"], "pointwise")
        self.pairwise_panel = make_panel(settings["pairwise_judge"], "pairwise")
        self.callers = self.panel + self.pairwise_panel
        super().__init__(settings)
        for caller in self.callers:
            self.check_limits(caller)

    def questions(
        self, pairs: pl.DataFrame, matchups: pl.DataFrame, listed_docs: pl.DataFrame
    ) -> list[Question]:
        return [*self._pointwise(pairs), *self._pairwise(matchups, listed_docs)]

    def worst_charge(self, question: Question) -> Charge | None:
        """What a call must reserve, or None when a limit needs a bound and there is none."""
        assert question.subject is not None
        if not self.limits_usage:
            return Charge(judgments=1)
        usage = question.caller.worst_usage(question.subject)
        return self.charge(question.caller, usage) if usage else None

    def _pointwise(self, pairs: pl.DataFrame) -> Iterator[Question]:
        """By rank, and within a rank query by query, so a short budget serves all systems alike."""

        def urgency(row: Mapping[str, Any]) -> tuple[Any, ...]:
            return row["best_rank"] or math.inf, _shuffled(row["query_id"]), row["doc_id"]

        for row in sorted(pairs.iter_rows(named=True), key=urgency):
            query, document = _text(row["query_text"]), _document(row)
            pair = Pair(query, row["language"], document) if query and document else None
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


def _document(row: Mapping[str, Any]) -> Document | None:
    given = json.loads(row["fields"] or "{}", strict=False)
    fields = {name: _text(value) for name, value in sorted(given.items()) if _text(value)}
    document = Document(_text(row["title"]), _text(row["text"]), fields)
    return None if document == Document() else document


def _text(value: str | None) -> str:
    return (value or "").strip()


def _shuffled(query_id: str) -> bytes:
    """Ids often follow language or traffic, and a short budget should favour neither."""
    return hashlib.sha256(query_id.encode()).digest()
