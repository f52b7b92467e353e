"""What a worker does to run evals. Each round has a new one, which imports all code afresh."""

import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from rankmart.common.cache import cache_dir
from rankmart.common.user_code import is_installed, is_users_code
from rankmart.evals._collection import collect
from rankmart.evals._results import TrialResult
from rankmart.evals._runner import RunOptions, count_trials, run_evals, select
from rankmart.operations.eval_files import find_files
from rankmart.operations.job import Job
from rankmart.watch.messages import Key, Planned, Ran, Row, Touched, Watched, stamp_of

Emit = Callable[[object], None]


def prepare(emit: Emit) -> None:
    """Calling it imports this module, while nobody is waiting."""


def run(emit: Emit, watched: Watched) -> None:
    _report_files(emit, [Path.cwd(), *(file.parent for file in find_files(watched.paths))])
    job, options = Job(watched.arguments), RunOptions(**watched.run_options)
    evals = select(collect(watched.paths), job, options)
    directions = {s.name: s.higher_is_better for each in evals for s in each.scorers}
    emit(Planned(count_trials(evals), directions))
    finished = run_evals(evals, job, options, lambda trial: emit(_as_row(trial)))
    emit(
        Ran(
            pickle.dumps((finished.evals, finished.limits_left)),
            finished.spend.n_calls,
            finished.spend.cost_usd,
        )
    )


def _report_files(emit: Emit, folders: list[Path]) -> None:
    """Each file that the evals open: their code wherever it is, also when its import fails, and
    data in their own folders, such as prompts and cases."""
    cache = cache_dir()
    seen: set[tuple[str, bool]] = set()

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or not isinstance(arguments[0], str | bytes | os.PathLike):
            return
        name, is_written = os.fsdecode(arguments[0]), bool(arguments[2] & (os.O_WRONLY | os.O_RDWR))
        if (name, is_written) in seen:
            return
        seen.add((name, is_written))
        if name.endswith(".pyc") and not is_written:
            with suppress(ValueError):
                name = source_from_cache(name)
        file = Path(os.path.realpath(name))
        # The journal and the database change with every round.
        is_ours = name.endswith(".ledger.jsonl") or (cache and file.is_relative_to(cache))
        is_data = any(map(file.is_relative_to, folders)) and not is_installed(file)
        if not is_ours and (is_users_code(file) or is_data) and not file.is_dir():
            emit(Touched(file, stamp_of(file), is_written))

    sys.addaudithook(note)


def _as_row(trial: TrialResult) -> Row:
    facts = {"input": trial.input, "expected": trial.expected, "output": trial.output}
    facts |= {score.scorer: score.reason for score in trial.scores}
    facts |= {name: str(value) for name, value in trial.columns.items()}
    tokens = (trial.input_tokens, trial.output_tokens)
    return Row(
        key=Key(trial.eval_name, trial.query_id, trial.repeat_number),
        text=trial.input,
        values={score.scorer: score.value for score in trial.scores},
        error="; ".join(f"{what}: {error}" for what, error in trial.errors.items()) or None,
        latency_ms=trial.latency_ms,
        tokens=None if None in tokens else sum(filter(None, tokens)),
        cost_usd=trial.cost_usd,
        facts={name: text for name, text in facts.items() if text is not None},
        spans=[vars(span) for span in trial.spans],
        is_ranking=trial.ranking is not None,
    )
