"""How one judge's server is doing, shared by all workers."""

import random
import threading
import time

from rankmart.judges.caller import Reply

# A judge that only fails is spending for nothing.
_FAILURES_IN_A_ROW = 50
_FIRST_BACKOFF_SECONDS = 0.5


class Pacing:
    def __init__(self, max_wait: float) -> None:
        self._max_wait = max_wait
        self._lock = threading.Lock()
        self._is_probing = False
        self._probed = threading.Event()
        self._resume_at = 0.0
        self._n_failures_in_a_row = 0
        self.n_replies = 0
        self.stop_reason: str | None = None

    def wait_for_probe(self, stopping: threading.Event) -> None:
        """The first call goes alone, so that a bad key or parameter is met once, not by all."""
        if not self._is_probing:
            self._is_probing = True
            return
        while not self._probed.wait(0.05) and not stopping.is_set():
            pass

    def end_probe(self) -> None:
        self._probed.set()

    def wait_for_pause(self, stopping: threading.Event) -> None:
        while (left := self._resume_at - time.monotonic()) > 0 and not self.stop_reason:
            if stopping.wait(min(left, 0.2)):
                return

    def back_off(self, reply: Reply, n_failed_attempts: int, stopping: threading.Event) -> None:
        """Jitter keeps workers from returning in step."""
        backoff = _FIRST_BACKOFF_SECONDS * 2 ** min(n_failed_attempts, 20) * random.uniform(0.5, 1)
        wait = min(reply.retry_after or backoff, self._max_wait)
        if reply.remedy == "pause":
            with self._lock:
                self._resume_at = max(self._resume_at, time.monotonic() + wait)
        self.end_probe()
        if reply.remedy != "pause":
            stopping.wait(wait)

    def note_outcome(self, error: str | None, has_failed_before: bool) -> None:
        with self._lock:
            if error is None:
                self._n_failures_in_a_row = 0
            # A pair that always fails says nothing of the judge, and must not block the rest.
            elif not has_failed_before:
                self._n_failures_in_a_row += 1
                if self._n_failures_in_a_row >= _FAILURES_IN_A_ROW:
                    self.stop(f"{_FAILURES_IN_A_ROW} calls in a row failed. The last: {error}")

    def stop(self, reason: str | None) -> None:
        self.stop_reason = self.stop_reason or reason
