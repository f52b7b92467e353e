"""Prints what `run` adds to an evaluation: each eval's usage, its scorers, errors and spend."""

from collections.abc import Mapping, Sequence
from typing import Any

from rankmart.cli.tables import print_table
from rankmart.cli.terminal import say
from rankmart.common.formatting import count, dollars, milliseconds, number, printable
from rankmart.evals._results import TrialResult
from rankmart.evals._runner import Run
from rankmart.inputs.table import counted
from rankmart.report.summary import Summary

_ERRORS_SHOWN = 8
_LONGEST_ERROR = 400
_COUNTS = {
    "cases": "n_cases",
    "repeats": "n_repeats",
    "failed": "n_failed_trials",
    "calls": "n_calls",
    "cached": "n_cached_calls",
    "tokens in": "input_tokens",
    "out": "output_tokens",
}


def print_evals(summary: Summary) -> None:
    rows = [
        [
            row["system_name"],
            *(count(row[column]) for column in _COUNTS.values()),
            dollars(row["cost_usd"]),
            milliseconds(row["mean_latency_ms"]),
        ]
        for row in summary["evals"]
    ]
    print_table(["eval", *_COUNTS, "cost of answers", "latency"], rows)
    say()
    remarks = [
        f"{row['scorer']} of {row['system_name']} {' and '.join(said)}."
        for row in summary["scorers"]
        if (said := _remarks(row))
    ]
    if remarks:
        say("\n".join(map(printable, remarks)) + "\n")


def print_errors(trials: Sequence[TrialResult]) -> None:
    """Prints each distinct error once, since one bug can fail every case."""
    alike: dict[tuple[str, str, str], list[str]] = {}
    for trial in trials:
        for what, error in trial.errors.items():
            alike.setdefault((trial.eval_name, what, error), []).append(trial.query_id)
    lines = []
    for (name, what, error), cases in alike.items():
        others = len(set(cases)) - 1
        where = cases[0] + (f" and {counted(others, 'other case')}" if others else "")
        lines.append(f"Warning: in {name}, {what} failed on {where}: {error[:_LONGEST_ERROR]}")
    if len(lines) > _ERRORS_SHOWN:
        lines[_ERRORS_SHOWN:] = ["`rankmart show --failed` lists the other errors."]
    for line in lines:
        say(printable(line), err=True, fg="yellow")


def print_spend(run: Run) -> None:
    spend = run.spend
    if spend.n_calls:
        say(
            f"Spent in this run: {counted(spend.n_calls, 'model call')},"
            f" {count(spend.input_tokens)} tokens in, {count(spend.output_tokens)} out,"
            f" cost {'unknown' if spend.cost_usd is None else dollars(spend.cost_usd)}.",
            err=True,
        )
    elif any(trial.n_calls for trial in run.trials):
        say("No model was called: the ledger held every reply that was used.", err=True)
    if spend.n_over_budget:
        held_back = counted(spend.n_over_budget, "call")
        say(
            f"The budget did not cover {held_back}. Run again to make only the missing calls.",
            err=True,
        )
    for note in (note for each in run.evals for note in each.dataset.notes):
        say(printable(f"Note: {note}"), err=True)


def _remarks(row: Mapping[str, Any]) -> list[str]:
    said = []
    if row["n_scored"] < row["n_cases"]:
        said.append(f"covers {row['n_scored']:,} of {row['n_cases']:,} cases")
    if not row["is_validated"]:
        said.append("is unvalidated")
    elif row["n_human"]:
        said.append(
            f"is {number(row['human_mean_error'], digits=3)} from the human score on average"
            f" ({counted(row['n_human'], 'case')},"
            f" correlation {number(row['human_correlation'], digits=2)})"
        )
    return said
