"""The commands that load and score."""

from pathlib import Path
from typing import Any

import click

import rankmart
from rankmart.cli.exit_codes import INCOMPLETE
from rankmart.cli.gate import gate_exit_code, print_gate
from rankmart.cli.options import AUDIT, INPUTS, LOCATION, setting_options, with_options
from rankmart.cli.report import DEFAULT_FOLDER, output_option


@click.command()
@with_options(setting_options(), output_option(DEFAULT_FOLDER), LOCATION)
def demo(output: Path, **arguments: Any) -> None:
    """Compare three systems on the bundled demo collection, and write the report."""
    _report(rankmart.demo(**arguments), output, arguments)


@click.command()
@with_options(INPUTS, setting_options(), output_option(), LOCATION)
def evaluate(output: Path | None = None, **arguments: Any) -> None:
    """Load files, score them and print the comparison.

    It scores exactly the files named. Earlier loads stay stored, and do not count.
    """
    _report(rankmart.evaluate(**arguments), output, arguments)


@click.command()
@with_options(INPUTS, setting_options("grade_map", "memory_limit"), LOCATION)
def load(**arguments: Any) -> None:
    """Add files to the current inputs, without scoring."""
    for loaded in rankmart.load(**arguments):
        state = "loaded" if loaded.is_new else "already stored"
        click.echo(f"{loaded.kind} {loaded.name}: {loaded.n_rows:,} rows, {state}")
        for note in loaded.notes:
            click.echo(f"Note: {note}", err=True)


@click.command()
@with_options(AUDIT, setting_options(), output_option(), LOCATION)
def build(output: Path | None = None, **arguments: Any) -> None:
    """Score the current inputs and print the comparison. An audit is added to them first."""
    _report(rankmart.build(**arguments), output, arguments)


def _report(
    evaluation: "rankmart.Evaluation", output: Path | None, arguments: dict[str, Any]
) -> None:
    raise click.exceptions.Exit(print_results(evaluation, output, arguments))


def print_results(
    evaluation: "rankmart.Evaluation", output: Path | None, arguments: dict[str, Any]
) -> int:
    """Returns the exit code."""
    from rankmart.cli.comparison import print_evaluation
    from rankmart.warehouse.location import split_location

    print_evaluation(evaluation)
    verdicts = evaluation.gate.to_dicts()
    if verdicts:
        click.echo()
        print_gate(verdicts)
    if output:
        location, _ = split_location(arguments)
        click.echo(f"\nReport: {rankmart.write_report(output, **location)[0]}")
    code = gate_exit_code(verdicts)
    if not code and not evaluation.is_complete:
        alone = " `rankmart gate` exits by the verdict alone." if verdicts else ""
        click.echo(
            f"Exit code {INCOMPLETE}: some answers are missing, as said above.{alone}", err=True
        )
        return INCOMPLETE
    return code
