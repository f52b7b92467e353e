"""A judge as the dispatcher sees it, whether it is an endpoint or a Python class."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Sequence, Set
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from rankmart.judges.answers import Answer, Purpose, read_answer
from rankmart.judges.interface import Matchup, Pair

Subject = Pair | Matchup
# A pair with its gold grade.
Example = tuple[Pair, int]


class Usage(NamedTuple):
    """Tokens read from or written to a cache are part of the input, and reasoning of the output."""

    input_tokens: int
    output_tokens: int
    cached_tokens: int | None = None
    reasoning_tokens: int | None = None
    cache_write_tokens: int | None = None
    # What the server says that the call cost, in US dollars.
    billed_usd: float | None = None

    @property
    def total(self) -> int:
        return self.input_tokens + self.output_tokens


NOTHING_USED = Usage(0, 0)


@dataclass(frozen=True)
class Reply:
    """The outcome of one attempt."""

    text: str | None = None
    # Why the text is no answer, even if it can be read.
    error: str | None = None
    # None when it is unknown, and so possibly billed in full.
    usage: Usage | None = None
    model_version: str | None = None
    # What to do about an error. The choices are to ask again after a backoff, after a pause for all
    # workers, or at once with other parameters, or to stop this judge. "try_others" is for a
    # refusal that may be about this prompt or about the judge, which only other prompts can show.
    remedy: Literal["retry", "pause", "adapt", "stop", "try_others"] | None = None
    retry_after: float | None = None
    # Whether the server could not be reached at all.
    is_unreachable: bool = False
    # Whether the only fault of the text is that it reached the limit on its length.
    is_cut_off: bool = False

    @property
    def ends_all_calls(self) -> bool:
        """Whether, as the last attempt, it shows that other questions would fare no better."""
        return self.remedy in ("stop", "pause") or self.is_unreachable


class Respondent:
    """Whoever is asked, as prices and the ledger know it: a judge, or a model in an eval."""

    name: str
    is_free = False
    # Without it, a budget of cost or tokens is refused.
    reports_usage = True
    # False if the published prices of its model do not apply, as in another service tier.
    has_list_price = True
    model: str
    endpoint: str | None = None
    prompt_version: str | None = None
    # Parameters that the server has rejected, which are no longer sent.
    adaptations: frozenset[str] = frozenset()

    def prepare(self, timeout: float) -> None:
        """Called before the first call, and not at all when everything is cached."""

    def close(self) -> None:
        """Called after the last call."""


class Caller(Respondent, ABC):
    spec: str
    purpose: Purpose
    kind: Literal["live", "mock"] = "live"
    # For a judge in Python, what it would report as its version now. A server must be asked.
    code_version: str | None = None
    # The fields of a document that its options or its prompt ask for.
    named_fields: Set[str] = frozenset()

    @abstractmethod
    def identity(self) -> Any:
        """Returns everything but the subject that could change an answer, as plain data."""

    @abstractmethod
    def payload(self, subject: Subject) -> Any:
        """The subject as this judge sees it, as plain data."""

    @abstractmethod
    def send(self, subject: Subject) -> Reply:
        """Makes one attempt, and does not raise."""

    @abstractmethod
    def worst_usage(self, subject: Subject) -> Usage | None:
        """What an attempt cannot exceed, or None when there is no such bound."""

    def meet(self, field_names: Set[str], examples: Sequence[Example]) -> None:
        """Tells the judge the names of all fields that the documents have. This is called first."""

    def expect(self, subjects: Sequence[Subject]) -> None:
        """Tells the judge what it will be asked, in order."""

    def read(self, text: str) -> Answer:
        return read_answer(text, self.purpose)

    def likely_usage(self, subject: Subject, usual_output: int | None) -> Usage | None:
        return self.worst_usage(subject)

    def cache_key(self, subject: Subject) -> str:
        """Paid judgments are stored under this key, so its recipe must never change."""
        return self._key_of(self.identity(), subject)

    def full_key(self, subject: Subject) -> str | None:
        """The key with the parameters that the server ignores, if the judge has any such."""
        return None

    def _key_of(self, identity: Any, subject: Subject) -> str:
        content = [self.purpose, identity, self.payload(subject)]
        return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
