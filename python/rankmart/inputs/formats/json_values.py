"""Parsing JSON and JSONL. Numbers stay as the text that was written, so ids keep their digits."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from rankmart.inputs import limits
from rankmart.inputs.formats.text import TextFile
from rankmart.inputs.table import refusal

# White space and // comments. It never backtracks, which could take for ever.
_BLANK = re.compile(r"(?:\s|//.*+)*+")
_OPENING = re.compile(r"\{|\[\s*([\[{\"\]]|$)")


class RepeatedKeys(dict[str, Any]):
    """An object that has a key twice. A plain dict would keep the last value in silence."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs
        self.repeated = Counter(key for key, _ in pairs).most_common(1)[0][0]


def entries(value: dict[str, Any]) -> Iterable[tuple[str, Any]]:
    return value.pairs if isinstance(value, RepeatedKeys) else value.items()


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    value = dict(pairs)
    return value if len(value) == len(pairs) else RepeatedKeys(pairs)


DECODER = json.JSONDecoder(
    object_pairs_hook=_object, parse_int=str, parse_float=str, parse_constant=str, strict=False
)


def is_json(start: str) -> bool:
    return _OPENING.match(start, _skip_blank(start, 0)) is not None


def json_values(text: TextFile) -> Iterator[tuple[int, Any]]:
    """Each top-level value, with the line on which it starts."""
    if _is_one_value_a_line(text):
        for place, line in enumerate(text.lines(), 1):
            yield from _parse(text, line, place)
    elif text.path.stat().st_size > limits.JSON_BYTES:
        limit = limits.size_text(limits.JSON_BYTES)
        raise refusal(text.label, f"is over the limit of {limit} for JSON. Save it as JSONL.")
    else:
        yield from _parse(text, text.path.read_text(encoding="utf-8"), 1)


def _is_one_value_a_line(text: TextFile) -> bool:
    lines = list(islice((line.strip() for line in text.lines() if line.strip()), 2))
    return all(line[0] == "{" and line[-1] == "}" for line in lines)


def _parse(text: TextFile, source: str, first_line: int) -> Iterator[tuple[int, Any]]:
    line, counted_to, offset = first_line, 0, _skip_blank(source, 0)
    while offset < len(source):
        line += source.count("\n", counted_to, offset)
        counted_to = offset
        try:
            value, end = DECODER.raw_decode(source, offset)
        except json.JSONDecodeError as error:
            last_line = source.rstrip().count("\n") + 1
            raise refusal(
                text.label,
                f"is not valid JSON ({error.msg}, column {error.colno}). Look for a stray comma, "
                "single quotes, or a file that was cut short.",
                first_line + min(error.lineno, last_line) - 1,
            ) from None
        yield line, value
        offset = _skip_blank(source, end)


def _skip_blank(source: str, offset: int) -> int:
    blank = _BLANK.match(source, offset)
    return blank.end() if blank else offset
