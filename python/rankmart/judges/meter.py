"""What a call counts for against the limits of one command."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from rankmart.errors import SettingsError
from rankmart.judges.budget import Charge, limits_in
from rankmart.judges.caller import Respondent, Usage
from rankmart.judges.prices import Prices


class Meter:
    def __init__(self, settings: Mapping[str, Any]) -> None:
        self.limits = limits_in(settings)
        self.limits_usage = min(self.limits.tokens, self.limits.cost) < math.inf
        self.prices = Prices(settings["price"], settings["price_file"])

    def charge(self, caller: Respondent, usage: Usage | None) -> Charge:
        cost = self.prices.cost(caller, usage)
        return Charge(1, usage.total if usage else math.inf, math.inf if cost is None else cost)

    def worst_charge(
        self, caller: Respondent, worst_usage: Callable[[], Usage | None]
    ) -> Charge | None:
        """What a call must reserve, or None when a limit needs a bound and there is none."""
        if not self.limits_usage:
            return Charge(judgments=1)
        if (usage := worst_usage()) is None:
            return None
        # Some servers charge more for a prompt that they write to their cache.
        written = usage._replace(cache_write_tokens=usage.input_tokens or None)
        return max(self.charge(caller, usage), self.charge(caller, written))

    def check_limits(self, caller: Respondent) -> None:
        if not (caller.is_free or caller.reports_usage) and self.limits_usage:
            raise SettingsError(
                f"The judge {caller.name} reports no usage, so a limit on cost or tokens cannot be"
                " kept. Use --max-judgments."
            )
        if self.limits.cost < math.inf and self.prices.of(caller) is None:
            raise SettingsError(
                f"The price of {caller.model} is unknown, so a limit on cost cannot be kept. Give"
                f" it with --price {caller.model}=IN,OUT (dollars per million tokens), or use"
                " --max-tokens or --max-judgments."
            )
