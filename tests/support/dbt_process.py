"""Runs stock dbt in one long-lived process, which has imported dbt and compiled its macros already.

It is apart from the test's own process, because dbt keeps its adapter in a global variable and the
commands under test start dbt too.
"""

import gc
import multiprocessing
import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path


@cache
def _process():
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


def run(arguments):
    """Returns whether dbt succeeded, and all that it printed."""
    with tempfile.NamedTemporaryFile() as output:
        job = _process().submit(_dbt, arguments, dict(os.environ), Path.cwd(), output.name)
        return job.result(), Path(output.name).read_text(encoding="utf-8")


def _dbt(arguments, environment, folder, output):
    from dbt.cli.main import dbtRunner
    from dbt.selected_resources import set_selected_resources

    from rankmart.warehouse.project.dbt_runner import release_duckdb
    from support.shared_parse import SharingRunner

    gc.set_threshold(200_000)
    # A new process starts with no selection, whereas dbt keeps that of the last command.
    set_selected_resources([])
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    with Path(output).open("a") as file:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(file.fileno(), stream.fileno())
    try:
        # Only a real parse writes manifest.json.
        runner = dbtRunner() if arguments[0] == "parse" else SharingRunner()
        return runner.invoke(arguments).success
    finally:
        release_duckdb()
        sys.stdout.flush()
