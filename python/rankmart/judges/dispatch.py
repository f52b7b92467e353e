"""Asks the judges their questions, in order and several at once."""

import gc
import sys
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future, wait
from functools import partial
from typing import Any

from rankmart.common.progress import progress_bar
from rankmart.judges.answers import Answer
from rankmart.judges.caller import Reply
from rankmart.judges.client import OVER_BUDGET, Client, HeldBack, Request
from rankmart.judges.ledger import Ledger
from rankmart.judges.plan import Plan, Question

_FLUSH_SECONDS = 1.0
# Calls in flight at an interruption are paid for, so they get a moment to arrive.
_GRACE_SECONDS = 5.0


class Dispatcher:
    def __init__(
        self, plan: Plan, ledger: Ledger, invocation_id: str, stopping: threading.Event
    ) -> None:
        self._plan = plan
        self._ledger = ledger
        self._stopping = stopping
        self._client = Client(plan.settings, plan, ledger, invocation_id, stopping)
        # Held while a worker takes a question and reserves for it, which keeps the plan's order.
        self._turn = threading.Lock()
        self._is_spent = False
        self.skipped: dict[str | None, HeldBack] = {}

    def run(self, questions: Sequence[Question], n_cached: int) -> None:
        affordable = questions[: int(min(len(questions), self._plan.limits.judgments))]
        try:
            # A missing key is found before any call is paid for.
            for caller in dict.fromkeys(q.caller for q in questions if affordable):
                self._client.prepare(caller)
                caller.expect([q.subject for q in affordable if q.caller is caller and q.subject])
            if questions:
                self._run(questions, n_cached)
        finally:
            self._client.close()
            self._ledger.flush()

    def _run(self, questions: Sequence[Question], n_cached: int) -> None:
        self._queue = iter(questions)
        # These are futures, because after Ctrl-C Thread.join reports a running thread as ended.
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
                n_done = min(self._client.tally.n_done + len(self.skipped), total)
                progress.advance(n_done - n_shown, f"{n_cached:,} cached, {self._client.tally}")
                n_shown = n_done
                if time.monotonic() - flushed_at >= _FLUSH_SECONDS:
                    self._ledger.flush()
                    flushed_at = time.monotonic()

    def _work(self, outcome: Future[None]) -> None:
        try:
            while request := self._next_request():
                self._client.ask(request)
                self._note(request)
        except BaseException as error:
            self._stopping.set()
            outcome.set_exception(error)
        else:
            outcome.set_result(None)

    def _next_request(self) -> Request | None:
        with self._turn:
            while not self._stopping.is_set() and (question := next(self._queue, None)):
                request, pacing = _request(question), self._client.pacing(question.caller)
                pacing.wait_for_probe()
                # After one refusal, a shorter prompt further down does not jump the queue.
                if self._is_spent and not (question.caller.is_free or pacing.is_stopped):
                    request.held_back = OVER_BUDGET
                elif self._client.reserve(request):
                    return request
                self._note(request)
                pacing.end_probe()
            return None

    def _note(self, request: Request) -> None:
        if request.held_back:
            self.skipped[request.cache_key] = request.held_back
            self._is_spent |= request.held_back == OVER_BUDGET


def _request(question: Question) -> Request:
    caller, subject = question.caller, question.subject
    assert subject is not None and question.cache_key
    return Request(
        caller,
        question.cache_key,
        partial(caller.worst_usage, subject),
        partial(caller.send, subject),
        partial(_described, question),
    )


def _described(question: Question, reply: Reply) -> dict[str, Any]:
    caller = question.caller
    answer = Answer(error=reply.error) if reply.error else caller.read(reply.text or "")
    failure = "failed" if answer.grade is None else "out_of_range"
    return answer._asdict() | {
        "purpose": caller.purpose,
        "query_id": question.query_id,
        "doc_id": question.subject_id if caller.purpose == "pointwise" else None,
        "status": failure if answer.error else "ok",
    }
