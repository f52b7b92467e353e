"""The command that scores again after each edit."""

import sys
from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any

import click

from rankmart.cli.evals import RUN_OPTIONS, take_run_options
from rankmart.cli.help import ScoringCommand
from rankmart.cli.options import INPUTS, LOCATION, setting_options, with_options
from rankmart.common.settings import DEFINITIONS, checked_settings
from rankmart.errors import InputError, SettingsError


@click.command(cls=ScoringCommand)
@click.argument("paths", nargs=-1, metavar="[FILE_OR_DIR]...")
@with_options(RUN_OPTIONS, INPUTS, setting_options(), LOCATION)
def watch(paths: Sequence[str] = (), **arguments: Any) -> None:
    """Score again whenever an eval, its code, an input file or rankmart.yml changes.

    It takes what `run` takes. With --run and no FILE_OR_DIR, it scores as `evaluate` does.
    """
    if find_spec("textual") is None:
        from rankmart.common.extras import install_command

        command = install_command("rankmart[watch]")
        raise SettingsError(f"Watch mode needs the watch extra. Install it with: {command}")
    from rankmart.operations.eval_files import find_files
    from rankmart.watch import app
    from rankmart.watch.messages import Watched

    # Errors that no edit can fix are raised here, so that the message stays on the terminal.
    checked_settings({name: value for name, value in arguments.items() if name in DEFINITIONS})
    if not paths and "runs" not in arguments:
        paths = ["."]
    find_files(paths)
    given = [item for value in arguments.values() if isinstance(value, tuple) for item in value]
    if any(item.rpartition("=")[2] == "-" for item in given):
        raise InputError("Standard input (-) cannot be watched. Name a file.")
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise SettingsError("Watch mode needs a terminal. Use `rankmart run` or `evaluate` here.")
    run_options = take_run_options(arguments)
    raise click.exceptions.Exit(app.watch(Watched(paths, arguments, run_options)))
