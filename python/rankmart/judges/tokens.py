"""Token counts without a tokenizer, whose files would have to be downloaded."""

import math
import re
from collections.abc import Iterator

from rankmart.judges.prompt import Messages

# The usual length of a reply, until a model's own replies show it.
LIKELY_OUTPUT_TOKENS = 45
# Roles and the markers around each message.
_PER_MESSAGE = 6
# No context is shorter than this, so a smaller count is a wrong count and not a cut prompt.
_SHORTEST_CUT = 250
# Some servers put a system text of their own before the messages.
_HIDDEN_PREAMBLE = 128
_PIECES = re.compile(r"([A-Za-z]+)|([0-9]+)|([!-/:-@\[-`{-~]+|\n+)|([^\x00-\x7f]+)")


def likely_tokens(messages: Messages) -> int:
    """Estimates the tokens of the text: a common word is one, and rare scripts cost more."""
    total = 0.0
    for text in _texts(messages):
        total += _PER_MESSAGE
        for word, digits, marks, other in _PIECES.findall(text):
            if word:
                total += 1 + max(len(word) - 6, 0) / 6
            else:
                total += math.ceil(len(digits + marks) / 2 + len(other.encode()) / 5)
    return round(total)


def most_tokens(messages: Messages, extra: str = "") -> int:
    """No tokenizer makes more than one token of a byte."""
    sizes = (len(text.encode()) + _PER_MESSAGE for text in _texts(messages))
    return sum(sizes) + len(extra.encode()) + _HIDDEN_PREAMBLE


def was_cut(messages: Messages, n_reported: int) -> bool:
    """Whether a server's count shows that it dropped part of the prompt.

    It has if it counts clearly fewer tokens than there are words. It also has if it counts fewer
    than the estimate and lands on a power of two, which is the size of a context or half of one.
    """
    if n_reported < _SHORTEST_CUT:
        return False
    n_words = sum(len(text.split()) for text in _texts(messages))
    is_at_a_limit = n_reported > 1000 and abs(n_reported - 2 ** round(math.log2(n_reported))) <= 4
    return n_reported < 0.9 * n_words or (
        is_at_a_limit and n_reported < 0.9 * likely_tokens(messages)
    )


def _texts(messages: Messages) -> Iterator[str]:
    """The text of each message, without its images."""
    for message in messages:
        content = message.get("content") or ""
        yield content if isinstance(content, str) else " ".join(p.get("text", "") for p in content)
