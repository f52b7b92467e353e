"""When a judge's server may be asked: for all workers together, and for one question."""

import threading
import time

from rankmart.common.remote import backoff_seconds
from rankmart.judges.caller import Reply

# A judge that only fails is spending for nothing.
_FAILURES_IN_A_ROW = 50
_POLL_SECONDS = 0.05


class Pacing:
    """How one judge's server is doing, shared by all workers."""

    def __init__(self, max_wait: float, stopping: threading.Event) -> None:
        self._max_wait = max_wait
        self._stopping = stopping
        self._lock = threading.Lock()
        self._is_probing = False
        self._probed = threading.Event()
        self._resume_at = 0.0
        self._n_failures_in_a_row = 0
        self.n_outcomes = 0
        self.stop_reason: str | None = None

    @property
    def is_stopped(self) -> bool:
        return self.stop_reason is not None or self._stopping.is_set()

    def stop(self, reason: str | None) -> None:
        self.stop_reason = self.stop_reason or reason

    def wait_for_probe(self) -> None:
        """The first call goes alone, so that a bad key or parameter is met once, not by all."""
        if not self._is_probing:
            self._is_probing = True
            return
        while not self._probed.wait(_POLL_SECONDS) and not self.is_stopped:
            pass

    def end_probe(self) -> None:
        self._probed.set()

    def wait_for_pause(self) -> None:
        self._sleep_until(0)

    def hold_back(self, seconds: float, everyone: bool) -> None:
        until = time.monotonic() + min(seconds, self._max_wait)
        if everyone:
            with self._lock:
                self._resume_at = max(self._resume_at, until)
        self.end_probe()
        self._sleep_until(until)

    def note_outcome(self, error: str | None, has_failed_before: bool) -> None:
        with self._lock:
            self.n_outcomes += 1
            if error is None:
                self._n_failures_in_a_row = 0
            # A pair that always fails says nothing of the judge, and must not block the rest.
            elif not has_failed_before:
                self._n_failures_in_a_row += 1
                if self._n_failures_in_a_row >= _FAILURES_IN_A_ROW:
                    self.stop(f"{_FAILURES_IN_A_ROW} calls in a row failed. The last: {error}")

    def _sleep_until(self, moment: float) -> None:
        while (left := max(moment, self._resume_at) - time.monotonic()) > 0 and not self.is_stopped:
            time.sleep(min(left, _POLL_SECONDS))


class Retries:
    """The further attempts that one question may have."""

    def __init__(self, pacing: Pacing, limit: int) -> None:
        self._pacing = pacing
        self._limit = limit
        self._n_used = 0
        self._n_outcomes_seen = pacing.n_outcomes

    def allow(self, reply: Reply) -> bool:
        # Being throttled while other calls get through is no reason to give up.
        if reply.remedy == "pause" and self._pacing.n_outcomes > self._n_outcomes_seen:
            self._n_used, self._n_outcomes_seen = 0, self._pacing.n_outcomes
        if reply.remedy in ("retry", "pause"):
            return self._n_used < self._limit
        return reply.remedy == "adapt"

    def back_off(self, reply: Reply) -> None:
        if reply.remedy != "adapt":
            backoff = backoff_seconds(self._n_used)
            self._n_used += 1
            self._pacing.hold_back(reply.retry_after or backoff, everyone=reply.remedy == "pause")
