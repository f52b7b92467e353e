"""Starts stock dbt by forking a process that has imported it, which saves seconds each time."""

import gc
import multiprocessing
import os
import sys
import tempfile
from pathlib import Path

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["dbt.cli.main"])


def run(arguments, environment):
    """The exit code, and all that it printed."""
    with tempfile.NamedTemporaryFile() as output:
        process = _FORKS.Process(target=_dbt, args=(arguments, dict(environment), output.name))
        process.start()
        process.join()
        return process.exitcode, Path(output.name).read_text(encoding="utf-8")


def _dbt(arguments, environment, output):
    from dbt.cli.main import cli

    os.environ.clear()
    os.environ.update(environment)
    with Path(output).open("a") as file:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(file.fileno(), stream.fileno())
    gc.freeze()
    gc.set_threshold(200_000)
    sys.argv = ["dbt", *arguments]
    cli()
