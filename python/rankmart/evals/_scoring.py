"""Turns a plain function into a scorer, and what it returns into a score."""

import inspect
import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from numbers import Real
from typing import Any

from rankmart.common.macros import macro_constant
from rankmart.errors import InputError
from rankmart.evals._cases import Case
from rankmart.evals._values import own_copy, plain, text_or_none

Function = Callable[..., Any]
_OFFERED = ("output", "expected", "input", "metadata", "case")


@dataclass(frozen=True)
class Score:
    """A score with its reason. A value of None declines to score the case."""

    value: float | None
    reason: str | None = None


@dataclass(frozen=True)
class Scorer:
    function: Function
    name: str
    higher_is_better: bool = True
    uses_llm: bool = False

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.function(*arguments, **keywords)


def scorer(
    function: Function, *, name: str | None = None, higher_is_better: bool = True
) -> Function:
    """Gives a scorer another name, or marks it as one for which lower is better."""
    known = as_scorer(function, name)
    return replace(known, higher_is_better=higher_is_better)


def as_scorer(function: Any, name: str | None = None) -> Scorer:
    if not callable(function):
        raise InputError(f"the scorer {function!r} is not a function.")
    if getattr(function, "makes_a_scorer", False):
        try:
            function = function()
        except TypeError as error:
            raise InputError(f"a scorer needs its arguments: {error}.") from error
    named = function.func if isinstance(function, partial) else function
    own_name = getattr(named, "__name__", type(named).__name__)
    known = function if isinstance(function, Scorer) else Scorer(function, own_name)
    return replace(known, name=_metric_name(known.name if name is None else name))


def binding(
    function: Function, what: str, context: list[Any] | None = None
) -> Callable[[Any, Case], Any]:
    """Returns a function that calls a scorer with the parameters that it names.

    Other required parameters get the output, and then the expected value. The context is offered
    only where there is one.
    """
    names = _OFFERED if context is None else (*_OFFERED, "context")
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except ValueError:
        return lambda output, case: function(output)
    unclaimed = [name for name in _OFFERED[:2] if name not in (p.name for p in parameters)]
    by_place: list[str] = []
    by_name: dict[str, str] = {}
    for parameter in parameters:
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            if parameter.kind is parameter.VAR_KEYWORD:
                taken = {*by_place, *by_name.values()}
                by_name |= {name: name for name in names if name not in taken}
            continue
        source = parameter.name
        if source not in names:
            if parameter.default is not parameter.empty:
                continue
            if not unclaimed or parameter.kind is parameter.KEYWORD_ONLY:
                raise InputError(
                    f"{what} has the parameter {source}, for which rankmart has no value. Name its"
                    f" parameters from: {', '.join(_OFFERED)}, and context if the task returns an"
                    " Answer."
                )
            source = unclaimed.pop(0)
        if parameter.kind is parameter.POSITIONAL_ONLY:
            by_place.append(source)
        else:
            by_name[parameter.name] = source

    def call(output: Any, case: Case) -> Any:
        offered = {"output": output, "case": case, "context": context}

        def value(name: str) -> Any:
            return own_copy(offered[name] if name in offered else getattr(case, name))

        return function(*map(value, by_place), **{k: value(v) for k, v in by_name.items()})

    return call


def checked_score(returned: object) -> Score:
    given = returned if isinstance(returned, Score) else Score(returned)  # type: ignore[arg-type]
    value: Any = given.value if isinstance(given.value, Real) else plain(given.value)
    if value is not None and not (isinstance(value, Real) and math.isfinite(value)):
        raise ValueError(
            f"The scorer returned {repr(given.value)[:80]}. Return a finite number, a bool, a"
            " Score, or None to decline."
        )
    return Score(None if value is None else float(value), text_or_none(given.reason))


def checked_scorers(given: Any) -> list[Scorer]:
    if isinstance(given, Mapping):
        found = [as_scorer(function, str(name)) for name, function in given.items()]
    else:
        found = list(map(as_scorer, given if isinstance(given, list | tuple) else [given]))
    names = [each.name for each in found]
    for each in found:
        binding(each.function, f"the scorer {each.name}", context=[])
        if names.count(each.name) > 1:
            raise InputError(
                f"two scorers are named {each.name}. Give them different names, as in"
                ' scorers={"strict": ..., "loose": ...}.'
            )
    return found


def _metric_name(given: str) -> str:
    name = re.sub(r"[^a-z0-9_]+", "_", given.lower()).strip("_")
    if given == "<lambda>" or not re.fullmatch(r"[a-z][a-z0-9_]*", name):
        problem = "needs a name of Latin letters, digits and _ that starts with a letter"
    elif name in macro_constant("metric_registry"):
        problem = "has the name of a ranking metric"
    else:
        return name
    raise InputError(f'the scorer {given} {problem}. Name it, as in scorers={{"my_score": ...}}.')
