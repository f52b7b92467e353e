"""Declares an eval, and outside `rankmart run` also runs it."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rankmart._arguments import EvaluateArguments, Input
from rankmart.errors import SettingsError
from rankmart.evals._cases import Case, Cases
from rankmart.evals._collection import COLLECTING, is_imported_by_another
from rankmart.evals._definition import define

if TYPE_CHECKING:
    from rankmart.operations.evaluation import Evaluation

_Function = Callable[..., Any]


class _Arguments(EvaluateArguments, total=False):
    cache: bool
    human_scores: Input | Sequence[Input]


def evaluate(
    *,
    name: str,
    cases: Iterable[Case | Mapping[str, Any]] | Cases,
    task: Callable[[Any], Any],
    scorers: Sequence[_Function] | Mapping[str, _Function] = (),
    columns: Mapping[str, _Function] | None = None,
    ranking: bool | None = None,
    repeats: int = 1,
    concurrency: int | None = None,
    timeout: float | None = None,
    settings: _Arguments | None = None,
) -> "Evaluation | None":
    """Under `rankmart run` it declares the eval and returns None. Elsewhere it runs it at once.

    `settings` is for the second case, and holds what `rankmart run` takes as flags.
    """
    collecting = COLLECTING.get()
    if collecting and is_imported_by_another(collecting[0]):
        return None
    if collecting and settings:
        raise SettingsError(
            f"The eval {name} has settings=, but `rankmart run` uses one set of settings for all"
            " evals. Give them as flags or in rankmart.yml."
        )
    caller = Path(inspect.stack(0)[1].filename)
    definition = define(
        name=name,
        file=collecting[0] if collecting else caller.resolve() if caller.is_file() else None,
        cases=cases,
        task=task,
        scorers=scorers,
        columns=columns or {},
        ranking=ranking,
        repeats=repeats,
        concurrency=concurrency,
        timeout=timeout,
    )
    if collecting:
        collecting[1].append(definition)
        return None

    from rankmart.evals._pipeline import run_with_progress, score
    from rankmart.evals._runner import RunOptions
    from rankmart.operations.evaluation import reader_for
    from rankmart.operations.job import Job

    arguments: dict[str, Any] = dict(settings or {})
    sheets = arguments.pop("human_scores", [])
    options = RunOptions(
        uses_cache=arguments.pop("cache", True),
        human_scores=sheets if isinstance(sheets, list | tuple) else [sheets],
    )
    job = Job(arguments)
    run = run_with_progress([definition], job, options)
    evaluation = score(job, run, reader_for(arguments))
    return replace(evaluation, is_complete=evaluation.is_complete and run.is_complete)
