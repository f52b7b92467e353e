"""Limits on one build's calls. Each call reserves the most that it could use before it is made."""

import math
import threading
from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple


class Charge(NamedTuple):
    """What a call counts for against each limit. A value with no bound is infinite."""

    judgments: float = 0
    tokens: float = 0
    cost: float = 0

    def plus(self, *others: "Charge") -> "Charge":
        return Charge(*map(sum, zip(self, *others, strict=True)))

    def beyond(self, limits: "Charge") -> list[str]:
        """Returns the settings whose limits this charge exceeds."""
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
        self._reserved: dict[Hashable, Charge] = {}
        self._changed = threading.Condition()

    def reserve(self, holder: Hashable, charge: Charge) -> bool:
        """Reserves a charge, in place of any that the holder had.

        It waits while calls in flight may still free some of the budget, and returns False if there
        can be no room.
        """
        with self._changed:
            if self._reserved.get(holder) == charge:
                return True
            # Two holders that each waited for the other's share would wait for ever.
            self.release(holder)
            while not self._spent.plus(charge).beyond(self._limits):
                if not self._spent.plus(charge, *self._reserved.values()).beyond(self._limits):
                    self._reserved[holder] = charge
                    return True
                self._changed.wait()
            return False

    def holds(self, holder: Hashable, charge: Charge | None) -> bool:
        return self._reserved.get(holder) == charge

    def settle(self, holder: Hashable, used: Charge | None) -> None:
        """A call whose use is unknown is taken to have used all that it reserved."""
        with self._changed:
            self._spent = self._spent.plus(used or self._reserved[holder])
            self.release(holder)

    def left(self) -> dict[str, float]:
        """What remains of each limit that is set, as its setting would have it."""
        limits = zip(Charge._fields, self._limits, self._spent, strict=True)
        left = {name: max(limit - used, 0) for name, limit, used in limits if limit < math.inf}
        return {f"max_{name}": n if name == "cost" else int(n) for name, n in left.items()}

    def release(self, holder: Hashable) -> None:
        with self._changed:
            if self._reserved.pop(holder, None) is not None:
                self._changed.notify_all()
