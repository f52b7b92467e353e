"""Makes the model calls of judges and evals: paced, within the budget, and into the ledger."""

import threading
import time
import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple

from rankmart.judges.budget import Budget, Charge
from rankmart.judges.caller import NOTHING_USED, Reply, Respondent, Usage
from rankmart.judges.calls import Call
from rankmart.judges.ledger import Ledger
from rankmart.judges.meter import Meter
from rankmart.judges.pacing import Pacing
from rankmart.judges.tally import Tally

UNBOUNDED = (
    "A call of {} has no upper bound, as it holds more than text or the server accepts no"
    " max_tokens, so a limit on cost or tokens cannot be kept. Use --max-judgments, or say"
    " how many tokens an image can take with image_tokens=N."
)


class HeldBack(NamedTuple):
    """Why no further attempt was made, when that is no fault of the question."""

    status: str
    reason: str | None = None


OVER_BUDGET = HeldBack("over_budget")


@dataclass(eq=False)
class Order:
    """One question, which is asked until it is answered or given up."""

    respondent: Respondent
    cache_key: str
    worst_usage: Callable[[], Usage | None]
    send: Callable[[], Reply]
    # What the ledger says was asked, and how it came out.
    describe: Callable[[Reply], dict[str, Any]]
    is_wanted: Callable[[], bool] = lambda: True
    last_call: Call | None = None
    held_back: HeldBack | None = None


class Client:
    def __init__(
        self,
        settings: Mapping[str, Any],
        meter: Meter,
        ledger: Ledger,
        invocation_id: str,
        stopping: threading.Event,
    ) -> None:
        self._settings = settings
        self._meter = meter
        self._ledger = ledger
        self._invocation_id = invocation_id
        self._stopping = stopping
        self._pacing: dict[Respondent, Pacing] = {}
        self._prepared: frozenset[Respondent] = frozenset()
        self.budget = Budget(meter.limits)
        self.tally = Tally()
        self.bought: list[Call] = []

    def pacing(self, respondent: Respondent) -> Pacing:
        if respondent not in self._pacing:
            waits = self._settings["max_retry_wait"], self._settings["rate_limit_wait"]
            self._pacing.setdefault(respondent, Pacing(*waits, self._stopping))
        return self._pacing[respondent]

    def prepare(self, respondent: Respondent) -> None:
        """A run that calls nobody needs no key, and no right to write to the journal."""
        if respondent not in self._prepared:
            respondent.prepare(self._settings["timeout"])
            self._ledger.open_journal()
            self._prepared |= {respondent}

    def close(self) -> None:
        for respondent in self._prepared:
            respondent.close()

    def reserve(self, order: Order) -> bool:
        """Takes room in the budget for its next attempt. False when it is held back."""
        pacing = self.pacing(order.respondent)
        charge = self._worst_charge(order)
        if charge is None:
            pacing.stop(UNBOUNDED.format(order.respondent.name))
        elif self._is_due(order) and not self.budget.reserve(order, charge):
            order.held_back = OVER_BUDGET
        # Asked again, since reserving can take as long as a call.
        if order.held_back or not self._is_due(order):
            self.budget.release(order)
        return not order.held_back

    def _worst_charge(self, order: Order) -> Charge | None:
        return self._meter.worst_charge(order.respondent, order.worst_usage)

    def _is_due(self, order: Order) -> bool:
        pacing = self.pacing(order.respondent)
        if pacing.is_stopped or not order.is_wanted():
            order.held_back = HeldBack("stopped", pacing.stop_reason)
        return not order.held_back

    def ask(self, order: Order) -> None:
        """Leaves the outcome in the order. Each attempt that may be billed is kept."""
        pacing = self.pacing(order.respondent)
        has_failed_before = bool(self._ledger.attempts(order.cache_key))
        try:
            reply = self._last_reply(order, pacing)
        finally:
            self.budget.release(order)
            pacing.end_probe()
        if reply is None or (call := order.last_call) is None:
            return
        if reply.ends_all_calls:
            pacing.stop(call.error)
            order.held_back = HeldBack("stopped", pacing.stop_reason)
            return
        is_clipped = call.status == "out_of_range" and self._settings["clip_grades"]
        error = None if is_clipped else call.error
        pacing.note_outcome(error, has_failed_before, is_refusal=reply.remedy == "try_others")
        self.tally.add_outcome(has_failed=error is not None)

    def _last_reply(self, order: Order, pacing: Pacing) -> Reply | None:
        n_retries = 0
        while True:
            pacing.wait_for_pause()
            # An attempt that was not billed has kept its reservation, and so its place.
            if not self.reserve(order):
                return None
            self.prepare(order.respondent)
            with pacing.place():
                if not self._is_due(order):
                    return None
                # While it waited, the server may have come to need a longer limit on replies.
                if not self.budget.holds(order, self._worst_charge(order)):
                    continue
                started = time.monotonic()
                reply = order.send()
                latency_ms = 1000 * (time.monotonic() - started)
                will_wait = pacing.note_reply(reply)
            will_retry = reply.remedy == "retry" and n_retries < self._settings["retries"]
            is_last = not (will_wait or will_retry or reply.remedy == "adapt")
            if is_last or reply.usage != NOTHING_USED:
                self._keep(order, reply, latency_ms)
            if is_last:
                return reply
            if will_retry:
                pacing.back_off(reply, n_retries)
                n_retries += 1

    def _keep(self, order: Order, reply: Reply, latency_ms: float) -> None:
        respondent, prices = order.respondent, self._meter.prices
        tokens = reply.usage._asdict() if reply.usage else {}
        tokens.pop("billed_usd", None)
        order.last_call = call = Call(
            call_id=uuid.uuid4().hex,
            cache_key=order.cache_key,
            called_at=datetime.now(UTC).replace(tzinfo=None),
            invocation_id=self._invocation_id,
            judge_name=respondent.name,
            endpoint=respondent.endpoint,
            model=respondent.model,
            model_version=reply.model_version,
            prompt_version=respondent.prompt_version,
            adaptations=",".join(sorted(respondent.adaptations)) or None,
            reply=reply.text,
            latency_ms=round(latency_ms, 1),
            cost_usd=prices.cost(respondent, reply.usage),
            price_source=prices.source(respondent, reply.usage),
            **tokens,
            **order.describe(reply),
        )
        self.bought.append(call)
        self._ledger.record(call)
        used = self._meter.charge(respondent, reply.usage) if reply.usage else None
        self.budget.settle(order, used)
        self.tally.add_cost(call.cost_usd)
