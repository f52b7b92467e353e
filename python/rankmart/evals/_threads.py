"""Runs the user's code where it can be given up on. No thread here keeps the process alive."""

import asyncio
import contextvars
import inspect
import threading
import time
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import partial
from typing import Any

from rankmart.evals._activity import POLL_SECONDS
from rankmart.evals._tracing import PLACE, Place


class GivenUpError(Exception):
    """The time ran out, or the run was stopped."""


def in_daemon(function: Callable[[], Any]) -> Future[Any]:
    outcome: Future[Any] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(function())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=contextvars.copy_context().run, args=[run], daemon=True).start()
    return outcome


class Executor:
    """Coroutines share one loop, as async clients that were made at import need."""

    def __init__(self, stopping: threading.Event) -> None:
        self._stopping = stopping
        self._loop = asyncio.new_event_loop()
        self._loop.set_default_executor(_DaemonPool())
        in_daemon(self._serve)

    def call(self, function: Callable[[], Any], seconds: float) -> Any:
        """Calls a function in the caller's context, awaits it if needed, and returns its result."""
        deadline = time.monotonic() + seconds
        result = self._wait(in_daemon(lambda: _listed(function())), deadline, seconds)
        if not inspect.isawaitable(result):
            return result
        running = asyncio.run_coroutine_threadsafe(_caught(result), self._loop)
        result, error = self._wait(running, deadline, seconds)
        if error is not None:
            raise error
        return result

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)

    def _serve(self) -> None:
        self._loop.run_forever()
        left = asyncio.all_tasks(self._loop)
        for task in left:
            task.cancel()
        if left:
            self._loop.run_until_complete(asyncio.wait(left))
        self._loop.close()

    def _wait(self, running: Future[Any], deadline: float, seconds: float) -> Any:
        while wait([running], min(POLL_SECONDS, max(deadline - time.monotonic(), 0))).not_done:
            if self._stopping.is_set() or time.monotonic() >= deadline:
                running.cancel()
                raise GivenUpError(f"Timed out after {seconds:g} s.")
        return running.result()


@contextmanager
def places_following_threads() -> Iterator[None]:
    """Makes new threads inherit the case that starts them.

    Python gives a new thread, or a pool's job, no context. A model call from it would then belong
    to no case, and its repeats would share a reply.
    """
    start, submit = threading.Thread.start, ThreadPoolExecutor.submit

    def starting(thread: threading.Thread) -> None:
        if (place := PLACE.get()) is not None:
            thread.run = partial(_at, place, thread.run)  # type: ignore[method-assign]
        start(thread)

    def submitting(pool: Any, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        return submit(pool, _at, PLACE.get(), function, *arguments, **keywords)

    threading.Thread.start, ThreadPoolExecutor.submit = starting, submitting  # type: ignore[method-assign,assignment]
    try:
        yield
    finally:
        threading.Thread.start, ThreadPoolExecutor.submit = start, submit  # type: ignore[method-assign]


class _DaemonPool(ThreadPoolExecutor):
    """Runs asyncio.to_thread in daemon threads, since Python waits at exit for an ordinary pool."""

    def submit(self, function: Any, /, *arguments: Any, **keywords: Any) -> Future[Any]:
        return in_daemon(partial(function, *arguments, **keywords))


def _at(place: Place | None, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
    token = PLACE.set(place)
    try:
        return function(*arguments, **keywords)
    finally:
        PLACE.reset(token)


def _listed(result: Any) -> Any:
    """Reads an iterator into a list, since only its first reader would see anything."""
    if inspect.isasyncgen(result):

        async def drain() -> list[Any]:
            return [item async for item in result]

        return drain()
    return list(result) if isinstance(result, Iterator) else result


async def _caught(awaitable: Awaitable[Any]) -> tuple[Any, BaseException | None]:
    """Catches any error, since a task that calls sys.exit() would end the loop for the others."""
    try:
        return _listed(await awaitable), None
    except BaseException as error:
        return None, error
