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
    "The size of a call to {} has no upper bound, because it holds more than text or the server"
    " accepts no max_tokens. So a limit on cost or tokens cannot be kept. Use --max-judgments, or"
    " say how many tokens an image can take with image_tokens=N."
)


class HeldBack(NamedTuple):
    """Why no further attempt was made, when that is no fault of the question."""

    status: str
    reason: str | None = None


OVER_BUDGET = HeldBack("over_budget")


@dataclass(eq=False)
class Request:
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

    def reserve(self, request: Request) -> bool:
        """Reserves budget for a request's next attempt.

        Returns False if the request is held back.
        """
        pacing = self.pacing(request.respondent)
        charge = self._worst_charge(request)
        if charge is None:
            pacing.stop(UNBOUNDED.format(request.respondent.name))
        elif self._is_due(request) and not self.budget.reserve(request, charge):
            request.held_back = OVER_BUDGET
        # Asked again, since reserving can take as long as a call.
        if request.held_back or not self._is_due(request):
            self.budget.release(request)
        return not request.held_back

    def _worst_charge(self, request: Request) -> Charge | None:
        return self._meter.worst_charge(request.respondent, request.worst_usage)

    def _is_due(self, request: Request) -> bool:
        pacing = self.pacing(request.respondent)
        if pacing.is_stopped or not request.is_wanted():
            request.held_back = HeldBack("stopped", pacing.stop_reason)
        return not request.held_back

    def ask(self, request: Request) -> None:
        """Asks until there is an outcome, and leaves it in the request.

        Each billable attempt is saved.
        """
        pacing = self.pacing(request.respondent)
        has_failed_before = bool(self._ledger.attempts(request.cache_key))
        try:
            reply = self._last_reply(request, pacing)
        finally:
            self.budget.release(request)
            pacing.end_probe()
        if reply is None or (call := request.last_call) is None:
            return
        if reply.ends_all_calls:
            pacing.stop(call.error)
            request.held_back = HeldBack("stopped", pacing.stop_reason)
            return
        is_clipped = call.status == "out_of_range" and self._settings["clip_grades"]
        error = None if is_clipped else call.error
        pacing.note_outcome(error, has_failed_before, is_refusal=reply.remedy == "try_others")
        self.tally.add_outcome(has_failed=error is not None)

    def _last_reply(self, request: Request, pacing: Pacing) -> Reply | None:
        n_retries = 0
        while True:
            pacing.wait_for_pause()
            # An attempt that was not billed has kept its reservation, and so its place.
            if not self.reserve(request):
                return None
            self.prepare(request.respondent)
            with pacing.place():
                if not self._is_due(request):
                    return None
                # While it waited, the server may have come to need a longer limit on replies.
                if not self.budget.holds(request, self._worst_charge(request)):
                    continue
                started = time.monotonic()
                reply = request.send()
                latency_ms = 1000 * (time.monotonic() - started)
                will_wait = pacing.note_reply(reply)
            will_retry = reply.remedy == "retry" and n_retries < self._settings["retries"]
            is_last = not (will_wait or will_retry or reply.remedy == "adapt")
            if is_last or reply.usage != NOTHING_USED:
                self._keep(request, reply, latency_ms)
            if is_last:
                return reply
            if will_retry:
                pacing.back_off(reply, n_retries)
                n_retries += 1

    def _keep(self, request: Request, reply: Reply, latency_ms: float) -> None:
        respondent, prices = request.respondent, self._meter.prices
        tokens = reply.usage._asdict() if reply.usage else {}
        tokens.pop("billed_usd", None)
        request.last_call = call = Call(
            call_id=uuid.uuid4().hex,
            cache_key=request.cache_key,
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
            **request.describe(reply),
        )
        self.bought.append(call)
        self._ledger.record(call)
        used = self._meter.charge(respondent, reply.usage) if reply.usage else None
        self.budget.settle(request, used)
        self.tally.add_cost(call.cost_usd)
