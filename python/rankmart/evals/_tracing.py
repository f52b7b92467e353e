"""The tree of spans of one trial, and the place in it of the code that is running."""

import functools
import inspect
import os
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
    from rankmart.evals._buyer import Buyer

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
    buyer: "Buyer"
    # Set when it has returned or been given up, after which it may buy nothing.
    is_over: bool = False
    has_called: bool = False
    n_unanswered: int = 0
    # Why a call was not made. Whatever the step then returns is no result of the model.
    held_back: str | None = None


class Place(NamedTuple):
    step: Step
    # An OpenTelemetry span, or None at the root.
    span: Any


# Apart from OpenTelemetry's own context, so that the user's spans keep their parents.
PLACE: ContextVar[Place | None] = ContextVar("rankmart_place", default=None)


@dataclass
class Trace:
    case_id: str | None
    repeat_number: int
    _spans: list[Any] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._tracer = _tracer()
        self.started_ns = time.perf_counter_ns()

    def start(self, parent: Any, kind: SpanKind, name: str, given: Any) -> Any:
        from opentelemetry.context import Context
        from opentelemetry.trace import set_span_in_context

        span = self._tracer.start_span(
            as_text(name),
            Context() if parent is None else set_span_in_context(parent, Context()),
            attributes={"span_kind": kind},
            # Durations must not jump with the wall clock, and these spans are never exported.
            start_time=time.perf_counter_ns(),
        )
        note(span, input=_shown(given))
        self._spans.append(span)
        return span

    def results(self) -> tuple[SpanResult, ...]:
        """Depth first. A span that is still open is cut off here."""
        now = time.perf_counter_ns()
        children: dict[int | None, list[Any]] = {}
        for span in list(self._spans):
            children.setdefault(span.parent and span.parent.span_id, []).append(span)

        def walk(span: Any, number: int, parent_number: int | None) -> list[SpanResult]:
            ended, noted = span.end_time, dict(span.attributes)
            below: list[SpanResult] = []
            for child in children.get(span.context.span_id, []):
                below += walk(child, number + 1 + len(below), number)
            is_call = noted["span_kind"] == "llm"
            own = [Used(**{name: noted.get(name) for name in _USAGE})] if is_call else []
            result = SpanResult(
                span_number=number,
                parent_number=parent_number,
                span_kind=noted["span_kind"],
                span_name=span.name,
                model=noted.get("model"),
                input=noted.get("input"),
                output=noted.get("output"),
                error=noted.get("error", None if ended else "It did not finish."),
                is_cached=noted.get("is_cached", False)
                if is_call and "unsent" not in noted
                else None,
                start_ms=(span.start_time - self.started_ns) / 1e6,
                latency_ms=((ended or now) - span.start_time) / 1e6,
                **total_use([*own, *(s for s in below if s.parent_number == number)]),
            )
            return [result, *below]

        results: list[SpanResult] = []
        for root in children.get(None, []):
            results += walk(root, len(results) + 1, None)
        return tuple(results)


def note(span: Any, **attributes: Any) -> None:
    if span.is_recording():
        span.set_attributes({k: v for k, v in attributes.items() if v is not None})


def finish(span: Any, output: Any = None, error: str | None = None) -> None:
    if span.is_recording():
        note(span, output=_shown(output), error=error)
        span.end(time.perf_counter_ns())


@contextmanager
def nested(kind: SpanKind, name: str, given: Any) -> Iterator[Span]:
    """A span below the current one. Outside a run it records nothing."""
    place, handle = PLACE.get(), Span()
    if place is None:
        yield handle
        return
    span = place.step.trace.start(place.span, kind, name, given)
    PLACE.set(Place(place.step, span))
    try:
        yield handle
    except BaseException as error:
        finish(span, handle.output, describe(error))
        raise
    else:
        finish(span, handle.output)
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
    """Tracing a function must not be what makes it fail."""
    try:
        return None if value is None else as_text(value)
    except Exception:
        return f"<{type(value).__name__}>"


@functools.cache
def _tracer() -> Any:
    """Of a provider of our own, which the user's OTEL_ variables neither sample nor turn off."""
    from opentelemetry.sdk.trace import TracerProvider

    theirs = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("OTEL_")}
    try:
        return TracerProvider(id_generator=_ids(), shutdown_on_exit=False).get_tracer("rankmart")
    finally:
        os.environ.update(theirs)


def _ids() -> Any:
    """The default ones come from `random`, so a task that seeds it would repeat them."""
    from itertools import count

    from opentelemetry.sdk.trace.id_generator import IdGenerator

    numbers = count(1)

    class Counted(IdGenerator):
        def generate_span_id(self) -> int:
            return next(numbers)

        def generate_trace_id(self) -> int:
            return next(numbers)

    return Counted()
