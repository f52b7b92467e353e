"""Evaluates several suites or dates in turn, each as a build of its own."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, timedelta
from typing import Any, Generic, NamedTuple

from rankmart.common.dates import NoRowsForDateError
from rankmart.errors import InputError, SettingsError
from rankmart.operations.job import Job, job_to_evaluate
from rankmart.operations.loading import Loaded
from rankmart.operations.scoring import Reader, T, score
from rankmart.warehouse.results import Results

# Each budget, with what counts against it in rankmart__judge_calls.
_SPENDING = {
    "max_cost": "sum(cost_usd)",
    "max_tokens": "sum(coalesce(input_tokens, 0) + coalesce(output_tokens, 0))",
    "max_judgments": "count(*)",
}
_LONGEST_UNDATED_RANGE = 366


class Outcome(NamedTuple, Generic[T]):
    suite: str
    as_of: str | None
    # What was read of the results, or why the inputs or settings were refused.
    result: T | InputError | SettingsError


def evaluate_each(
    arguments: Mapping[str, Any], all_suites: bool, dates: tuple[date, date] | None, read: Reader[T]
) -> Iterator[Outcome[T]]:
    """Evaluates each suite and date, and goes on after a refusal.

    `dates` are the first and the last date, or None to leave the date to the settings. If an input
    lacks a date, the series goes on at that input's next date.
    """
    first = job_to_evaluate(arguments)
    if all_suites and (first.has_inputs or "suite" in arguments):
        raise SettingsError(
            "--all-suites builds each suite on its own inputs, so it takes no --suite and no"
            " files. Load the files with --suite first."
        )
    if not first.has_inputs:
        first.target.refuse_if_missing()
    spent: dict[str, Counter[str]] = defaultdict(Counter)

    def read_and_count(results: Results, loaded: Sequence[Loaded]) -> T:
        spent[results.settings["suite"]].update(_spending(results))
        return read(results, loaded)

    def job_for(suite: str, day: date | None) -> Job:
        job = Job({**arguments, "suite": suite} | ({"as_of": day} if day else {}))
        job.request["all_suites"] = all_suites
        return job

    def evaluate(suite: str, day: date | None) -> T | InputError | SettingsError:
        try:
            job = job_for(suite, day)
            with job.attempt():
                if not job.has_inputs:
                    job.keep_settings()
                _lower_budgets(job, spent)
                loaded = job.use_only_inputs() if job.has_inputs else []
                return score(job, loaded, read_and_count)
        except (InputError, SettingsError) as error:
            return error

    for suite in first.suite_names() if all_suites else [first.settings["suite"]]:
        if dates is None:
            yield Outcome(suite, None, evaluate(suite, None))
            continue
        day, last = dates
        if (last - day).days > _LONGEST_UNDATED_RANGE:
            _refuse_undated_inputs(job_for(suite, date(1000, 1, 1)))
        while day <= last:
            result = evaluate(suite, day)
            yield Outcome(suite, day.isoformat(), result)
            if not isinstance(result, NoRowsForDateError):
                day += timedelta(1)
            elif result.next_date:
                day = date.fromisoformat(result.next_date)
            else:
                break


def _refuse_undated_inputs(job: Job) -> None:
    """Refuses inputs that have no dates, by asking for a date that no input has."""
    selectors = ("+int_rankmart__population", "+stg_rankmart__relation_results")
    with suppress(NoRowsForDateError), job.draft(*selectors):
        raise SettingsError(
            "The range is over a year long, and no input has a data_date, so every date would"
            " repeat one evaluation. Check the years, or add that column."
        )


def _lower_budgets(job: Job, spent: Mapping[str, Counter[str]]) -> None:
    """A budget from a flag covers the whole command, and any other covers its suite's dates."""
    flags = job.request["flags"]
    for name in _SPENDING:
        sharing = spent.values() if name in flags else [spent.get(job.settings["suite"], Counter())]
        if job.settings[name] is not None and (used := sum(each[name] for each in sharing)):
            flags[name] = max(job.settings[name] - used, 0)


def _spending(results: Results) -> dict[str, Any]:
    connection = results.connection
    ((cost, tokens, calls),) = connection.rows(
        f"select {', '.join(_SPENDING.values())} from {results.ref('rankmart__judge_calls')}"
        f" where invocation_id = {connection.literal(results.settings['invocation_id'])}"
    ).values
    return dict(zip(_SPENDING, (float(cost or 0), int(tokens or 0), int(calls)), strict=True))
