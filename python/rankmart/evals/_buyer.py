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
from rankmart.evals._models import Model, Request, make_model
from rankmart.evals._results import Spend, total_use
from rankmart.judges.attempts import ask_with_retries, new_call
from rankmart.judges.budget import Budget, Charge
from rankmart.judges.caller import Reply
from rankmart.judges.calls import Call
from rankmart.judges.ledger import Ledger, open_ledger
from rankmart.judges.meter import Meter
from rankmart.judges.pacing import Pacing
from rankmart.operations.job import Job

# In the ledger's reason column, for a reply that reached the caller's own max_tokens.
CUT_OFF = "cut off"
_SYNC_SECONDS = 1.0
_SETTINGS = (
    "max_cost max_tokens max_judgments price price_file timeout retries max_retry_wait ledger"
    " ledger_schema"
)
_OVER_BUDGET = "The call was not made: it could pass --max-cost, --max-tokens or --max-judgments."
_NOT_WANTED = "The call was not made: its case had ended."
_UNBOUNDED = (
    "A call of {} has no upper bound, as it holds more than text or the server accepts no"
    " max_tokens, so a limit on cost or tokens cannot be kept. Use --max-judgments."
)


class Outcome(NamedTuple):
    # The last attempt, if one was made.
    call: Call | None
    # Why no more were made, when that is no fault of this request.
    held_back: str | None = None


@dataclass
class _Supplier:
    model: Model
    pacing: Pacing
    turn: threading.Lock = field(default_factory=threading.Lock)
    is_prepared: bool = False


@dataclass
class _Order:
    supplier: _Supplier
    request: Request
    key: str
    case_id: str | None
    # One for each caller, which tells whether it is still waiting.
    waiting: list[Callable[[], bool]]
    outcome: Future[Outcome] = field(default_factory=Future)
    last_attempt: Call | None = None
    held_back: str | None = None


class Buyer:
    def __init__(
        self, settings: Mapping[str, Any], ledger: Ledger, n_workers: int, uses_cache: bool
    ) -> None:
        self._settings = settings
        self._ledger = ledger
        self._uses_cache = uses_cache
        self._meter = Meter(settings)
        self._budget = Budget(self._meter.limits)
        self._invocation_id = str(uuid.uuid4())
        self._closing = threading.Event()
        self._lock = threading.Lock()
        self._suppliers: dict[str, _Supplier] = {}
        self._orders: dict[str, _Order] = {}
        self._queue: queue.SimpleQueue[_Order | None] = queue.SimpleQueue()
        self._bought: list[Call] = []
        self._n_over_budget = 0
        self._synced_at = time.monotonic()
        self._n_workers = n_workers
        # What would spoil every further call, such as a missing key or a full disk.
        self.fault: BaseException | None = None
        for _ in range(n_workers):
            # The calls are made here, so that a reply is kept even when its task is given up.
            threading.Thread(target=self._work, daemon=True).start()

    def order(
        self,
        spec: str,
        request: Request,
        case_id: str | None,
        is_usable: Callable[[str], bool],
        is_waiting: Callable[[], bool],
    ) -> tuple[Future[Outcome], bool]:
        """The outcome to come, and whether it costs this caller nothing."""
        supplier = self._supplier(spec)
        key = supplier.model.cache_key(request)
        # The newest first, so that the run after --no-cache repeats that run.
        for call in self._ledger.attempts(key)[::-1] if self._uses_cache else []:
            if call.status == "ok" and is_usable(call.reply or ""):
                return _settled(Outcome(call)), True
        with self._lock:
            if self._closing.is_set() or not is_waiting():
                return _settled(Outcome(None, _NOT_WANTED)), False
            if order := self._orders.get(key):
                order.waiting.append(is_waiting)
                return order.outcome, True
            order = self._orders[key] = _Order(supplier, request, key, case_id, [is_waiting])
            # A caller that is cancelled must not cancel it for the others.
            order.outcome.set_running_or_notify_cancel()
            self._queue.put(order)
            return order.outcome, False

    def name_of(self, spec: str) -> str:
        return self._supplier(spec).model.name

    def spend(self) -> Spend:
        bought = list(self._bought)
        return Spend(n_calls=len(bought), n_over_budget=self._n_over_budget, **total_use(bought))

    def limits_left(self) -> dict[str, float]:
        return self._budget.left()

    def close(self) -> None:
        """Makes no new call, and waits for those in flight, as they are paid for."""
        with self._lock:
            self._closing.set()
            outcomes = [order.outcome for order in self._orders.values()]
        for _ in range(self._n_workers):
            self._queue.put(None)
        if left := wait(outcomes, 0.5).not_done:
            print(f"Waiting for calls in flight ({len(left)}). Ctrl-C drops them.", file=sys.stderr)
        while left:
            left = wait(left, POLL_SECONDS).not_done
        for supplier in self._suppliers.values():
            supplier.model.close()

    @contextmanager
    def _faults_noted(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.fault = self.fault or error
            self._closing.set()
            raise

    def _supplier(self, spec: str) -> _Supplier:
        with self._faults_noted(), self._lock:
            if spec not in self._suppliers:
                model = make_model(spec)
                self._meter.check_limits(model)
                self._ledger.recall(model)
                pacing = Pacing(self._settings["max_retry_wait"], self._closing)
                self._suppliers[spec] = _Supplier(model, pacing)
            return self._suppliers[spec]

    def _work(self) -> None:
        while order := self._queue.get():
            outcome = Outcome(None, "The call was not made: the run is ending.")
            with suppress(Exception), self._faults_noted():
                outcome = self._buy(order)
            if outcome.call is None or outcome.call.status != "ok":
                # So that a task that tries again really does.
                self._forget(order)
            order.outcome.set_result(outcome)

    def _forget(self, order: _Order) -> None:
        with self._lock:
            if self._orders.get(order.key) is order:
                del self._orders[order.key]

    def _buy(self, order: _Order) -> Outcome:
        supplier, pacing = order.supplier, order.supplier.pacing
        with supplier.turn:
            pacing.wait_for_probe()
        has_failed_before = bool(self._ledger.attempts(order.key))
        try:
            last = ask_with_retries(
                pacing,
                self._settings["retries"],
                partial(self._reserve, order),
                partial(supplier.model.send, order.request, self._meter.limits_usage),
                partial(self._keep, order),
            )
            if last is None:
                return Outcome(order.last_attempt, order.held_back)
            reply, call = last
            if reply.ends_all_calls:
                pacing.stop(call.error)
                return Outcome(call, call.error)
            pacing.note_outcome(call.error, has_failed_before)
            return Outcome(call)
        finally:
            self._budget.release(id(order))
            pacing.end_probe()

    def _reserve(self, order: _Order) -> bool:
        model = order.supplier.model
        charge = Charge(judgments=1)
        if self._meter.limits_usage:
            if (usage := model.worst_usage(order.request)) is None:
                raise SettingsError(_UNBOUNDED.format(model.name))
            charge = self._meter.charge(model, usage)
        if not self._is_due(order):
            return False
        if not self._budget.reserve(id(order), charge):
            order.held_back = _OVER_BUDGET
            with self._lock:
                self._n_over_budget += 1
            return False
        # Only now, so that a run that calls nobody needs no key and no right to write.
        if not order.supplier.is_prepared:
            model.prepare(self._settings["timeout"])
            self._ledger.open_journal()
            order.supplier.is_prepared = True
        # Asked again, since reserving can take as long as a call.
        return self._is_due(order)

    def _is_due(self, order: _Order) -> bool:
        pacing = order.supplier.pacing
        with self._lock:
            if not pacing.is_stopped and any(is_waiting() for is_waiting in order.waiting):
                return True
            order.held_back = pacing.stop_reason or _NOT_WANTED
            # At once, so that no new caller joins an order that is being dropped.
            del self._orders[order.key]
            return False

    def _keep(self, order: _Order, reply: Reply, latency_ms: float) -> Call:
        model, error = order.supplier.model, reply.error
        is_as_asked = reply.is_cut_off and model.has_own_limit(order.request)
        if reply.is_cut_off:
            error = None if is_as_asked else "The reply was cut off. Give the call a max_tokens=."
        order.last_attempt = call = new_call(
            model,
            reply,
            latency_ms,
            self._meter.prices,
            cache_key=order.key,
            invocation_id=self._invocation_id,
            purpose="eval",
            query_id=order.case_id,
            status="failed" if error else "ok",
            reason=CUT_OFF if is_as_asked else None,
            error=error,
        )
        self._bought.append(call)
        self._ledger.record(call)
        if time.monotonic() - self._synced_at >= _SYNC_SECONDS:
            self._synced_at = time.monotonic()
            self._ledger.sync_journal()
        used = self._meter.charge(model, reply.usage) if reply.usage else None
        self._budget.settle(id(order), used)
        return call


@contextmanager
def open_buyer(
    job: Job, n_workers: int, uses_cache: bool, stopping: threading.Event | None = None
) -> Iterator[Buyer]:
    """The database is opened before and after, and never in between."""
    settings = {name: job.settings[name] for name in _SETTINGS.split()}
    place = settings["ledger_schema"], settings["ledger"]
    with open_ledger(job.target.connect, *place, stopping) as ledger:
        ledger.sync(will_call=False)
        buyer = Buyer(settings, ledger, n_workers, uses_cache)
        try:
            yield buyer
        finally:
            try:
                buyer.close()
            finally:
                _store(ledger)
    if buyer.fault:
        raise buyer.fault


def _store(ledger: Ledger) -> None:
    try:
        ledger.flush()
    except WarehouseError as error:
        ledger.sync_journal()
        print(f"Note: the replies are in the journal, not yet the table: {error}", file=sys.stderr)


def _settled(outcome: Outcome) -> Future[Outcome]:
    future: Future[Outcome] = Future()
    future.set_result(outcome)
    return future
