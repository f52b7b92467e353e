"""Limits on one build's calls. Each call reserves the most that it could use before it is made."""

import math
import threading
from collections.abc import Mapping
from typing import Any, NamedTuple


class Charge(NamedTuple):
    """The field names are those of the settings, less max_. What has no bound is infinite."""

    judgments: float = 0
    tokens: float = 0
    cost: float = 0

    def plus(self, *others: "Charge") -> "Charge":
        return Charge(*map(sum, zip(self, *others, strict=True)))

    def beyond(self, limits: "Charge") -> list[str]:
        """The settings whose limits this passes."""
        # The tolerance is for sums of decimal prices.
        pairs = zip(self._fields, self, limits, strict=True)
        return [f"max_{name}" for name, used, limit in pairs if used > limit + 1e-12]


NO_LIMITS = Charge(math.inf, math.inf, math.inf)


def limits_in(settings: Mapping[str, Any]) -> Charge:
    given = (settings[f"max_{name}"] for name in Charge._fields)
    return Charge(*(math.inf if limit is None else limit for limit in given))


class Budget:
    def __init__(self, limits: Charge) -> None:
        self._limits = limits
        self._spent = Charge()
        self._reserved: list[Charge] = []
        self._changed = threading.Condition()

    def reserve(self, charge: Charge) -> bool:
        """Waits while calls in flight may yet leave room. False when there can be none."""
        with self._changed:
            while not self._spent.plus(charge).beyond(self._limits):
                if not self._spent.plus(charge, *self._reserved).beyond(self._limits):
                    self._reserved.append(charge)
                    return True
                self._changed.wait()
            return False

    def settle(self, reserved: Charge, used: Charge) -> None:
        with self._changed:
            self._reserved.remove(reserved)
            self._spent = self._spent.plus(used)
            self._changed.notify_all()
