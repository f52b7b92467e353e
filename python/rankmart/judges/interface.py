"""What a judge is shown, and what it answers."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from rankmart.common.user_code import code_version


@dataclass(frozen=True)
class Document:
    """A document's content. It has no id, because a vote is cached by content alone."""

    title: str = ""
    text: str = ""
    fields: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Pair:
    query: str
    # A code such as en or fa, or und when it is unknown.
    language: str
    document: Document


@dataclass(frozen=True)
class Matchup:
    """Two result lists for one query. Each matchup is asked in both orders."""

    query: str
    language: str
    first: tuple[Document, ...]
    second: tuple[Document, ...]


@dataclass(frozen=True)
class Vote:
    # 0 irrelevant, 1 partly relevant, 2 relevant, 3 exact. With a score it may be left out.
    grade: int | None = None
    reason: str = ""
    # A score on any scale, where higher is better. The calibrated panel maps it to grades.
    score: float | None = None


@dataclass(frozen=True)
class Preference:
    winner: Literal["first", "second", "tie"]
    reason: str = ""


class Judge:
    """The base of a judge of your own. The options in its spec reach `__init__` as text.

    Its methods are called from several threads. One that raises is a failed vote, which the next
    run asks for again.
    """

    # Part of the cache key: change it when the judge's answers would change.
    version: str = "1"
    # A free judge needs no budget under a bare `dbt build`, and counts as costing nothing.
    is_free: bool = False
    # The most pairs that grade_batch is given.
    batch_size: int = 32
    _code_version: str | None = None
    _definition_id = ""
    _made_with: tuple[tuple[Any, ...], dict[str, Any]]

    def __new__(cls, *arguments: Any, **keywords: Any) -> Self:
        """Keeps the arguments, by which an object that is passed as a judge is told from others."""
        if (arguments or keywords) and cls.__init__ is object.__init__:
            raise TypeError(f"{cls.__name__}() takes no arguments")
        judge = super().__new__(cls)
        # A subclass may be a frozen dataclass.
        object.__setattr__(judge, "_made_with", (arguments, keywords))
        return judge

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        # This is read now, since after a later edit the file is no longer the code that runs.
        cls._code_version = code_version(cls)
        cls._definition_id = uuid.uuid4().hex

    def grade(self, pair: Pair) -> Vote:
        raise NotImplementedError

    def grade_batch(self, pairs: Sequence[Pair]) -> Sequence[Vote]:
        """Grades several pairs, in place of `grade`. It is called from one thread at a time."""
        raise NotImplementedError

    def _load(self) -> None:
        """Called before the first vote, and not at all when everything is cached."""

    def compare(self, matchup: Matchup) -> Preference:
        raise NotImplementedError
