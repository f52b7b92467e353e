"""Reads what an OpenAI-compatible server sent back, and decides what to do about a failure."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from rankmart.common.remote import retry_after
from rankmart.judges.caller import NOTHING_USED, Reply, Usage

_OUT_OF_CREDIT = (
    "insufficient_quota",
    "billing_hard_limit",
    "credit balance is too low",
    "specified api usage limits",
    "key limit exceeded",
    "budget limit exceeded",
    "budget_exceeded",
)
_UNKNOWN_MODEL = ("model_not_found", "invalid model", "not a valid model", "unknown model")
_BAD_KEY = (
    "invalid_api_key",
    "api key not valid",
    "invalid api key",
    "incorrect api key",
    "pass a valid api key",
)
_UNFINISHED = {
    "length": "The reply was cut off. Raise max_tokens= in the judge's spec.",
    "content_filter": "The server's content filter withheld the reply.",
    "error": "The server failed part of the way through the reply.",
}
# A gateway's timeout does not say whether the model behind it did the work.
_GATEWAY_TIMEOUTS = (504, 524)


def read_completion(text: str) -> Reply:
    """Reads a body that came with HTTP 200."""
    body = _json_object(text)
    if body is None:
        return Reply(error=f"The server's answer is not JSON: {_short(text)}", remedy="retry")
    usage = _usage(body.get("usage"))
    choices = body.get("choices")
    if not (isinstance(choices, list) and choices and isinstance(choices[0], dict)):
        if body.get("error"):
            return _late_failure(body["error"], usage)
        return Reply(error="The server's answer has no choices.", usage=usage)
    if choices[0].get("error"):
        return _late_failure(choices[0]["error"], usage)

    message = _part(choices[0], "message")
    content = message.get("content")
    if isinstance(content, list):
        content = "".join(str(p.get("text", "")) for p in content if _is_text_part(p))
    error = _UNFINISHED.get(str(choices[0].get("finish_reason")))
    if message.get("refusal"):
        error = f"The model refused: {_short(str(message['refusal']))}"
    elif not isinstance(content, str) or not content.strip():
        error = error or "The reply is empty."
    version = body.get("model")
    return Reply(
        text=content if isinstance(content, str) else None,
        error=error,
        usage=usage,
        model_version=version if isinstance(version, str) else None,
        is_cut_off=error == _UNFINISHED["length"],
    )


def _late_failure(error: Any, usage: Usage | None) -> Reply:
    """An error that came with HTTP 200. Unless the call was turned away, it may be billed."""
    code = str(error.get("code")) if isinstance(error, dict) else ""
    failure = read_failure(int(code) if code.isdecimal() else 200, json.dumps({"error": error}), {})
    is_turned_away = failure.remedy in ("stop", "pause") and usage is None
    return failure if is_turned_away else replace(failure, usage=usage)


def read_failure(status: int, text: str, headers: Mapping[str, str]) -> Reply:
    said = complaint_in(text)
    reported = _part(_json_object(text) or {}, "error")
    # OpenRouter passes on the words of the provider behind it.
    detail = _part(reported, "metadata").get("raw") or reported.get("message") or text
    # Gemini says in the body how long to wait.
    delay = re.search(r'"retryDelay\\?":\s*\\?"([0-9]{1,6}(?:\.[0-9]+)?)s', text)
    wait = retry_after(headers) or (float(delay[1]) if delay else None)
    error = f"HTTP {status}: {_short(str(detail))}"

    def stop(advice: str) -> Reply:
        return Reply(error=f"{advice} ({error})", usage=NOTHING_USED, remedy="stop")

    def try_others(advice: str) -> Reply:
        message = f"The server refused this call. If it refuses every call, {advice} ({error})"
        return Reply(error=message, usage=NOTHING_USED, remedy="try_others")

    # OpenRouter's 402 also says that the calls in flight have reserved all of the credit for now.
    is_busy = _part(reported, "metadata").get("limit_source") == "openrouter_in_flight_budget"
    if not is_busy and (status == 402 or any(sign in said for sign in _OUT_OF_CREDIT)):
        return stop(
            "The account is out of credit, or has reached its limit. Add credit or raise the"
            " limit, and run again."
        )
    if status == 401 or any(sign in said for sign in _BAD_KEY):
        return stop(
            "The server refused the key. Check it, and name its variable with api_key_env=."
        )
    if status == 405 or any(sign in said for sign in _UNKNOWN_MODEL):
        return stop("The server does not know this model or path. Check the model and base_url.")
    if "image urls are not currently supported" in said:
        return stop(
            "This server does not fetch images. Put data: addresses in the field that image= names."
        )
    # A guardrail answers 403 for one prompt, and a dead address of an image gives 404.
    if status == 403:
        return try_others("check the key, and name its variable with api_key_env=.")
    if status == 404:
        return try_others("check the model and base_url.")
    # No wait makes room for one prompt that is larger than the whole allowance.
    if is_busy or (status == 429 and "request too large" not in said):
        error = f"The rate limit did not lift. Run again, or raise --rate-limit-wait. ({error})"
        return Reply(error=error, usage=NOTHING_USED, remedy="pause", retry_after=wait)
    if status >= 500 or status in (408, 409):
        usage = None if status in _GATEWAY_TIMEOUTS else NOTHING_USED
        return Reply(error=error, usage=usage, remedy="retry", retry_after=wait)
    # OpenAI refuses with this after the model has written up to its limit.
    if "could not finish the message" in said:
        return Reply(error=f"{_UNFINISHED['length']} ({error})")
    return Reply(error=error, usage=NOTHING_USED)


def complaint_in(text: str) -> str:
    """An error's own words in lower case, without the request that some servers quote back."""
    body = _json_object(text) or {}
    error = _part(body, "error") or body
    parts = [error.get(name) for name in ("message", "type", "code", "param")]
    parts.append(_part(error, "metadata").get("raw"))
    if isinstance(faults := error.get("detail"), list):
        # As pydantic reports them, each with the input beside it.
        parts += [(f.get("loc"), f.get("msg")) for f in faults if isinstance(f, dict)]
    elif not error.get("message"):
        return text.lower()
    return " ".join(map(str, filter(None, parts))).lower()


def _usage(given: Any) -> Usage | None:
    def count(parent: Any, name: str) -> int | None:
        value = parent.get(name) if isinstance(parent, dict) else None
        return value if type(value) is int and 0 <= value < 2**40 else None

    prompt, completion = count(given, "prompt_tokens"), count(given, "completion_tokens")
    # A prompt of no tokens is a server that does not count.
    if not prompt or completion is None:
        return None
    return Usage(
        prompt,
        # Some providers leave reasoning out of the completion, and bill it all the same.
        max(completion, (count(given, "total_tokens") or 0) - prompt),
        count(given.get("prompt_tokens_details"), "cached_tokens"),
        count(given.get("completion_tokens_details"), "reasoning_tokens"),
        count(given.get("prompt_tokens_details"), "cache_write_tokens"),
        _billed(given),
    )


def _billed(usage: Mapping[str, Any]) -> float | None:
    """Returns what was billed. With a provider's own key, OpenRouter's `cost` is only its fee."""
    parts: list[Any] = [usage.get("cost")]
    if usage.get("is_byok"):
        parts.append(_part(usage, "cost_details").get("upstream_inference_cost"))
    is_known = all(type(part) in (int, float) and 0 <= part < 1e6 for part in parts)
    return float(sum(parts)) if is_known else None


def _json_object(text: str) -> dict[str, Any] | None:
    with suppress(ValueError, RecursionError):
        body = json.loads(text)
        # Gemini puts an error in a list.
        body = body[0] if isinstance(body, list) and len(body) == 1 else body
        if isinstance(body, dict):
            return body
    return None


def _part(parent: Mapping[str, Any], name: str) -> dict[str, Any]:
    part = parent.get(name)
    return part if isinstance(part, dict) else {}


def _is_text_part(part: Any) -> bool:
    return isinstance(part, dict) and part.get("type", "text") == "text"


def _short(text: str) -> str:
    return " ".join(text.split())[:300]
