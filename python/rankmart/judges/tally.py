"""The running totals that the progress bar shows."""

import threading

from rankmart.common.formatting import dollars


class Tally:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._n_failed = 0
        self._known_cost = 0.0
        self._has_unknown_cost = False
        self.n_done = 0

    def add_cost(self, cost: float | None) -> None:
        with self._lock:
            self._known_cost += cost or 0.0
            self._has_unknown_cost |= cost is None

    def add_outcome(self, has_failed: bool) -> None:
        with self._lock:
            self.n_done += 1
            self._n_failed += has_failed

    def __str__(self) -> str:
        spend = dollars(self._known_cost)
        if self._has_unknown_cost:
            spend = f"at least {spend}" if self._known_cost else "cost unknown"
        return f"{self._n_failed:,} failed, {spend}"
