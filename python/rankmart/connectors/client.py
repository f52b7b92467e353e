"""JSON over HTTP, with a deadline and retries."""

import json
import threading
import time
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Self, TypeVar

import httpx2
import jmespath
import tenacity

from rankmart.common.remote import backoff_seconds, retry_after
from rankmart.connectors.failures import Cause, SearchError
from rankmart.connectors.settings import Pace
from rankmart.errors import SettingsError

_LONGEST_WAIT_SECONDS = 60.0
_WORTH_RETRYING = (Cause.UNREACHABLE, Cause.DROPPED, Cause.UNAVAILABLE, Cause.PARTIAL)
# Where the engines put the reason in an error's body.
_REASON = jmespath.compile(
    "error.root_cause[0].reason || error.reason || error.msg || error.message || message || error"
)

T = TypeVar("T")


class Request(NamedTuple):
    url: httpx2.URL
    # None makes it a GET.
    body: Mapping[str, Any] | None = None


class Reply(NamedTuple):
    body: Any
    latency_ms: float


class _WrittenFloat(float):
    """Prints as it was written, so that the id 1.10 does not become 1.1."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __str__(self) -> str:
        return self._text


class Client:
    def __init__(self, headers: Mapping[str, str], pace: Pace) -> None:
        for name, value in headers.items():
            if not (value.isascii() and value.isprintable()):
                raise SettingsError(
                    f"The header {name} would hold a line break or a character outside ASCII."
                    " Check its value, or the variable that it comes from."
                )
        self._pace = pace
        self._closed = threading.Event()
        self._http = httpx2.Client(
            headers={"accept": "application/json", "user-agent": "rankmart", **headers},
            timeout=pace.timeout,
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=pace.concurrency),
            # A redirect would carry API keys to whichever host it names.
            follow_redirects=False,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._http.close()

    def ask(self, request: Request, read: Callable[[Reply], T]) -> T:
        """Sends a request.

        `read` runs in each attempt, because it finds out whether a reply is partial.
        """
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(
                lambda error: isinstance(error, SearchError) and error.cause in _WORTH_RETRYING
            ),
            stop=tenacity.stop_after_attempt(self._pace.retries + 1),
            wait=_seconds_to_wait,
            sleep=self._wait_unless_closed,
            reraise=True,
        )
        return retrying(lambda: read(self._send(request)))

    def _wait_unless_closed(self, seconds: float) -> None:
        if self._closed.wait(seconds):
            raise SearchError(Cause.DROPPED, "the fetch was stopped")

    def _send(self, request: Request) -> Reply:
        method = "GET" if request.body is None else "POST"
        start = time.perf_counter()
        content = bytearray()
        try:
            with self._http.stream(method, request.url, json=request.body) as response:
                for chunk in response.iter_bytes():
                    content += chunk
                    # The library's timeout starts anew with every chunk.
                    if time.perf_counter() - start > self._pace.timeout:
                        raise httpx2.ReadTimeout("")
        except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError) as error:
            raise SearchError(Cause.UNREACHABLE, f"no connection ({error})") from None
        except httpx2.TimeoutException:
            problem = f"no complete reply within {self._pace.timeout:g} s (see --timeout)"
            raise SearchError(Cause.UNAVAILABLE, problem) from None
        except httpx2.RequestError as error:
            raise SearchError(Cause.DROPPED, f"the connection broke ({error})") from None
        latency_ms = (time.perf_counter() - start) * 1000
        if not response.is_success:
            raise _refusal(response, bytes(content))
        try:
            return Reply(json.loads(content, parse_float=_WrittenFloat), latency_ms)
        except (ValueError, RecursionError):
            problem = f"the reply is not JSON: {content.decode(errors='replace')}"
            raise SearchError(Cause.REJECTED, problem) from None


def _seconds_to_wait(state: tenacity.RetryCallState) -> float:
    asked: float | None = getattr(state.outcome and state.outcome.exception(), "wait", None)
    seconds = backoff_seconds(state.attempt_number - 1) if asked is None else asked
    return min(seconds, _LONGEST_WAIT_SECONDS)


def _refusal(response: httpx2.Response, content: bytes) -> SearchError:
    status = response.status_code
    if response.has_redirect_location:
        place = response.headers["location"].partition("?")[0]
        problem = f"HTTP {status}: a redirect to {place}, which is not followed"
        return SearchError(Cause.REJECTED, problem, status)
    text = content.decode(errors="replace")
    try:
        reason = _REASON.search(json.loads(text)) or text
    except (ValueError, RecursionError):
        reason = text
    problem = f"HTTP {status}: {reason or response.reason_phrase}"
    if status < 500 and status not in (408, 429):
        return SearchError(Cause.REJECTED, problem, status)
    return SearchError(Cause.UNAVAILABLE, problem, status, retry_after(response.headers))
