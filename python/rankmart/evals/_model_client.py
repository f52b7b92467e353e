"""Gets the replies that evals ask for: from the ledger, else from the model, and each only once."""

import queue
import sys
import threading
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from rankmart.errors import SettingsError, WarehouseError
from rankmart.evals._activity import POLL_SECONDS
from rankmart.evals._models import Model, Prompt, make_model
from rankmart.evals._results import Spend, total_use
from rankmart.judges.caller import Reply, Usage
from rankmart.judges.calls import Call
from rankmart.judges.client import OVER_BUDGET, UNBOUNDED, Client, Request
from rankmart.judges.ledger import Ledger, open_ledger
from rankmart.judges.meter import Meter
from rankmart.operations.job import Job

# In the ledger's reason column, for a reply that reached the caller's own max_tokens.
CUT_OFF = "cut off"
_SYNC_SECONDS = 1.0
_OVER_BUDGET = "The call was not made: it could exceed --max-cost, --max-tokens or --max-judgments."
_NOT_WANTED = "The call was not made: its case had ended."


class Outcome(NamedTuple):
    # The last attempt, if one was made.
    call: Call | None
    # Why no more were made, when that is no fault of this request.
    held_back: str | None = None


@dataclass
class _PendingCall:
    model: Model
    request: Prompt
    key: str
    case_id: str | None
    # There is a function for each caller, which tells whether that caller is still waiting.
    waiting: list[Callable[[], bool]]
    outcome: Future[Outcome] = field(default_factory=Future)


class ModelClient:
    def __init__(
        self, settings: Mapping[str, Any], ledger: Ledger, n_workers: int, uses_cache: bool
    ) -> None:
        self._ledger = ledger
        self._uses_cache = uses_cache
        self._meter = Meter(settings)
        self._closing = threading.Event()
        self._client = Client(settings, self._meter, ledger, str(uuid.uuid4()), self._closing)
        self._lock = threading.Lock()
        self._models: dict[str, Model] = {}
        self._pending_calls: dict[str, _PendingCall] = {}
        self._queue: queue.SimpleQueue[_PendingCall | None] = queue.SimpleQueue()
        self._n_over_budget = 0
        self._synced_at = time.monotonic()
        self._n_workers = n_workers
        # What would spoil every further call, such as a missing key or a full disk.
        self.fault: BaseException | None = None
        for _ in range(n_workers):
            # The calls are made here, so that a reply is kept even when its task is given up.
            threading.Thread(target=self._work, daemon=True).start()

    def submit(
        self,
        spec: str,
        request: Prompt,
        case_id: str | None,
        is_usable: Callable[[str], bool],
        is_waiting: Callable[[], bool],
    ) -> tuple[Future[Outcome], bool]:
        """Returns the future outcome of a call, and whether it costs this caller nothing."""
        model = self._model(spec)
        key = model.cache_key(request)
        # The newest first, so that the run after --no-cache repeats that run.
        for call in self._ledger.attempts(key)[::-1] if self._uses_cache else []:
            if call.status == "ok" and is_usable(call.reply or ""):
                return _settled(Outcome(call)), True
        with self._lock:
            if self._closing.is_set() or not is_waiting():
                return _settled(Outcome(None, _NOT_WANTED)), False
            if pending := self._pending_calls.get(key):
                pending.waiting.append(is_waiting)
                return pending.outcome, True
            pending = self._pending_calls[key] = _PendingCall(
                model, request, key, case_id, [is_waiting]
            )
            # A caller that is cancelled must not cancel it for the others.
            pending.outcome.set_running_or_notify_cancel()
            self._queue.put(pending)
            return pending.outcome, False

    def name_of(self, spec: str) -> str:
        return self._model(spec).name

    def spend(self) -> Spend:
        bought = list(self._client.bought)
        return Spend(n_calls=len(bought), n_over_budget=self._n_over_budget, **total_use(bought))

    def limits_left(self) -> dict[str, float]:
        return self._client.budget.left()

    def close(self) -> None:
        """Makes no new call, and waits for those in flight, as they are paid for."""
        with self._lock:
            self._closing.set()
            outcomes = [pending.outcome for pending in self._pending_calls.values()]
        for _ in range(self._n_workers):
            self._queue.put(None)
        if left := wait(outcomes, 0.5).not_done:
            print(
                f"Waiting for the calls that are in flight ({len(left)}). Press Ctrl-C to drop"
                " them.",
                file=sys.stderr,
            )
        while left:
            left = wait(left, POLL_SECONDS).not_done
        self._client.close()

    @contextmanager
    def _faults_noted(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.fault = self.fault or error
            self._closing.set()
            raise

    def _model(self, spec: str) -> Model:
        with self._faults_noted(), self._lock:
            if spec not in self._models:
                model = make_model(spec)
                self._meter.check_limits(model)
                self._ledger.recall(model)
                self._models[spec] = model
            return self._models[spec]

    def _work(self) -> None:
        while pending := self._queue.get():
            outcome = Outcome(None, "The call was not made: the run is ending.")
            with suppress(Exception), self._faults_noted():
                outcome = self._buy(pending)
            with self._lock:
                # This lets a task that tries again make a new call.
                if outcome.call is None or outcome.call.status != "ok":
                    self._forget(pending)
            pending.outcome.set_result(outcome)

    def _forget(self, pending: _PendingCall) -> None:
        if self._pending_calls.get(pending.key) is pending:
            del self._pending_calls[pending.key]

    def _buy(self, pending: _PendingCall) -> Outcome:
        call_request = Request(
            pending.model,
            pending.key,
            partial(_worst_usage, pending),
            partial(pending.model.send, pending.request, self._meter.limits_usage),
            partial(_described, pending),
            partial(self._is_wanted, pending),
        )
        self._client.pacing(pending.model).wait_for_probe()
        self._client.ask(call_request)
        if time.monotonic() - self._synced_at >= _SYNC_SECONDS:
            self._synced_at = time.monotonic()
            self._ledger.sync_journal()
        if call_request.held_back != OVER_BUDGET:
            return Outcome(
                call_request.last_call,
                call_request.held_back and (call_request.held_back.reason or _NOT_WANTED),
            )
        with self._lock:
            self._n_over_budget += 1
        return Outcome(call_request.last_call, _OVER_BUDGET)

    def _is_wanted(self, pending: _PendingCall) -> bool:
        with self._lock:
            if any(is_waiting() for is_waiting in pending.waiting):
                return True
            # This happens at once, so that no new caller joins a call that is being dropped.
            self._forget(pending)
            return False


def _worst_usage(pending: _PendingCall) -> Usage:
    if (usage := pending.model.worst_usage(pending.request)) is None:
        raise SettingsError(UNBOUNDED.format(pending.model.name))
    return usage


def _described(pending: _PendingCall, reply: Reply) -> dict[str, Any]:
    error = reply.error
    is_as_asked = reply.is_cut_off and pending.model.has_own_limit(pending.request)
    if reply.is_cut_off:
        error = None if is_as_asked else "The reply was cut off. Give the call a max_tokens=."
    return {
        "purpose": "eval",
        "query_id": pending.case_id,
        "status": "failed" if error else "ok",
        "reason": CUT_OFF if is_as_asked else None,
        "error": error,
    }


@contextmanager
def open_model_client(
    job: Job, n_workers: int, uses_cache: bool, stopping: threading.Event | None = None
) -> Iterator[ModelClient]:
    """Opens the client. The database is opened before and after the calls, and never in between."""
    settings = job.settings
    place = settings["ledger_schema"], settings["ledger"]
    with open_ledger(job.target.connect, *place, stopping) as ledger:
        ledger.sync()
        model_client = ModelClient(settings, ledger, n_workers, uses_cache)
        try:
            yield model_client
        finally:
            try:
                model_client.close()
            finally:
                _store(ledger)
    if model_client.fault:
        raise model_client.fault


def _store(ledger: Ledger) -> None:
    try:
        ledger.flush()
    except WarehouseError as error:
        ledger.sync_journal()
        print(
            "Note: the replies are saved in the journal, but could not be copied to the table"
            f" yet: {error}",
            file=sys.stderr,
        )


def _settled(outcome: Outcome) -> Future[Outcome]:
    future: Future[Outcome] = Future()
    future.set_result(outcome)
    return future
