"""Reads a judge's answer out of its reply. What is unclear is no answer, and never grade 0."""

import json
import re
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

Purpose = Literal["pointwise", "pairwise"]

_THINKING = "<(/?)(?:think|thinking|reasoning)>"
_MARK = re.compile(rf"\{{\s*[\"']|{_THINKING}", re.IGNORECASE)
_WHOLE_NUMBER = re.compile(r"-?[0-9]{1,9}(\.0+)?")
_DECODER = json.JSONDecoder(strict=False)


class Answer(NamedTuple):
    grade: int | None = None
    winner: str | None = None
    reason: str | None = None
    error: str | None = None


def read_answer(text: str, purpose: Purpose, scale: Mapping[str, int] | None = None) -> Answer:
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
    if found[-1][key] is None and isinstance(found[-1].get("score"), float) and scale is None:
        return Answer(reason=reason)
    return _graded(value, reason, scale or {})


def read_formed_answer(text: str, form: str, scale: Mapping[str, int]) -> Answer:
    """Reads a reply in which `form` occurs.

    If the form is only the label, the reply must be too.
    """
    before, after = (r"\s*".join(map(re.escape, part.split())) for part in form.split("{grade}"))
    labels = "|".join(map(re.escape, sorted(scale, key=len, reverse=True))) or "-?[0-9]+"
    pattern = rf"{before}\s*({labels})(?!\w|[.,/-][0-9])\s*{after}"
    last_part = re.split(_THINKING, text, flags=re.IGNORECASE)[-2:]
    said = "" if last_part[:-1] == [""] else last_part[-1].strip()
    whole = pattern if before or after else rf"\A{pattern}\.?\Z"
    values = {value.lower() for value in re.findall(whole, said, re.IGNORECASE)}
    if len(values) != 1:
        return Answer(
            error=f"The reply holds {'several grades' if values else 'no grade'} in the form {form}"
        )
    return _graded(values.pop(), said, scale)


def _graded(value: str, reason: str | None, scale: Mapping[str, int]) -> Answer:
    if scale:
        known = {label.lower(): grade for label, grade in scale.items()}
        unknown = f"The label {value[:40]} is not one of {', '.join(scale)}."
        return Answer(known.get(value), reason=reason, error=None if value in known else unknown)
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
        elif not (is_thinking or is_broken):
            try:
                candidate, position = _decoded(text, mark.start())
                found.append(candidate)
            except (ValueError, RecursionError):
                # An object inside a broken one may be a quotation from the document.
                is_broken = True
    return [] if is_broken else found


def _decoded(text: str, start: int) -> tuple[Any, int]:
    """JSON5 allows single quotes and a trailing comma, but is far slower."""
    try:
        return _DECODER.raw_decode(text, start)
    except ValueError:
        import json5

        value, error, end = json5.parse(text, start=start, consume_trailing=False, strict=False)
        if error:
            raise
        return value, end
