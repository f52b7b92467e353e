"""The commands that load and score."""

from typing import Any

import click

import rankmart
from rankmart.cli.exit_codes import INCOMPLETE
from rankmart.cli.gate import gate_exit_code, print_gate
from rankmart.cli.options import AUDIT, INPUTS, LOCATION, setting_options, with_options


@click.command()
@with_options(setting_options(), LOCATION)
def demo(**arguments: Any) -> None:
    """Compare three systems on the bundled demo collection."""
    _report(rankmart.demo(**arguments))


@click.command()
@with_options(INPUTS, setting_options(), LOCATION)
def evaluate(**arguments: Any) -> None:
    """Load files, score them and print the comparison.

    It scores exactly the files named. Earlier loads stay stored, and do not count.
    """
    _report(rankmart.evaluate(**arguments))


@click.command()
@with_options(INPUTS, setting_options("grade_map"), LOCATION)
def load(**arguments: Any) -> None:
    """Add files to the current inputs, without scoring."""
    for loaded in rankmart.load(**arguments):
        state = "loaded" if loaded.is_new else "already stored"
        click.echo(f"{loaded.kind} {loaded.name}: {loaded.n_rows:,} rows, {state}")
        for note in loaded.notes:
            click.echo(f"Note: {note}", err=True)


@click.command()
@with_options(AUDIT, setting_options(), LOCATION)
def build(**arguments: Any) -> None:
    """Score the current inputs and print the comparison. An audit is added to them first."""
    _report(rankmart.build(**arguments))


def _report(evaluation: "rankmart.Evaluation") -> None:
    from rankmart.cli.comparison import print_evaluation

    print_evaluation(evaluation)
    verdicts = evaluation.gate.to_dicts()
    if verdicts:
        click.echo()
        print_gate(verdicts)
    code = gate_exit_code(verdicts) or (0 if evaluation.is_complete else INCOMPLETE)
    raise click.exceptions.Exit(code)
