"""The commands that load and score."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import rankmart
from rankmart.cli.exit_codes import BAD_INPUT, INCOMPLETE, gravest
from rankmart.cli.gate import gate_exit_code, print_gate
from rankmart.cli.help import ScoringCommand
from rankmart.cli.options import (
    ALL_SUITES,
    AUDIT,
    DEFERRAL,
    INPUTS,
    LOAD_SETTINGS,
    LOCATION,
    QRELS,
    fresh,
    setting_options,
    with_options,
)
from rankmart.cli.report import DEFAULT_FOLDER, output_option
from rankmart.cli.terminal import say
from rankmart.errors import RankmartError

if TYPE_CHECKING:
    from rankmart.operations.loading import Loaded
    from rankmart.report.summary import Summary
    from rankmart.warehouse.results import Results


@click.command(cls=ScoringCommand)
@click.option("--with-clicks", is_flag=True, default=None, help="Add a simulated search log.")
@click.option(
    "--days", type=click.IntRange(1, 366), metavar="N", help="Fill N dates, as for a dashboard."
)
@with_options(AUDIT, QRELS, setting_options(), output_option(DEFAULT_FOLDER), LOCATION)
def demo(output: Path, **arguments: Any) -> None:
    """Compare three systems on the bundled demo collection, and write the report.

    With --audit or --qrels, it adds those grades to the last demo and keeps that demo's settings.
    """
    from rankmart.operations import scoring

    _print_and_exit(*scoring.demo(arguments, summary_and_notes), output, arguments)


@click.command(cls=ScoringCommand)
@with_options(
    INPUTS, fresh("Score exactly the files named."), setting_options(), output_option(), LOCATION
)
def evaluate(output: Path | None = None, **arguments: Any) -> None:
    """Load files, score them and print the comparison.

    It scores the files named, and any human grades that `build` or `load` has added to the same
    gold labels. Other earlier loads stay stored, and do not count.
    """
    from rankmart.operations import scoring

    _print_and_exit(*scoring.evaluate(arguments, summary_and_notes), output, arguments)


@click.command()
@with_options(
    INPUTS,
    fresh("Let these human grades replace the current ones."),
    setting_options(*LOAD_SETTINGS, "memory_limit"),
    LOCATION,
)
def load(**arguments: Any) -> None:
    """Add files to the current inputs, without scoring."""
    for loaded in rankmart.load(**arguments):
        state = "loaded" if loaded.is_new else "already stored"
        say(f"{loaded.kind} {loaded.name}: {loaded.n_rows:,} rows, {state}")
        for note in loaded.notes:
            say(f"Note: {note}", err=True)


@click.command(cls=ScoringCommand)
@with_options(
    QRELS,
    AUDIT,
    fresh(
        "Forget the last evaluation's settings, and let any grades that you name replace the"
        " current ones."
    ),
    setting_options(),
    ALL_SUITES,
    output_option(),
    LOCATION,
    DEFERRAL,
)
def build(output: Path | None = None, all_suites: bool = False, **arguments: Any) -> None:
    """Score the current inputs and print the comparison. Any labels named are added first.

    On files, it keeps the settings of the suite's last evaluation unless they are given again.
    """
    from rankmart.operations import scoring
    from rankmart.operations.series import evaluate_each

    if not all_suites:
        _print_and_exit(*scoring.build(arguments, summary_and_notes), output, arguments)
    codes = []
    for suite, _, result in evaluate_each(arguments, True, None, summary_and_notes):
        if isinstance(result, RankmartError):
            say(f"Error in the suite {suite}: {result}", err=True)
            codes.append(BAD_INPUT)
        else:
            codes.append(print_results(*result, output and output / suite, arguments))
        say()
    raise click.exceptions.Exit(gravest(codes))


def _print_and_exit(
    summary: "Summary", notes: Sequence[str], output: Path | None, arguments: dict[str, Any]
) -> None:
    raise click.exceptions.Exit(print_results(summary, notes, output, arguments))


def summary_and_notes(
    results: "Results", loaded: Sequence["Loaded"]
) -> tuple["Summary", list[str]]:
    from rankmart.report.summary import read_summary

    return read_summary(results), [note for each in loaded for note in each.notes]


def print_results(
    summary: "Summary", notes: Sequence[str], output: Path | None, arguments: dict[str, Any]
) -> int:
    """Prints an evaluation and its gate, and returns the exit code."""
    from rankmart.cli.comparison import print_evaluation
    from rankmart.warehouse.location import split_location

    print_evaluation(summary, notes)
    verdicts = summary["gate"]["rules"] if summary["gate"] else []
    if verdicts:
        say()
        print_gate(verdicts, summary["settings"])
    if output:
        location, _ = split_location(arguments)
        say(f"\nReport: {rankmart.write_report(output, **location)[0]}")
    code = gate_exit_code(verdicts, summary["settings"])
    if not code and not summary["is_complete"]:
        alone = (
            " To get an exit code for the verdict alone, run `rankmart gate`." if verdicts else ""
        )
        say(
            f"Exit code {INCOMPLETE}: some answers are missing. The warnings above say why.{alone}",
            err=True,
        )
        return INCOMPLETE
    return code
