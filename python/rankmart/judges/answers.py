"""Reads a judge's answer out of its reply. What is unclear is no answer, and never grade 0."""

import json
import re
from typing import Any, NamedTuple

from rankmart.judges.caller import Purpose

_MARK = re.compile(r'\{\s*"|<(/?)(?:think|thinking|reasoning)>', re.IGNORECASE)
_WHOLE_NUMBER = re.compile(r"-?[0-9]{1,9}(\.0+)?")
_DECODER = json.JSONDecoder(strict=False)


class Answer(NamedTuple):
    grade: int | None = None
    winner: str | None = None
    reason: str | None = None
    error: str | None = None


def read_answer(text: str, purpose: Purpose) -> Answer:
    """A grade outside 0-3 is kept beside its error, so that clipping can use it later."""
    key = "grade" if purpose == "pointwise" else "winner"
    found = [candidate for candidate in json_objects(text) if key in candidate]
    if not found:
        return Answer(error=f'The reply holds no readable JSON object with a "{key}".')
    values = {str(candidate[key]).strip().lower() for candidate in found}
    if len(values) > 1:
        return Answer(error=f"The reply holds several different values for {key}.")

    value = values.pop()
    reason = None if found[-1].get("reason") is None else str(found[-1]["reason"])
    if purpose == "pairwise":
        if value in ("first", "second", "tie"):
            return Answer(winner=value, reason=reason)
        return Answer(reason=reason, error=f"The winner {value[:40]} is not first, second or tie.")
    if not _WHOLE_NUMBER.fullmatch(value):
        return Answer(reason=reason, error=f"The grade {value[:40]} is not a whole number.")
    grade = int(float(value))
    error = None if 0 <= grade <= 3 else f"The grade {grade} is outside 0-3."
    return Answer(grade=grade, reason=reason, error=error)


def json_objects(text: str) -> list[dict[str, Any]]:
    """The outermost JSON objects that are not thinking, whatever prose or fences lie around."""
    found: list[dict[str, Any]] = []
    position, is_thinking, is_broken = 0, False, False
    while mark := _MARK.search(text, position):
        position = mark.end()
        if mark[1] == "/":
            # Some chat templates open the thinking themselves, so only its end is in the reply.
            found, is_thinking, is_broken = [], False, False
        elif mark[1] == "":
            is_thinking = True
        elif not is_thinking:
            try:
                candidate, position = _DECODER.raw_decode(text, mark.start())
                found.append(candidate)
            except (ValueError, RecursionError):
                # An object inside a broken one may be a quotation from the document.
                is_broken = True
    return [] if is_broken else found
