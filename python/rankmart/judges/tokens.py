"""Token counts without a tokenizer, whose files would have to be downloaded."""

import math
import re

from rankmart.judges.prompt import Messages

# Roles and the markers around each message.
_PER_MESSAGE = 6
# It varies a hundredfold with the model and the size.
_PER_IMAGE = 1000
# Some servers put a system text of their own before the messages.
_HIDDEN_PREAMBLE = 128
_PIECES = re.compile(r"([A-Za-z]+)|([0-9]+)|([!-/:-@\[-`{-~]+|\n+)|([^\x00-\x7f]+)")


def likely_tokens(messages: Messages) -> int:
    """As byte-pair encodings split text: a common word is one token, and rare scripts cost more."""
    total = 0.0
    for message in messages:
        total += _PER_MESSAGE
        text = message["content"]
        if not isinstance(text, str):
            text, total = text[0]["text"], total + _PER_IMAGE
        for word, digits, marks, other in _PIECES.findall(text):
            if word:
                total += 1 + max(len(word) - 6, 0) / 6
            else:
                total += math.ceil(len(digits + marks) / 2 + len(other.encode()) / 5)
    return round(total)


def most_tokens(messages: Messages, extra: str = "") -> int:
    """No tokenizer makes more than one token of a byte."""
    sizes = (len(message["content"].encode()) + _PER_MESSAGE for message in messages)
    return sum(sizes) + len(extra.encode()) + _HIDDEN_PREAMBLE
