"""The command that removes evaluations."""

import sys
from typing import Any

import click

from rankmart.cli.options import LOCATION, with_options
from rankmart.cli.terminal import say

_CHOICE = [
    click.option(
        "--before",
        metavar="DATE",
        help="Remove the evaluations whose data date is before this one.",
    ),
    click.option(
        "--older-than",
        metavar="DAYS",
        help="Remove the evaluations whose data date is more than this many days ago.",
    ),
    click.option(
        "--suite",
        metavar="NAME",
        help="Remove only evaluations of this suite. Default: all suites.",
    ),
]


@click.command()
@click.argument("numbers", nargs=-1)
@click.option("--yes", is_flag=True, help="Remove them without asking.")
@with_options(_CHOICE, LOCATION)
def prune(yes: bool, numbers: tuple[str, ...] = (), **arguments: Any) -> None:
    """Remove evaluations, by number or by age, with the stored inputs that no other needs.

    It first shows what would be removed. Labels, judgments and the ledger always stay.
    """
    from rankmart.operations import pruning

    def agree(lines: list[str]) -> bool:
        say("\n".join(["To remove:", *(f"  {line}" for line in lines)]))
        return yes or (sys.stdin.isatty() and click.confirm("Remove them for good?"))

    words = {
        None: "There is nothing to prune.",
        False: "Nothing was changed. Add --yes to remove them.",
        True: "Removed.",
    }
    say(words[pruning.prune(numbers, arguments, agree)])
