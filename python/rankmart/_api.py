"""The commands as functions. Each keyword is the flag of the same name, with _ for -."""

from os import PathLike
from pathlib import Path
from typing import Unpack

import polars as pl

from rankmart._arguments import (
    BuildArguments,
    DemoArguments,
    EvaluateArguments,
    FetchArguments,
    LoadArguments,
    Location,
)
from rankmart.errors import InputError
from rankmart.operations import scoring
from rankmart.operations.evaluation import Evaluation, read_evaluation
from rankmart.operations.fetched import Fetched
from rankmart.operations.job import Job
from rankmart.operations.loading import Loaded
from rankmart.warehouse.location import find_target
from rankmart.warehouse.queries import checked_query
from rankmart.warehouse.results import Results

__all__ = [
    "Evaluation",
    "Fetched",
    "Loaded",
    "build",
    "demo",
    "evaluate",
    "fetch",
    "load",
    "sql",
    "write_report",
]


def evaluate(**arguments: Unpack[EvaluateArguments]) -> Evaluation:
    """Loads and scores exactly the inputs named. Earlier loads stay stored, and do not count."""
    return scoring.evaluate(arguments, read_evaluation)


def load(**arguments: Unpack[LoadArguments]) -> list[Loaded]:
    """Adds to the current inputs, or replaces those of the same name. It runs no model."""
    job = Job(arguments)
    if not job.has_inputs:
        raise InputError("There is nothing to load. Name runs, qrels, queries, docs or judgments.")
    with job.target.exclusive():
        return job.add_inputs()


def fetch(engine: str, **arguments: Unpack[FetchArguments]) -> Fetched:
    """Asks a running search engine, and adds its run to the current inputs or writes a file."""
    from rankmart.operations.fetching import fetch_run

    return fetch_run(engine, arguments)


def build(**arguments: Unpack[BuildArguments]) -> Evaluation:
    """Scores the current inputs. An audit is added to them first."""
    return scoring.build(arguments, read_evaluation)


def demo(**arguments: Unpack[DemoArguments]) -> Evaluation:
    """Scores the bundled demo collection. Inputs that were loaded stay as they are."""
    return scoring.demo(arguments, read_evaluation)


def sql(query: str, **location: Unpack[Location]) -> pl.DataFrame:
    """Runs one read-only query, written in DuckDB's dialect whatever the target."""
    with find_target(**location).connect(read_only=True) as connection:
        return connection.frame(checked_query(connection, query))


def write_report(output: str | PathLike[str], **location: Unpack[Location]) -> list[Path]:
    """Writes the last evaluation's report.html, report.md and report.json into a folder."""
    from rankmart.report import files

    with find_target(**location).connect(read_only=True) as connection:
        return files.write_report(Results(connection), Path(output))
