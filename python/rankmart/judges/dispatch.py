"""Makes the calls: in order, within the budget, and into the ledger as each returns."""

import gc
import sys
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future, wait
from functools import partial
from typing import Literal, NamedTuple

from rankmart.common.progress import progress_bar
from rankmart.judges.answers import Answer, read_answer
from rankmart.judges.attempts import ask_with_retries, new_call
from rankmart.judges.budget import Budget
from rankmart.judges.caller import Reply
from rankmart.judges.calls import Call
from rankmart.judges.ledger import Ledger
from rankmart.judges.pacing import Pacing
from rankmart.judges.plan import Plan, Question
from rankmart.judges.tally import Tally

_FLUSH_SECONDS = 1.0
# Calls in flight at Ctrl-C are paid for, so they get a moment to arrive.
_GRACE_SECONDS = 5.0
_UNBOUNDED = (
    "The server accepts no limit on the length of a reply, so a limit on cost or tokens cannot be"
    " kept. Use --max-judgments."
)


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
        max_wait = plan.settings["max_retry_wait"]
        self._pacing = {caller: Pacing(max_wait, stopping) for caller in plan.callers}
        # Held while a worker takes a question and reserves for it, which keeps the plan's order.
        self._turn = threading.Lock()
        self._is_spent = False
        self._tally = Tally()
        self.skipped: dict[str | None, Skipped] = {}

    def run(self, questions: Sequence[Question], n_cached: int) -> None:
        if not questions:
            return
        self._queue = iter(questions)
        # Futures, since a Thread.join that Ctrl-C breaks takes a running thread for ended.
        workers: list[Future[None]] = []
        # A full collection would hold up every worker while it walked all of dbt's objects.
        gc.freeze()
        try:
            for _ in range(min(self._plan.settings["concurrency"], len(questions))):
                workers.append(worker := Future[None]())
                # A daemon, so that a call that hangs cannot keep the process from ending.
                threading.Thread(target=self._work, args=[worker], daemon=True).start()
            self._watch(workers, self._n_affordable(questions), n_cached)
        except BaseException:
            self._stopping.set()
            raise
        finally:
            gc.unfreeze()
            if wait(workers, 0.5).not_done:
                print(f"Waiting up to {_GRACE_SECONDS:.0f} s for calls in flight.", file=sys.stderr)
                wait(workers, _GRACE_SECONDS)
        for worker in filter(Future.done, workers):
            worker.result()

    def _n_affordable(self, questions: Sequence[Question]) -> int:
        n_free = sum(question.caller.is_free for question in questions)
        return int(min(len(questions), n_free + self._plan.limits.judgments))

    def _watch(self, workers: Sequence[Future[None]], total: int, n_cached: int) -> None:
        flushed_at, n_shown = time.monotonic(), 0
        with progress_bar("Judging", total) as progress:
            while wait(workers, 0.2).not_done and not self._stopping.is_set():
                n_done = min(self._tally.n_done + len(self.skipped), total)
                progress.advance(n_done - n_shown, f"{n_cached:,} cached, {self._tally}")
                n_shown = n_done
                if time.monotonic() - flushed_at >= _FLUSH_SECONDS:
                    self._ledger.flush()
                    flushed_at = time.monotonic()

    def _work(self, outcome: Future[None]) -> None:
        try:
            while question := self._next_question():
                try:
                    self._ask(question)
                finally:
                    self._budget.release(question.cache_key)
                    self._pacing[question.caller].end_probe()
        except BaseException as error:
            self._stopping.set()
            outcome.set_exception(error)
        else:
            outcome.set_result(None)

    def _next_question(self) -> Question | None:
        with self._turn:
            while not self._stopping.is_set() and (question := next(self._queue, None)):
                pacing = self._pacing[question.caller]
                pacing.wait_for_probe()
                # After one refusal, a shorter prompt further down does not jump the queue.
                if self._is_spent and not (question.caller.is_free or pacing.is_stopped):
                    self.skipped[question.cache_key] = Skipped("over_budget")
                elif self._reserve(question):
                    return question
                pacing.end_probe()
            return None

    def _reserve(self, question: Question) -> bool:
        """False, with the question marked as skipped, when it may not be sent."""
        pacing = self._pacing[question.caller]
        charge = self._plan.worst_charge(question)
        if charge is None:
            pacing.stop(_UNBOUNDED)
        elif not pacing.is_stopped and not self._budget.reserve(question.cache_key, charge):
            self._is_spent = True
            self.skipped[question.cache_key] = Skipped("over_budget")
            return False
        # Asked again, since reserving can take as long as a call.
        if pacing.is_stopped:
            self._budget.release(question.cache_key)
            self.skipped[question.cache_key] = Skipped("stopped", pacing.stop_reason)
            return False
        return True

    def _ask(self, question: Question) -> None:
        caller, pacing = question.caller, self._pacing[question.caller]
        assert question.subject is not None
        has_failed_before = bool(self._ledger.attempts(question.cache_key))
        last = ask_with_retries(
            pacing,
            self._plan.settings["retries"],
            partial(self._reserve, question),
            partial(caller.send, question.subject),
            partial(self._keep, question),
        )
        if last is None:
            return
        reply, call = last
        if reply.ends_all_calls:
            pacing.stop(call.error)
            self.skipped[question.cache_key] = Skipped("stopped", pacing.stop_reason)
        else:
            is_clipped = call.status == "out_of_range" and self._plan.settings["clip_grades"]
            error = None if is_clipped else call.error
            pacing.note_outcome(error, has_failed_before)
            self._tally.add_outcome(has_failed=error is not None)

    def _keep(self, question: Question, reply: Reply, latency_ms: float) -> Call:
        caller = question.caller
        answer = Answer(error=reply.error)
        if not reply.error:
            answer = read_answer(reply.text or "", caller.purpose)
        call = new_call(
            caller,
            reply,
            latency_ms,
            self._plan.prices,
            cache_key=question.cache_key or "",
            invocation_id=self._invocation_id,
            purpose=caller.purpose,
            query_id=question.query_id,
            doc_id=question.subject_id if caller.purpose == "pointwise" else None,
            status=_status(answer),
            **answer._asdict(),
        )
        used = self._plan.charge(caller, reply.usage) if reply.usage else None
        self._ledger.record(call)
        self._budget.settle(question.cache_key, used)
        self._tally.add_cost(call.cost_usd)
        return call


def _status(answer: Answer) -> Literal["ok", "out_of_range", "failed"]:
    if not answer.error:
        return "ok"
    return "failed" if answer.grade is None else "out_of_range"
