"""Makes the calls: in order, within the budget, and into the ledger as each returns."""

import threading
import time
import uuid
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from rankmart._progress import progress_bar
from rankmart.judges.answers import Answer, read_answer
from rankmart.judges.budget import Budget, Charge
from rankmart.judges.caller import NOTHING_USED, Reply
from rankmart.judges.calls import Call
from rankmart.judges.ledger import Ledger
from rankmart.judges.pacing import Pacing
from rankmart.judges.plan import Plan, Question

_FLUSH_SECONDS = 1.0
# Calls in flight at Ctrl-C are paid for, so they get a moment to arrive.
_GRACE_SECONDS = 5.0


class Skipped(NamedTuple):
    status: str
    reason: str | None = None


class Dispatcher:
    def __init__(
        self, plan: Plan, ledger: Ledger, invocation_id: str, stopping: threading.Event
    ) -> None:
        self._plan = plan
        self._ledger = ledger
        self._invocation_id = invocation_id
        self._stopping = stopping
        self._budget = Budget(plan.limits)
        self._pacing = {caller: Pacing(plan.settings["max_retry_wait"]) for caller in plan.callers}
        # Held while a worker takes a question and reserves for it, which keeps the plan's order.
        self._turn = threading.Lock()
        self._is_spent = False
        self._crash: BaseException | None = None
        self._final_calls: list[Call] = []
        self._costs: list[float | None] = []
        self.skipped: dict[str | None, Skipped] = {}

    def run(self, questions: Sequence[Question], n_cached: int) -> None:
        self._queue = iter(questions)
        n_workers = min(self._plan.settings["concurrency"], len(questions))
        # Daemons, so that a call that hangs cannot keep the process from ending.
        workers = [threading.Thread(target=self._work, daemon=True) for _ in range(n_workers)]
        try:
            for worker in workers:
                worker.start()
            self._watch(workers, len(questions), n_cached)
        except BaseException:
            self._stopping.set()
            raise
        finally:
            _join(workers, _GRACE_SECONDS)
        if self._crash is not None:
            raise self._crash

    def _watch(self, workers: Sequence[threading.Thread], total: int, n_cached: int) -> None:
        flushed_at, n_shown = time.monotonic(), 0
        with progress_bar("Judging", total) as progress:
            while not _join(workers, 0.2) and not self._stopping.is_set():
                n_done = len(self._final_calls) + len(self.skipped)
                n_failed = sum(call.status != "ok" for call in self._final_calls)
                known = [cost for cost in self._costs if cost is not None]
                spend = f"${sum(known):.4f}" + " + unknown" * (len(known) < len(self._costs))
                progress.advance(n_done - n_shown, f"{n_cached} cached, {n_failed} failed, {spend}")
                n_shown = n_done
                if time.monotonic() - flushed_at >= _FLUSH_SECONDS:
                    self._ledger.flush()
                    flushed_at = time.monotonic()

    def _work(self) -> None:
        try:
            while not self._stopping.is_set():
                with self._turn:
                    if (question := next(self._queue, None)) is None:
                        return
                    self._pacing[question.caller].wait_for_probe(self._stopping)
                    reserved = self._reserve(question)
                try:
                    if reserved is not None:
                        self._ask(question, reserved)
                finally:
                    self._pacing[question.caller].end_probe()
        except BaseException as error:
            self._crash = error
            self._stopping.set()

    def _reserve(self, question: Question) -> Charge | None:
        caller = question.caller
        assert question.subject is not None
        if reason := self._pacing[caller].stop_reason:
            self.skipped[question.cache_key] = Skipped("stopped", reason)
            return None
        # After one refusal, a shorter prompt further down the order does not jump the queue.
        if not self._is_spent or caller.is_free:
            charge = self._plan.charge(caller, caller.worst_usage(question.subject))
            if self._budget.reserve(charge):
                return charge
        self._is_spent = True
        self.skipped[question.cache_key] = Skipped("over_budget")
        return None

    def _ask(self, question: Question, reserved: Charge | None) -> None:
        caller, pacing = question.caller, self._pacing[question.caller]
        assert question.subject is not None
        has_failed_before = bool(self._ledger.attempts(question.cache_key))
        n_failed_attempts, n_replies_seen = 0, pacing.n_replies
        while reserved is not None:
            pacing.wait_for_pause(self._stopping)
            if self._stopping.is_set() or pacing.stop_reason:
                self._budget.settle(reserved, Charge())
                self.skipped[question.cache_key] = Skipped("stopped", pacing.stop_reason)
                return
            started = time.monotonic()
            reply = caller.send(question.subject)
            call = self._as_call(question, reply, 1000 * (time.monotonic() - started))

            # Being throttled while other calls get through is no reason to give up.
            if reply.remedy == "pause" and pacing.n_replies > n_replies_seen:
                n_failed_attempts, n_replies_seen = 0, pacing.n_replies
            has_retries = n_failed_attempts < self._plan.settings["retries"]
            is_final = reply.remedy in (None, "stop") or (
                reply.remedy != "adapt" and not has_retries
            )
            if is_final:
                self._conclude(question, reply, call, has_failed_before)
            is_unbilled = reply.remedy is not None and reply.usage == NOTHING_USED
            if is_final or not is_unbilled:
                self._costs.append(call.cost_usd)
                self._ledger.record(call)

            # An attempt that was not billed hands its reservation on to the next.
            if is_final or not is_unbilled or reply.remedy == "adapt":
                used = self._plan.charge(caller, reply.usage) if reply.usage else reserved
                self._budget.settle(reserved, Charge() if is_unbilled and not is_final else used)
                reserved = None if is_final else self._reserve(question)
            if reserved is not None and reply.remedy != "adapt":
                pacing.back_off(reply, n_failed_attempts, self._stopping)
                n_failed_attempts += 1

    def _conclude(
        self, question: Question, reply: Reply, call: Call, has_failed_before: bool
    ) -> None:
        pacing = self._pacing[question.caller]
        if reply.remedy in ("stop", "pause") or reply.is_unreachable:
            pacing.stop(reply.error)
            self.skipped[question.cache_key] = Skipped("stopped", pacing.stop_reason)
            return
        pacing.n_replies += reply.remedy is None
        is_clipped = call.status == "out_of_range" and self._plan.settings["clip_grades"]
        pacing.note_outcome(None if is_clipped else call.error, has_failed_before)
        self._final_calls.append(call)

    def _as_call(self, question: Question, reply: Reply, latency_ms: float) -> Call:
        caller = question.caller
        answer = (
            Answer(error=reply.error)
            if reply.error
            else read_answer(reply.text or "", caller.purpose)
        )
        price = self._plan.prices.of(caller)
        return Call(
            call_id=uuid.uuid4().hex,
            cache_key=question.cache_key or "",
            called_at=datetime.now(UTC).replace(tzinfo=None),
            invocation_id=self._invocation_id,
            purpose=caller.purpose,
            judge_name=caller.name,
            endpoint=caller.endpoint,
            model=caller.model,
            model_version=reply.model_version,
            prompt_version=caller.prompt_version,
            adaptations=",".join(sorted(caller.adaptations)) or None,
            query_id=question.query_id,
            doc_id=question.subject_id if caller.purpose == "pointwise" else None,
            status="ok"
            if not answer.error
            else "failed"
            if answer.grade is None
            else "out_of_range",
            reply=reply.text,
            latency_ms=round(latency_ms, 1),
            cost_usd=self._plan.prices.cost(caller, reply.usage),
            price_source=price.source if price else None,
            **answer._asdict(),
            **(reply.usage._asdict() if reply.usage else {}),
        )


def _join(workers: Sequence[threading.Thread], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    for worker in filter(threading.Thread.is_alive, workers):
        worker.join(max(deadline - time.monotonic(), 0))
    return not any(worker.is_alive() for worker in workers)
