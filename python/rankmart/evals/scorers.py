"""Ready-made scorers, each from 0 to 1. One that needs `expected` declines a case without it."""

import json
import math
import re
import unicodedata
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any, TypeVar

from rankmart.common.text import normalise
from rankmart.evals import _grading
from rankmart.evals._scoring import Score, Scorer
from rankmart.evals._values import as_text, plain

__all__ = [
    "close_to",
    "contains",
    "exact",
    "factuality",
    "faithfulness",
    "json_fields",
    "levenshtein",
    "normalised_exact",
    "ratio",
    "regex_match",
    "rubric",
]

_Scorer = Callable[..., Any]
_Maker = TypeVar("_Maker", bound=Callable[..., _Scorer])
_NOTHING_EXPECTED = Score(None, "The case has no expected value.")
_CODE_FENCE = re.compile(r"```(?:json)?(.*)```", re.DOTALL | re.IGNORECASE)
_ABSENT = object()


def _needs_expected(compare: Callable[[Any, Any], Score]) -> Callable[[Any, Any], Score]:
    @wraps(compare)
    def guarded(output: Any, expected: Any) -> Score:
        return _NOTHING_EXPECTED if expected is None else compare(output, expected)

    return guarded


def _maker(make: _Maker) -> _Maker:
    """Lets a scorer that takes options also be listed without being called."""
    make.makes_a_scorer = True  # type: ignore[attr-defined]
    return make


@_needs_expected
def exact(output: Any, expected: Any) -> Score:
    """Whether they are equal as data: a tuple equals a list, and "1" does not equal 1."""
    return Score(float(_same(plain(output), plain(expected))))


@_needs_expected
def normalised_exact(output: Any, expected: Any) -> Score:
    """Whether the texts are equal but for case, spacing, letter forms and final punctuation."""
    return Score(float(_folded(output) == _folded(expected)))


@_needs_expected
def contains(output: Any, expected: Any) -> Score:
    """Whether the output holds the expected text, or item. For a list, the share that it holds."""
    wanted, given = plain(expected), plain(output)
    parts = wanted if isinstance(wanted, list) else [wanted]
    if not parts or "" in parts:
        return Score(None, "Every output contains an empty value.")
    if isinstance(given, list):
        missing = [part for part in parts if not any(_same(item, part) for item in given)]
    else:
        missing = [part for part in parts if as_text(part) not in _text(output)]
    return _share(len(parts), missing, "Missing")


@_needs_expected
def levenshtein(output: Any, expected: Any) -> Score:
    """1 minus the edit distance as a share of the longer text."""
    from rapidfuzz.distance import Levenshtein

    return Score(Levenshtein.normalized_similarity(_text(output), _text(expected)))


@_needs_expected
def ratio(output: Any, expected: Any) -> Score:
    """Twice the longest common subsequence, divided by the sum of the two lengths."""
    from rapidfuzz.distance import Indel

    return Score(Indel.normalized_similarity(_text(output), _text(expected)))


@_maker
def regex_match(pattern: str | re.Pattern[str] | None = None) -> _Scorer:
    """Whether the pattern is found in the output. Without one, `expected` is the pattern."""
    compiled = None if pattern is None else re.compile(pattern)

    def score(output: Any, expected: Any = None) -> Score:
        if compiled is None and expected is None:
            return _NOTHING_EXPECTED
        return Score(float(re.search(compiled or expected, _text(output)) is not None))

    return Scorer(score, "regex_match")


@_maker
def close_to(*, abs_tol: float = 0.0, rel_tol: float = 1e-9) -> _Scorer:
    """Whether the output is a number within either tolerance. rel_tol is a share of `expected`."""
    if not (abs_tol >= 0 and rel_tol >= 0):
        raise ValueError("The tolerances of close_to must be 0 or more.")

    def score(output: Any, expected: Any) -> Score:
        if not math.isfinite(wanted := float(expected)):
            raise ValueError(f"The expected value {expected} is not a finite number.")
        try:
            gap = abs(float(_text(output)) - wanted)
        except ValueError:
            return Score(0.0, "The output is not a number.")
        allowed = max(abs_tol, rel_tol * abs(wanted))
        # In floats, 1.1 - 1.0 is a little more than 0.1.
        return Score(float(gap <= allowed * (1 + 1e-9)))

    return Scorer(_needs_expected(score), "close_to")


@_maker
def json_fields(*fields: str) -> _Scorer:
    """The share of these fields, else of all in `expected`, that are equal. `a.b` is nested."""

    def score(output: Any, expected: Any) -> Score:
        wanted, given = _json_object(expected), _json_object(output)
        if wanted is None:
            raise ValueError("The expected value is not a JSON object.")
        names = [name for name in fields or wanted if _field(wanted, name) is not _ABSENT]
        if not names:
            return Score(None, "The expected value has none of the fields.")
        if given is None:
            return Score(0.0, "The output is not a JSON object.")
        wrong = [name for name in names if not _same(_field(given, name), _field(wanted, name))]
        return _share(len(names), wrong, "Different")

    return Scorer(_needs_expected(score), "json_fields")


@_maker
def rubric(criteria: str, *, model: str) -> _Scorer:
    """A model's grade of how well the output meets the criteria, in steps of a quarter."""

    def score(input: Any, output: Any, expected: Any = None) -> Score:
        return _grading.by_rubric(model, criteria, input, output, expected)

    return Scorer(score, "rubric", uses_llm=True)


@_maker
def factuality(*, model: str) -> _Scorer:
    """A model's verdict on whether the output states the expected facts: 1, 0.5 for some, or 0."""

    def score(input: Any, output: Any, expected: Any) -> Score:
        if expected is None:
            return _NOTHING_EXPECTED
        return _grading.by_facts(model, input, output, expected)

    return Scorer(score, "factuality", uses_llm=True)


@_maker
def faithfulness(*, model: str) -> _Scorer:
    """A model's verdict on how much of an Answer its results support, in steps of 0.25."""

    def score(input: Any, output: Any, context: list[Any] | None = None) -> Score:
        if context is None:
            raise ValueError("faithfulness needs the task to return Answer(answer, results).")
        return _grading.by_context(model, input, output, context)

    return Scorer(score, "faithfulness", uses_llm=True)


def _text(value: Any) -> str:
    return "" if value is None else as_text(value)


def _folded(value: Any) -> str:
    # Marks elsewhere can carry meaning, as in -5, 3.14 and C++.
    return normalise(unicodedata.normalize("NFKC", _text(value)).casefold()).rstrip(" .!?,;:؟،。")


def _same(first: Any, second: Any) -> bool:
    """Compares two values as JSON, in which true is not 1."""
    if isinstance(first, dict) and isinstance(second, dict):
        return first.keys() == second.keys() and all(_same(first[k], second[k]) for k in first)
    if isinstance(first, list) and isinstance(second, list):
        return len(first) == len(second) and all(map(_same, first, second))
    return isinstance(first, bool) == isinstance(second, bool) and bool(first == second)


def _share(n_wanted: int, wrong: list[Any], label: str) -> Score:
    reason = f"{label}: {', '.join(map(as_text, wrong))}" if wrong else None
    return Score((n_wanted - len(wrong)) / n_wanted, reason)


def _json_object(value: Any) -> dict[str, Any] | None:
    if isinstance(value, str):
        fenced = _CODE_FENCE.fullmatch(value.strip())
        try:
            value = json.loads(fenced[1] if fenced else value)
        except ValueError:
            return None
    data = plain(value)
    return data if isinstance(data, dict) else None


def _field(data: Any, path: str) -> Any:
    if not isinstance(data, Mapping):
        return _ABSENT
    first, _, rest = path.partition(".")
    return data[path] if path in data else _field(data.get(first), rest) if rest else _ABSENT
