"""Model calls that are traced, priced, budgeted and paid for only once."""

import asyncio
import json
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from rankmart.common.user_code import describe
from rankmart.errors import RankmartError, SettingsError
from rankmart.evals._activity import ACTIVITY
from rankmart.evals._tracing import PLACE, Step, Trace, nested

if TYPE_CHECKING:
    from rankmart.evals._model_client import Outcome

__all__ = ["CallError", "Reply", "acall", "call"]

_Messages = str | Sequence[Mapping[str, Any]]
_Check = Callable[[str], object] | None
# Their answers would be paid for and have no place in a Reply.
_UNSUPPORTED = ("stream", "n", "tools", "functions", "logprobs")
_ALONE = threading.Lock()


class CallError(RankmartError):
    """A call brought no usable reply, or a budget held it back."""


@dataclass(frozen=True, kw_only=True)
class Reply:
    """A model's reply.

    Its usage, cost and latency are those of the original call. None is unknown.
    """

    text: str
    model: str
    input_tokens: int | None
    output_tokens: int | None
    cost_usd: float | None
    latency_ms: float | None
    # True when this call paid nothing for it.
    is_cached: bool
    # True when it reached the max_tokens that the call gave.
    is_cut_off: bool


def call(
    model: str,
    messages: _Messages,
    *,
    sample: int = 1,
    check: _Check = None,
    mock_reply: str | None = None,
    **parameters: Any,
) -> Reply:
    """Asks a model, or finds its reply in the ledger. Other keywords go to the server.

    Identical calls share a reply unless their `sample` differs. A reply for which `check` raises
    is a CallError, and the next run asks again. `mock_reply` is what the model `mock` answers.
    """
    if PLACE.get() is None:
        with _outside_a_run():
            return call(
                model, messages, sample=sample, check=check, mock_reply=mock_reply, **parameters
            )
    with _ordered(model, messages, sample, check, mock_reply, parameters) as (outcome, receive):
        return receive(outcome.result())


async def acall(
    model: str,
    messages: _Messages,
    *,
    sample: int = 1,
    check: _Check = None,
    mock_reply: str | None = None,
    **parameters: Any,
) -> Reply:
    """Does the same as `call`, without blocking the event loop."""
    if PLACE.get() is None:
        return await asyncio.to_thread(
            call, model, messages, sample=sample, check=check, mock_reply=mock_reply, **parameters
        )
    with _ordered(model, messages, sample, check, mock_reply, parameters) as (outcome, receive):
        return receive(await asyncio.wrap_future(outcome))


@contextmanager
def _ordered(
    model: str,
    messages: _Messages,
    sample: int,
    check: _Check,
    mock_reply: str | None,
    parameters: Mapping[str, Any],
) -> Iterator[tuple["Future[Outcome]", Callable[["Outcome"], Reply]]]:
    from rankmart.evals._model_client import CUT_OFF
    from rankmart.evals._models import Prompt

    listed, sent = _checked(model, messages, parameters)
    caller = PLACE.get()
    assert caller is not None
    step = caller.step
    step.has_called = True
    request = Prompt(
        messages=listed,
        parameters=sent,
        repeat_number=step.trace.repeat_number,
        sample=sample,
        mock_reply=mock_reply,
    )
    name = step.model_client.name_of(model)

    with nested("llm", name, listed) as handle:
        place = PLACE.get()
        assert place is not None and place.span is not None
        span = place.span
        span.note(model=name)
        future, is_cached = step.model_client.submit(
            model,
            request,
            step.trace.case_id,
            is_usable=lambda text: _objection(check, text) is None,
            is_waiting=lambda: not step.is_over,
        )

        def receive(outcome: "Outcome") -> Reply:
            bought = outcome.call
            step.held_back = step.held_back or outcome.held_back
            if bought is None:
                span.note(unsent=True, input_tokens=0, output_tokens=0, cost_usd=0.0)
                step.n_unanswered += 1
                raise CallError(outcome.held_back)
            used = bought.model_dump(include={"input_tokens", "output_tokens", "cost_usd"})
            span.note(is_cached=is_cached, **used)
            handle.output = text = bought.reply or ""
            if error := outcome.held_back or bought.error or _objection(check, text):
                step.n_unanswered += 1
                raise CallError(error)
            return Reply(
                text=text,
                model=bought.model_version or bought.model or name,
                latency_ms=bought.latency_ms,
                is_cached=is_cached,
                is_cut_off=bought.reason == CUT_OFF,
                **used,
            )

        yield future, receive


def _checked(
    model: object, messages: object, parameters: Mapping[str, Any]
) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """Returns the JSON that is sent, as a copy that the caller can no longer change."""
    if not isinstance(model, str):
        raise TypeError(f"The model must be a name, a spec or mock, not {model!r}.")
    listed = [{"role": "user", "content": messages}] if isinstance(messages, str) else messages
    is_list = isinstance(listed, Sequence) and listed
    if not (is_list and all(isinstance(m, Mapping) and "role" in m for m in listed)):  # type: ignore[attr-defined]
        raise TypeError('The messages must be text, or a list of {"role": ..., "content": ...}.')
    for name in _UNSUPPORTED:
        if parameters.get(name) and (name, parameters[name]) != ("n", 1):
            raise TypeError(f"{name}= is not supported: a call returns one reply, as text.")
    for name in parameters.keys() & {"api_key", "api_key_env", "base_url"}:
        raise TypeError(
            f"{name}= would be sent to the server. Write the model as"
            " openai=MODEL,base_url=URL,api_key_env=VARIABLE."
        )
    # Half of a surrogate pair can be neither measured nor sent.
    content = json.dumps([listed, parameters], ensure_ascii=False, allow_nan=False)
    copied, sent = json.loads(content.encode(errors="replace"))
    return copied, sent


def _objection(check: _Check, text: str) -> str | None:
    try:
        if check is not None:
            check(text)
    except Exception as error:
        return f"The reply cannot be used. {describe(error)}"
    return None


@contextmanager
def _outside_a_run() -> Iterator[None]:
    """In a script or notebook, one call is a run of its own on the default database."""
    from rankmart.evals._model_client import open_model_client
    from rankmart.evals._tracing import Place
    from rankmart.operations.job import Job

    if ACTIVITY.locked():
        raise SettingsError(
            "This model call belongs to no case, so it would escape the budget. Make it from a task"
            " or scorer, or from a thread that one starts, and not while the file is imported."
        )
    with _ALONE, open_model_client(Job({}), n_workers=1, uses_cache=True) as model_client:
        token = PLACE.set(Place(Step(Trace(None, 1), model_client), None))
        try:
            yield
        finally:
            PLACE.reset(token)
