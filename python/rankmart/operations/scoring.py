"""The commands that score. Each returns what its caller reads of the results."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date, timedelta
from typing import Any, TypeVar

from rankmart.errors import SettingsError
from rankmart.operations.job import Job, job_to_evaluate
from rankmart.operations.kept_grades import HUMAN_KINDS
from rankmart.operations.loading import Loaded
from rankmart.warehouse.results import Results

# The first date in the demo's search log.
_DEMO_START = date(2026, 1, 1)
T = TypeVar("T")
# This is called before the target is released, so that no other command can run in between.
Reader = Callable[[Results, Sequence[Loaded]], T]


def evaluate(arguments: Mapping[str, Any], read: Reader[T]) -> T:
    job = job_to_evaluate(arguments)
    with job.attempt():
        return score(job, job.use_only_inputs(), read)


def build(arguments: Mapping[str, Any], read: Reader[T]) -> T:
    job = _job_without_inputs(arguments, but=HUMAN_KINDS)
    job.target.refuse_if_missing()
    if job.has_inputs and job.has_only_the_demo():
        return demo(arguments, read)
    with job.attempt():
        job.keep_settings()
        return score(job, job.add_inputs(), read)


def demo(arguments: Mapping[str, Any], read: Reader[T]) -> T:
    given = dict(arguments)
    with_clicks = given.pop("with_clicks", None)
    *earlier, last = _demo_days(given.pop("days", None))

    def run(day: Mapping[str, Any], reader: Reader[Any]) -> Any:
        job = _job_without_inputs({**day, **given}, but=HUMAN_KINDS)
        job.use_demo()
        job.request["demo_has_clicks"] = bool(with_clicks)
        with job.target.exclusive():
            return score(job, job.add_grades_to_demo() if job.has_inputs else [], reader)

    for day in earlier:
        run(day, lambda results, loaded: None)
    result: T = run(last, read)
    return result


def _demo_days(n_days: int | None) -> list[dict[str, Any]]:
    """Each date scores another sample of the same queries, under a rule."""
    usual = {"sample": "95%", "max_drop": 0.01, "warn_only": True}
    dates = (_DEMO_START + timedelta(number) for number in range(n_days or 0))
    return [usual | {"as_of": day, "seed": day.toordinal()} for day in dates] or [{}]


def score(job: Job, loaded: Sequence[Loaded], read: Reader[T]) -> T:
    job.build()
    with job.target.connect(read_only=True) as connection:
        return read(Results(connection), loaded)


def _job_without_inputs(arguments: Mapping[str, Any], but: Sequence[str] = ()) -> Job:
    job = job_to_evaluate(arguments)
    if any(given is not None for kind, given in job.inputs.items() if kind not in but):
        raise SettingsError("This function takes no inputs. Pass them to evaluate() or load().")
    return job
