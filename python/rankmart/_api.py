"""The commands as functions. Each keyword is the flag of the same name, with _ for -."""

import warnings
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Literal, Unpack

import polars as pl

from rankmart._arguments import (
    BuildArguments,
    CompareArguments,
    DemoArguments,
    EvaluateArguments,
    FetchArguments,
    GateArguments,
    Input,
    LoadArguments,
    Location,
    Names,
    ScoreArguments,
)
from rankmart.errors import InputError
from rankmart.operations import answers, frame_scoring, scoring
from rankmart.operations.answers import Comparison, Estimate, GateResult
from rankmart.operations.evaluation import Evaluation, reader_for
from rankmart.operations.fetched import Fetched
from rankmart.operations.job import Job
from rankmart.operations.loading import Loaded
from rankmart.warehouse.location import find_target
from rankmart.warehouse.queries import checked_query
from rankmart.warehouse.results import Results

__all__ = [
    "Comparison",
    "Estimate",
    "Evaluation",
    "Fetched",
    "GateResult",
    "Loaded",
    "build",
    "compare",
    "demo",
    "estimate",
    "evaluate",
    "export",
    "fetch",
    "gate",
    "load",
    "score",
    "sql",
    "write_report",
]


def evaluate(**arguments: Unpack[EvaluateArguments]) -> Evaluation:
    """Loads and scores the inputs named, with any grades that were added to the same gold."""
    return scoring.evaluate(arguments, reader_for(arguments))


def load(**arguments: Unpack[LoadArguments]) -> list[Loaded]:
    """Adds to the current inputs. It replaces those of the same name, except human grades."""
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
    """Scores the current inputs. Labels and an audit are added to them first.

    On files, it keeps the settings of the suite's last evaluation unless they are given again.
    """
    return scoring.build(arguments, reader_for(arguments))


def demo(**arguments: Unpack[DemoArguments]) -> Evaluation:
    """Scores the bundled demo collection. Inputs that were loaded stay as they are."""
    return scoring.demo(arguments, reader_for(arguments))


def score(
    run: Input, qrels: Input, metrics: Names = None, **arguments: Unpack[ScoreArguments]
) -> pl.DataFrame:
    """Returns one run's query_id, metric and value for each labelled query. Nothing is stored."""
    return frame_scoring.score(run, qrels, {**arguments, "metric": metrics})


def gate(**arguments: Unpack[GateArguments]) -> GateResult:
    """Applies rules to the last evaluation. A failed rule does not raise an error."""
    return answers.gate(arguments)


def compare(
    before: str | int | PathLike[str] = "previous",
    after: str | int | PathLike[str] = "last",
    top: int = 10,
    **arguments: Unpack[CompareArguments],
) -> Comparison:
    """Compares two evaluations of the history, after scoring both again on the same labels."""
    return answers.compare(str(before), str(after), top, arguments)


def estimate(**arguments: Unpack[EvaluateArguments]) -> Estimate:
    """Predicts the calls, tokens and cost of an evaluation. It calls nothing."""
    return answers.estimate(arguments)


def export(
    output: str | PathLike[str],
    format: Literal["parquet", "csv", "qrels", "duckdb"] | None = None,
    tables: str | Sequence[str] = (),
    judge: str | None = None,
    **location: Unpack[Location],
) -> list[Path]:
    """Copies the result tables out. Any warnings are raised as Python warnings."""
    from rankmart.operations.export import export_results

    names = [tables] if isinstance(tables, str) else tables
    exported = export_results(location, Path(output), format, names, judge)
    for message in exported.warnings:
        warnings.warn(message, stacklevel=2)
    return exported.paths


def sql(query: str, **location: Unpack[Location]) -> pl.DataFrame:
    """Runs one read-only query, written in DuckDB's dialect whatever the target."""
    with find_target(**location).connect(read_only=True) as connection:
        return connection.frame(checked_query(connection, query))


def write_report(output: str | PathLike[str], **location: Unpack[Location]) -> list[Path]:
    """Writes the last evaluation's report.html, report.md and report.json into a folder."""
    from rankmart.report import files

    with find_target(**location).connect(read_only=True) as connection:
        return files.write_report(Results(connection), Path(output))
