"""The commands that connect rankmart with other tools."""

from pathlib import Path
from typing import Any

import click

from rankmart.cli.exit_codes import INCOMPLETE
from rankmart.cli.options import LOCATION, with_options
from rankmart.cli.terminal import say


@click.command()
@click.option(
    "--output", "-o", required=True, type=Path, metavar="PATH", help="A folder or a file."
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["parquet", "csv", "qrels", "duckdb"]),
    help="The file format. Default: what the ending of PATH says, or else parquet.",
)
@click.option(
    "--table", "tables", multiple=True, metavar="NAME", help="Only this table. Repeatable."
)
@click.option(
    "--judge", metavar="NAME", help="In qrels, write the grades of this judge, or of the panel."
)
@with_options(LOCATION)
def export(
    output: Path,
    form: str | None = None,
    tables: tuple[str, ...] = (),
    judge: str | None = None,
    **location: Any,
) -> None:
    """Copy the result tables out.

    parquet and csv write a file for each table. qrels writes the merged labels in TREC's format.
    duckdb writes a copy that a BI tool can hold open, and replaces it in one step.
    """
    from rankmart.operations.export import export_results

    exported = export_results(location, output, form, tables, judge)
    for path in exported.paths:
        say(path)
    for message in exported.warnings:
        say(f"Warning: {message}", err=True)
    if not exported.is_complete:
        raise click.exceptions.Exit(INCOMPLETE)


@click.command()
@click.option("--output", "-o", required=True, type=Path, metavar="FILE", help="A .zip file.")
@click.option(
    "--uri", help="The SQLAlchemy address by which Superset reaches the tables, without a password."
)
@with_options(LOCATION)
def dashboard(output: Path, uri: str | None = None, **location: Any) -> None:
    """Write a dashboard for Apache Superset to import.

    On DuckDB it also writes the copy that the dashboard reads, beside it.
    """
    from rankmart.operations.dashboard import write_dashboard

    paths, left_out = write_dashboard(output, uri, location)
    for path in paths:
        say(path)
    if left_out:
        say(
            "These charts have nothing to show, and are left out until you write the dashboard"
            f" again: {'; '.join(left_out)}.",
            err=True,
        )
    say("In Superset, choose Dashboards and then Import dashboards.", err=True)


@click.command()
@click.option("--project-dir", type=Path, default=".", metavar="DIR", help="Default: this folder.")
@click.option(
    "--git",
    metavar="URL",
    help="Install the package from here. Default: where the CLI was installed from.",
)
@click.option("--revision", metavar="TAG", help="The tag or commit to take from git.")
def init(project_dir: Path, git: str | None, revision: str | None) -> None:
    """Add rankmart to a dbt project, or write a starter rankmart.yml. It overwrites nothing."""
    from rankmart.operations import scaffold

    for line in scaffold.init(project_dir, git, revision):
        say(line)
