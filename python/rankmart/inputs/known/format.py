"""What a module of this package says about its format."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from rankmart.inputs.columns import PAIR_ROLES, Vocabulary
from rankmart.inputs.formats.records import Record, Records, rows_table
from rankmart.inputs.table import PLACE, Table, listing, refusal

Content = TypeVar("Content")


@dataclass(frozen=True)
class Format(Generic[Content]):
    # The format's name, worded to follow "is" in a message.
    name: str
    # What it is recognised by: a TextFile, its Records if it is JSON, or the Table read from it.
    content: type[Content]
    recognises: Callable[[Content, Vocabulary], object]
    read: Callable[[Content, Vocabulary], Table]
    # This is set if the format holds only runs or only labels. It then also serves as pairs or
    # queries.
    holds: Literal["runs", "qrels"] | None = None


def votes_table(
    records: Records,
    vocabulary: Vocabulary,
    pair_of: Callable[[Record], Record],
    votes_of: Callable[[Record], Iterable[Record]],
) -> Table:
    """Returns a row for each vote of a labelling tool, on the question that asks for the grade."""
    tasks = [(n, pair_of(task), list(votes_of(task))) for n, task in records if type(task) is dict]
    questions = sorted({str(vote["question"]) for *_, votes in tasks for vote in votes})
    asked = vocabulary.mapped.get("grade", "").removesuffix(".responses")
    chosen = [q for q in questions if q == asked] or questions
    chosen = vocabulary.candidates(chosen).get("grade", chosen)
    if len(chosen) != 1:
        problem = (
            f"has answers to {listing(chosen) or 'no question'}, and one question must hold the"
            " grade."
        )
        raise refusal(records.label, f"{problem} Name it with --column grade=NAME.")
    rows = []
    for place, pair, votes in tasks:
        roles = vocabulary.candidates(k for k, v in pair.items() if not isinstance(v, list | dict))
        kept = {key: pair[key] for role in roles.keys() & PAIR_ROLES for key in roles[role]}
        for vote in (vote for vote in votes if str(vote.pop("question")) == chosen[0]):
            rows.append(kept | vote | {PLACE: place})
    table = rows_table(rows, records.label, records.unit)
    table.keys = {*questions, *(f"{question}.responses" for question in questions)}
    return table
