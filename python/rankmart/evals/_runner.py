"""Runs evals into datasets. It stores nothing but paid replies, and builds nothing."""

import queue
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from rankmart.common.user_code import shown_path
from rankmart.errors import InputError, SettingsError
from rankmart.evals._activity import POLL_SECONDS, active
from rankmart.evals._cases import cases_of_queries
from rankmart.evals._collection import beside
from rankmart.evals._datasets import as_dataset
from rankmart.evals._definition import Eval
from rankmart.evals._human_scores import read_human_scores
from rankmart.evals._model_client import ModelClient, open_model_client
from rankmart.evals._results import Spend, TrialResult
from rankmart.evals._threads import Executor, in_daemon, places_following_threads
from rankmart.evals._trial import Trial
from rankmart.operations.job import Job
from rankmart.operations.loading import EvalRun

OnTrial = Callable[[TrialResult], None]


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """Options for a run. Each that is given overrides what the evals declare."""

    # Parts of EVAL/CASE, of which a case must match one.
    patterns: Sequence[str] = ()
    repeats: int | None = None
    case_timeout: float | None = None
    uses_cache: bool = True
    human_scores: Sequence[Any] = ()


@dataclass(frozen=True)
class Run:
    """Ready for `Job.use_evals`. Trials are in the order of their evals, cases and repeats."""

    evals: list[EvalRun]
    trials: list[TrialResult]
    spend: Spend
    limits_left: dict[str, float]

    @property
    def is_complete(self) -> bool:
        """Returns False if a trial failed for lack of a reply, or an eval measured nothing."""
        measured = {
            trial.eval_name
            for trial in self.trials
            if trial.ranking is not None or any(s.value is not None for s in trial.scores)
        }
        lacks_replies = any(trial.n_unanswered_calls and trial.errors for trial in self.trials)
        return len(measured) == len(self.evals) and not lacks_replies


def select(evals: Sequence[Eval], job: Job, options: RunOptions) -> list[Eval]:
    """The evals as they will run, each with its cases."""
    _check_directions(evals)
    queries = None
    chosen = []
    for definition in evals:
        cases = definition.cases
        if cases is None:
            cases = queries = queries or cases_of_queries(job.query_set())
        cases = {
            case_id: case
            for case_id, case in cases.items()
            if any(
                p.lower() in f"{definition.name}/{case_id}".lower()
                for p in options.patterns or [""]
            )
        }
        # Time for one call to use up its retries.
        usual_timeout = job.settings["timeout"] * (job.settings["retries"] + 1)
        flag = job.request["flags"].get("concurrency")
        settled = replace(
            definition,
            cases=cases,
            repeats=options.repeats or definition.repeats,
            concurrency=flag or definition.concurrency or job.settings["concurrency"],
            timeout=options.case_timeout or definition.timeout or usual_timeout,
        )
        chosen += [settled] if cases else []
    if not chosen:
        raise SettingsError(
            f"-k {' -k '.join(options.patterns)} matches no case. The text is looked for in"
            " EVAL/CASE_ID, and the evals are:"
            f" {', '.join(definition.name for definition in evals)}."
        )
    return chosen


def count_trials(evals: Sequence[Eval]) -> int:
    return sum(len(definition.cases or ()) * definition.repeats for definition in evals)


def run_evals(
    evals: Sequence[Eval], job: Job, options: RunOptions, on_trial: OnTrial = lambda trial: None
) -> Run:
    """Runs what `select` returned. `on_trial` is called on this thread as each trial ends.

    SIGINT or SIGTERM raises KeyboardInterrupt, once the replies in flight are in the ledger.
    """
    human_scores = read_human_scores(options.human_scores)
    n_workers = max(job.settings["concurrency"], *(each.concurrency or 1 for each in evals))
    runs, trials = [], []
    with (
        active(),
        _stopped_by_signals() as stopping,
        open_model_client(job, n_workers, options.uses_cache, stopping) as model_client,
        places_following_threads(),
        closing(Executor(stopping)) as executor,
    ):
        for definition in evals:
            with beside(definition.file):
                results = _run_trials(definition, model_client, executor, stopping, on_trial)
            source_file = shown_path(definition.file) if definition.file else "<python>"
            dataset = as_dataset(definition, results, human_scores)
            runs.append(EvalRun(definition.name, source_file, dataset))
            trials += results
    return Run(runs, trials, model_client.spend(), model_client.limits_left())


def _run_trials(
    definition: Eval,
    model_client: ModelClient,
    executor: Executor,
    stopping: threading.Event,
    on_trial: OnTrial,
) -> list[TrialResult]:
    assert definition.cases and definition.concurrency and definition.timeout
    make = partial(
        Trial, definition, model_client=model_client, executor=executor, seconds=definition.timeout
    )
    # Repeat by repeat, so that a short budget reaches as many cases as it can.
    waiting = deque(
        (case, repeat_number)
        for repeat_number in range(1, definition.repeats + 1)
        for case in definition.cases.values()
    )
    n_trials = len(waiting)
    ended: queue.SimpleQueue[TrialResult | BaseException] = queue.SimpleQueue()

    def work() -> None:
        while not (stopping.is_set() or model_client.fault):
            try:
                case, repeat_number = waiting.popleft()
            except IndexError:
                return
            try:
                ended.put(make(case, repeat_number).run())
            except BaseException as error:
                ended.put(error)

    def start() -> None:
        """Starts trials.

        A ranking's first case runs alone, so that a wrong shape is paid for only once.
        """
        try:
            if definition.is_ranking:
                first = make(*waiting.popleft())
                result = first.run()
                if first.wrong_shape:
                    raise InputError(
                        f"The eval {definition.name} stopped at its first case. {first.wrong_shape}"
                    )
                ended.put(result)
            for _ in range(min(definition.concurrency or 1, len(waiting))):
                in_daemon(work)
        except BaseException as error:
            ended.put(error)

    results: list[TrialResult] = []
    try:
        in_daemon(start)
        while len(results) < n_trials:
            result = None
            with suppress(queue.Empty):
                result = ended.get(timeout=POLL_SECONDS)
            # This is checked first, since a trial that was cut short is not a result.
            if stopping.is_set():
                raise KeyboardInterrupt
            if fault := model_client.fault or (
                result if isinstance(result, BaseException) else None
            ):
                raise fault
            if isinstance(result, TrialResult):
                results.append(result)
                on_trial(result)
    except BaseException:
        stopping.set()
        raise
    places = {case_id: place for place, case_id in enumerate(definition.cases)}
    return sorted(results, key=lambda trial: (places[trial.query_id], trial.repeat_number))


@contextmanager
def _stopped_by_signals() -> Iterator[threading.Event]:
    """Yields an event that the first signal sets, so that it cannot interrupt the saving of a
    reply.
    """
    stopping = threading.Event()
    received: list[int] = []

    def handle(number: int, frame: object) -> None:
        received.append(number)
        if len(received) > 1:
            raise KeyboardInterrupt
        stopping.set()

    earlier: Mapping[int, Any] = {}
    if threading.current_thread() is threading.main_thread():
        earlier = {n: signal.signal(n, handle) for n in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield stopping
    finally:
        for number, handler in earlier.items():
            signal.signal(number, signal.SIG_DFL if handler is None else handler)
        if received:
            raise KeyboardInterrupt


def _check_directions(evals: Sequence[Eval]) -> None:
    directions: dict[str, bool] = {}
    for scorer in (scorer for definition in evals for scorer in definition.scorers):
        if directions.setdefault(scorer.name, scorer.higher_is_better) != scorer.higher_is_better:
            raise InputError(
                f"The evals disagree on whether a higher {scorer.name} is better, and scorers of"
                " one name are compared. Rename one of them."
            )
