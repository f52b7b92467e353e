"""The tree of spans of one trial, and the place in it of the code that is running."""

import functools
import inspect
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast, overload

from rankmart.common.user_code import describe
from rankmart.evals._results import SpanKind, SpanResult, Used, total_use
from rankmart.evals._values import as_text

if TYPE_CHECKING:
    from rankmart.evals._model_client import ModelClient

F = TypeVar("F", bound=Callable[..., Any])
_USAGE = ("input_tokens", "output_tokens", "cost_usd")


class Span:
    """Set `output` to record what the step produced."""

    def __init__(self) -> None:
        self.output: Any = None


@dataclass
class Step:
    """One call of a task, a scorer or a column."""

    trace: "Trace"
    model_client: "ModelClient"
    # This is set once the step has returned or was given up. After that it may make no calls.
    is_over: bool = False
    has_called: bool = False
    n_unanswered: int = 0
    # Why a call was not made. Whatever the step then returns does not come from the model.
    held_back: str | None = None


@dataclass(eq=False)
class Record:
    """A span as it is recorded. Once it has ended, it no longer changes."""

    parent: "Record | None"
    kind: SpanKind
    name: str
    notes: dict[str, Any]
    started_ns: int = field(default_factory=time.perf_counter_ns)
    ended_ns: int | None = None

    def note(self, **notes: Any) -> None:
        if self.ended_ns is None:
            self.notes = self.notes | notes

    def finish(self, output: Any, error: str | None = None) -> None:
        if self.ended_ns is None:
            self.note(output=_shown(output), error=error)
            self.ended_ns = time.perf_counter_ns()


class Place(NamedTuple):
    step: Step
    # None at the root.
    span: Record | None


PLACE: ContextVar[Place | None] = ContextVar("rankmart_place", default=None)


@dataclass
class Trace:
    case_id: str | None
    repeat_number: int
    started_ns: int = field(default_factory=time.perf_counter_ns)
    _spans: list[Record] = field(default_factory=list)

    def start(self, parent: Record | None, kind: SpanKind, name: str, given: Any) -> Record:
        span = Record(parent, kind, as_text(name), {"input": _shown(given)})
        self._spans.append(span)
        return span

    def results(self) -> tuple[SpanResult, ...]:
        """Returns the spans depth first. A span that is still open is ended here."""
        now = time.perf_counter_ns()
        children: dict[Record | None, list[Record]] = {}
        for span in list(self._spans):
            children.setdefault(span.parent, []).append(span)

        def walk(span: Record, number: int, parent_number: int | None) -> list[SpanResult]:
            ended, noted = span.ended_ns, span.notes
            below: list[SpanResult] = []
            for child in children.get(span, []):
                below += walk(child, number + 1 + len(below), number)
            is_call = span.kind == "llm"
            is_sent = is_call and "unsent" not in noted
            own = [Used(**{name: noted.get(name) for name in _USAGE})] if is_call else []
            result = SpanResult(
                span_number=number,
                parent_number=parent_number,
                span_kind=span.kind,
                span_name=span.name,
                model=noted.get("model"),
                input=noted["input"],
                output=noted.get("output"),
                error=noted["error"] if ended else "It did not finish.",
                is_cached=noted.get("is_cached", False) if is_sent else None,
                start_ms=(span.started_ns - self.started_ns) / 1e6,
                latency_ms=((ended or now) - span.started_ns) / 1e6,
                **total_use([*own, *(s for s in below if s.parent_number == number)]),
            )
            return [result, *below]

        results: list[SpanResult] = []
        for root in children.get(None, []):
            results += walk(root, len(results) + 1, None)
        return tuple(results)


@contextmanager
def nested(kind: SpanKind, name: str, given: Any) -> Iterator[Span]:
    """Opens a span below the current one. Outside a run it records nothing."""
    place, handle = PLACE.get(), Span()
    if place is None:
        yield handle
        return
    span = place.step.trace.start(place.span, kind, name, given)
    PLACE.set(Place(place.step, span))
    try:
        yield handle
    except BaseException as error:
        span.finish(handle.output, describe(error))
        raise
    else:
        span.finish(handle.output)
    finally:
        PLACE.set(place)


class _Tracing:
    def __init__(self, name: str | None, given: Any) -> None:
        self._name = name
        self._input = given

    def __enter__(self) -> Span:
        self._open = nested("span", self._name or "span", self._input)
        return self._open.__enter__()

    def __exit__(self, *error: Any) -> None:
        self._open.__exit__(*error)

    def __call__(self, function: F) -> F:
        name = self._name or str(getattr(function, "__name__", type(function).__name__))
        parameters = list(inspect.signature(function).parameters)
        n_bound = int(parameters[:1] in (["self"], ["cls"]))

        def around(arguments: Any, keywords: Any) -> AbstractContextManager[Span]:
            given = [*arguments[n_bound:], *([keywords] if keywords else [])]
            shown = given[0] if len(given) == 1 else given or None
            return nested("span", name, shown if self._input is None else self._input)

        def traced(*arguments: Any, **keywords: Any) -> Any:
            with around(arguments, keywords) as span:
                span.output = function(*arguments, **keywords)
                return span.output

        async def traced_async(*arguments: Any, **keywords: Any) -> Any:
            with around(arguments, keywords) as span:
                span.output = await function(*arguments, **keywords)
                return span.output

        chosen = traced_async if inspect.iscoroutinefunction(function) else traced
        return cast(F, functools.wraps(function)(chosen))


@overload
def trace(name: str | None = None, *, input: Any = None) -> _Tracing: ...
@overload
def trace(name: F) -> F: ...
def trace(name: Any = None, *, input: Any = None) -> Any:
    """Records a step in the case's trace: `with trace("retrieve") as span`, or `@trace`."""
    return _Tracing(None, input)(name) if callable(name) else _Tracing(name, input)


def _shown(value: Any) -> str | None:
    """Returns a value as text for a trace, and never raises."""
    try:
        return None if value is None else as_text(value)
    except Exception:
        return f"<{type(value).__name__}>"
