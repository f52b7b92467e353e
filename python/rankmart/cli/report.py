"""The command that writes the report."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import rankmart
from rankmart.cli.options import LOCATION, Command, with_options
from rankmart.cli.terminal import say

DEFAULT_FOLDER = "rankmart-report"


def output_option(default: str | None = None) -> list[Callable[[Command], Command]]:
    text = "The folder to write the report into." + (f" Default: {default}." if default else "")
    folder = click.Path(file_okay=False, path_type=Path)
    return [click.option("--output", "-o", type=folder, default=default, metavar="DIR", help=text)]


@click.command()
@with_options(output_option(DEFAULT_FOLDER), LOCATION)
def report(output: Path, **location: Any) -> None:
    """Write the last evaluation as report.html, report.md and report.json.

    It reads the result tables, and calls no judge. The page is one file that needs no network.
    """
    for path in rankmart.write_report(output, **location):
        say(path)
