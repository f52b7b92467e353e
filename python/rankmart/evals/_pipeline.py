"""From declared evals to result tables."""

from collections.abc import Sequence

from rankmart.common.progress import progress_bar
from rankmart.evals._definition import Eval
from rankmart.evals._results import TrialResult
from rankmart.evals._runner import Run, RunOptions, count_trials, run_evals, select
from rankmart.operations import scoring
from rankmart.operations.job import Job


def run_with_progress(evals: Sequence[Eval], job: Job, options: RunOptions) -> Run:
    # The evals may be refused or killed long before they are scored.
    job.note_attempt()
    chosen = select(evals, job, options)
    n_failed = 0
    with progress_bar("Running", count_trials(chosen)) as progress:

        def show(trial: TrialResult) -> None:
            nonlocal n_failed
            n_failed += bool(trial.errors)
            progress.advance(1, f"{n_failed:,} with errors")

        return run_evals(chosen, job, options, show)


def score(job: Job, run: Run, read: scoring.Reader[scoring.T]) -> scoring.T:
    with job.target.exclusive():
        return scoring.score(job, job.use_evals(run.evals, run.limits_left), read)
