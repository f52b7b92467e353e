"""The command that says what to fix next."""

from typing import TYPE_CHECKING, Any

import click

from rankmart.cli.options import LOCATION, with_options
from rankmart.cli.terminal import say
from rankmart.common.formatting import printable
from rankmart.errors import SettingsError

if TYPE_CHECKING:
    from rankmart.report.records import Record

_LONGEST_CELL = 48


@click.command()
@click.argument("systems", nargs=-1)
@click.option(
    "--top",
    type=click.IntRange(1, 50),
    default=10,
    metavar="N",
    help="How many queries to list for each system. Default: 10.",
)
@with_options(LOCATION)
def diagnose(top: int, systems: tuple[str, ...] = (), **location: Any) -> None:
    """Say why the systems of the last evaluation lose, and which queries to fix first.

    Name some SYSTEMS to see only those. The command reads the result tables, and calls no judge.
    """
    from rankmart.report.diagnosis import read_diagnoses
    from rankmart.warehouse.location import find_target
    from rankmart.warehouse.results import Results

    with find_target(**location).connect(read_only=True) as connection:
        results = Results(connection)
        results.require("rankmart__diagnosis", "`rankmart diagnose`")
        query = f"select system_name from {results.ref('rankmart__systems')} where is_ranking"
        known = [name for (name,) in connection.rows(f"{query} order by system_order").values]
        if not known:
            raise SettingsError("The last evaluation has no rankings to diagnose. Add --run.")
        if unknown := [name for name in systems if name not in known]:
            raise SettingsError(
                f"The last evaluation has no system {unknown[0]}. Choose from {', '.join(known)}."
            )
        diagnoses = read_diagnoses(results, systems or known, top)
    for diagnosis in diagnoses:
        print_diagnosis(diagnosis)
        say()


def print_diagnosis(diagnosis: "Record") -> None:
    from rankmart.cli.tables import print_table
    from rankmart.report import diagnosis as wording

    system, metric = diagnosis["system_name"], diagnosis["metric"]
    if not diagnosis["causes"]:
        say(printable(f"{system} loses nothing on {metric}."))
        return
    say(printable(f"Why {system} loses on {metric}"), bold=True)
    for header, rows, left in [
        (wording.CAUSES_HEADER, wording.cause_rows(diagnosis), [0]),
        (wording.OPPORTUNITIES_HEADER, wording.opportunity_rows(diagnosis), [0, 1, 2]),
        (wording.PATTERNS_HEADER, wording.pattern_rows(diagnosis), [0]),
    ]:
        if rows:
            say()
            print_table([h.lower() for h in header], [[*map(_shortened, r)] for r in rows], left)
    if sentences := wording.closing_sentences(diagnosis):
        say("\n" + "\n".join(map(printable, sentences)))


def _shortened(cell: str) -> str:
    return cell if len(cell) <= _LONGEST_CELL else cell[: _LONGEST_CELL - 1] + "…"
