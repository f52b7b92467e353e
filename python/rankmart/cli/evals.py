"""The commands that run Python evals and look into their results."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

import click

from rankmart.cli.exit_codes import FAILED
from rankmart.cli.help import ScoringCommand
from rankmart.cli.options import INPUTS, LOCATION, setting_options, with_options
from rankmart.cli.report import output_option
from rankmart.cli.score import print_results, summary_and_notes
from rankmart.cli.terminal import say

RUN_OPTIONS = [
    click.option(
        "-k",
        "patterns",
        multiple=True,
        metavar="TEXT",
        help="Run only the cases whose EVAL/CASE_ID contains this text. Repeatable.",
    ),
    click.option("--repeats", type=click.IntRange(1), metavar="N", help="Run each case N times."),
    click.option(
        "--case-timeout",
        type=click.FloatRange(0, 1e9, min_open=True),
        metavar="X",
        help="The seconds that a task or scorer may take. Default: timeout x (retries + 1).",
    ),
    click.option(
        "--cache/--no-cache",
        "uses_cache",
        default=None,
        help="With --no-cache, models are asked again. Their replies are still recorded.",
    ),
    click.option(
        "--human-scores",
        multiple=True,
        metavar="FILE",
        help="A filled-in sheet from `show --sheet`, to check LLM scorers against. Repeatable.",
    ),
]
_FAIL_ON_ERROR = click.option(
    "--fail-on-error", is_flag=True, help="Exit with 1 when a task, scorer or column fails."
)


def take_run_options(arguments: dict[str, Any]) -> dict[str, Any]:
    names = ("patterns", "repeats", "case_timeout", "uses_cache", "human_scores")
    return {name: arguments.pop(name) for name in names if name in arguments}


@click.command(cls=ScoringCommand)
@click.argument("paths", nargs=-1, metavar="[FILE_OR_DIR]...")
@with_options(RUN_OPTIONS, [_FAIL_ON_ERROR], INPUTS, setting_options(), output_option(), LOCATION)
def run(
    fail_on_error: bool, paths: Sequence[str] = (".",), output: Path | None = None, **arguments: Any
) -> None:
    """Run the Python evals in these files, or in every *_eval.py below these folders.

    Each eval is a system, each case a query and each scorer a metric.
    """
    from rankmart.cli.eval_summary import print_errors, print_evals, print_spend
    from rankmart.evals._collection import collect
    from rankmart.evals._pipeline import run_with_progress, score
    from rankmart.evals._runner import RunOptions
    from rankmart.operations.job import job_to_evaluate

    options = RunOptions(**take_run_options(arguments))
    job = job_to_evaluate(arguments)
    # This covers the build too, since a task that timed out may still be running.
    with _stdout_to_stderr():
        finished = run_with_progress(collect(paths), job, options)
        print_errors(finished.trials)
        print_spend(finished)
        summary, notes = score(job, finished, summary_and_notes)
    summary["is_complete"] &= finished.is_complete
    print_evals(summary)
    code = print_results(summary, notes, output, arguments)
    has_errors = any(trial.errors for trial in finished.trials)
    raise click.exceptions.Exit(FAILED if fail_on_error and has_errors else code)


@click.command()
@click.argument("name", required=False, metavar="[EVAL]")
@click.argument("case", required=False)
@click.option("--failed", is_flag=True, help="List only the cases with an error.")
@click.option("--full", is_flag=True, help="Do not shorten long texts.")
@click.option(
    "--sheet",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Write the outputs that LLM scorers graded to a CSV file, for people to score.",
)
@with_options(LOCATION)
def show(
    failed: bool,
    full: bool,
    name: str | None = None,
    case: str | None = None,
    sheet: Path | None = None,
    **location: Any,
) -> None:
    """List the cases of the last `run`, or print one case's scores and trace."""
    from rankmart.cli.eval_cases import print_cases, print_trace
    from rankmart.evals._human_scores import write_sheet
    from rankmart.evals._stored import graded_outputs, read_trials
    from rankmart.warehouse.location import find_target

    with find_target(**location).connect(read_only=True) as connection:
        trials = read_trials(connection, name, case)
    if failed:
        trials = [trial for trial in trials if trial.has_error]
    if sheet:
        n_rows = write_sheet(graded_outputs(trials), sheet)
        say(f"Wrote {n_rows:,} outputs to {sheet}. Fill in human_score for some of them,")
        say(f"then give it to `rankmart run` as --human-scores {sheet}.")
    elif not trials:
        say("No case has an error.", err=True)
    elif case is None:
        print_cases(trials, full)
    else:
        for trial in trials:
            print_trace(trial, full)


@contextmanager
def _stdout_to_stderr() -> Iterator[None]:
    """Redirects standard output, including what a C library or a child process prints."""
    results = sys.stdout
    results.flush()
    kept = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        results.flush()
        os.dup2(kept, 1)
        os.close(kept)
