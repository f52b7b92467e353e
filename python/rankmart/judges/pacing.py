"""When a model's server may be asked, for all workers together."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rankmart.common.remote import backoff_seconds
from rankmart.judges.caller import Reply

# A judge that only fails wastes money.
_FAILURES_IN_A_ROW = 50
# This many refusals before any answer mean that the key or the address is wrong.
_REFUSALS_AT_THE_START = 3
_POLL_SECONDS = 0.05


class Pacing:
    def __init__(self, max_wait: float, patience: float, stopping: threading.Event) -> None:
        """No wait passes `max_wait` seconds, and a rate limit is waited out for `patience`."""
        self._max_wait = max_wait
        self._patience = patience
        self._stopping = stopping
        self._changed = threading.Condition()
        self._probe = threading.Lock()
        self._probed = threading.Event()
        self._resume_at = 0.0
        self._throttled_since = 0.0
        self._n_pauses_in_a_row = 0
        self._n_failures_in_a_row = 0
        self._n_refusals = 0
        self._has_answered = False
        self._n_in_flight = 0
        # A rate limit halves this number, and every other reply raises it again.
        self._most_in_flight = math.inf
        self.stop_reason: str | None = None

    @property
    def is_stopped(self) -> bool:
        return self.stop_reason is not None or self._stopping.is_set()

    def stop(self, reason: str | None) -> None:
        self.stop_reason = self.stop_reason or reason

    def wait_for_probe(self) -> None:
        """The first call goes alone, so that a bad key or parameter is met once, not by all."""
        if self._probe.acquire(blocking=False):
            return
        while not self._probed.wait(_POLL_SECONDS) and not self.is_stopped:
            pass

    def end_probe(self) -> None:
        self._probed.set()

    def wait_for_pause(self) -> None:
        self._sleep_until(0)

    @contextmanager
    def place(self) -> Iterator[None]:
        """Holds a place among the calls in flight."""
        with self._changed:
            while not self.is_stopped and (
                self._n_in_flight + 1 > self._most_in_flight or time.monotonic() < self._resume_at
            ):
                self._changed.wait(_POLL_SECONDS)
            self._n_in_flight += 1
        try:
            yield
        finally:
            with self._changed:
                self._n_in_flight -= 1
                self._changed.notify()

    def note_reply(self, reply: Reply) -> bool:
        """Notes a reply, and returns whether it is a rate limit that will be waited out."""
        now = time.monotonic()
        with self._changed:
            if reply.remedy != "pause":
                self._n_pauses_in_a_row = 0
                self._most_in_flight += 0.5
                return False
            wait = reply.retry_after or backoff_seconds(self._n_pauses_in_a_row)
            if not self._n_pauses_in_a_row:
                self._throttled_since = now
            # Calls that were in flight together are one refusal.
            if now >= self._resume_at or not self._n_pauses_in_a_row:
                self._n_pauses_in_a_row += 1
                self._most_in_flight = max(min(self._most_in_flight, self._n_in_flight) / 2, 1)
            self._resume_at = max(self._resume_at, now + min(wait, self._max_wait))
            self.end_probe()
            return now - self._throttled_since < self._patience

    def back_off(self, reply: Reply, n_retries: int) -> None:
        self.end_probe()
        wait = reply.retry_after or backoff_seconds(n_retries)
        self._sleep_until(time.monotonic() + min(wait, self._max_wait))

    def note_outcome(self, error: str | None, has_failed_before: bool, is_refusal: bool) -> None:
        with self._changed:
            if error is None:
                self._n_failures_in_a_row = 0
                self._has_answered = True
            # A pair that always fails says nothing of the judge, and must not block the rest.
            elif not has_failed_before:
                self._n_failures_in_a_row += 1
                self._n_refusals += is_refusal
                if self._n_refusals >= _REFUSALS_AT_THE_START and not self._has_answered:
                    self.stop(error)
                elif self._n_failures_in_a_row >= _FAILURES_IN_A_ROW:
                    self.stop(f"{_FAILURES_IN_A_ROW} calls in a row failed. The last: {error}")

    def _sleep_until(self, moment: float) -> None:
        while (left := max(moment, self._resume_at) - time.monotonic()) > 0 and not self.is_stopped:
            time.sleep(min(left, _POLL_SECONDS))
