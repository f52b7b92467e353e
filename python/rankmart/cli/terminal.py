"""Prints for all commands, so that users' text cannot move the cursor or change colours."""

import sys

import click

from rankmart.common.formatting import printable_lines


def say(text: object = "", err: bool = False, bold: bool = False, fg: str | None = None) -> None:
    plain = printable_lines(str(text))
    click.echo(click.style(plain, fg, bold=bold or None) if bold or fg else plain, err=err)  # noqa: TID251


def write_data(text: str) -> None:
    """Writes CSV or JSON. A file or a pipe gets the text unchanged."""
    sys.stdout.write(printable_lines(text) if sys.stdout.isatty() else text)
