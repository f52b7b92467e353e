"""The commands that ask people for grades."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rankmart.cli.options import LOCATION, Command, with_options
from rankmart.cli.terminal import say

if TYPE_CHECKING:
    import polars as pl


def _output(default: str) -> Callable[[Command], Command]:
    text = f"A new .csv or .xlsx file. Default: {default}."
    return click.option("--output", "-o", type=Path, default=default, metavar="FILE", help=text)


@click.command()
@click.option("--size", required=True, type=click.IntRange(1), metavar="N", help="Queries to draw.")
@click.option("--seed", type=click.IntRange(0), metavar="N", help="Default: the evaluation's.")
@_output("audit.csv")
@with_options(LOCATION)
def audit(size: int, output: Path, seed: int | None = None, **location: Any) -> None:
    """Draw random queries of the last evaluation, and write a blind sheet to grade.

    Given back with --audit, the grades correct the means and intervals for the judges' errors.
    """
    from rankmart.operations.sheets import audit_sheet
    from rankmart.warehouse.location import find_target

    with find_target(**location).connect(read_only=True) as connection:
        sheet = audit_sheet(connection, size, seed)
    _write(sheet, output, f"Grade every row, then add --audit {output} to the evaluation.")


@click.command()
@click.option(
    "--size", default=100, type=click.IntRange(1), metavar="N", help="Pairs. Default: 100."
)
@_output("queue.csv")
@with_options(LOCATION)
def queue(size: int, output: Path, **location: Any) -> None:
    """Write a sheet of the pairs whose grade could move the comparison most.

    Given back with --qrels, the grades are gold and override the judges.
    """
    from rankmart.operations.sheets import queue_sheet
    from rankmart.warehouse.location import find_target

    with find_target(**location).connect(read_only=True) as connection:
        sheet = queue_sheet(connection, size)
    _write(sheet, output, f"Grade from the top, then add --qrels {output} to the evaluation.")


def _write(sheet: "pl.DataFrame", output: Path, next_step: str) -> None:
    from rankmart.operations.sheets import write_sheet

    if sheet.is_empty():
        say("There is nothing to grade.")
        return
    notes = write_sheet(sheet, output)
    say(f"Wrote {sheet.height:,} pairs on {sheet['query_id'].n_unique():,} queries to {output}.")
    say("Grades: 0 irrelevant, 1 partly relevant, 2 relevant, 3 exact.", err=True)
    for line in [next_step, *(f"Note: {note}" for note in notes)]:
        say(line, err=True)
