"""The commands that read result tables."""

import sys
from typing import Any

import click

from rankmart.cli.options import LOCATION, output_format, with_options


@click.command()
@click.argument("query")
@click.option(
    "--guard-formulas",
    is_flag=True,
    default=None,
    help="In CSV, put an apostrophe before text that a spreadsheet would run.",
)
@with_options(output_format("table", "csv", "json"), LOCATION)
def sql(query: str, form: str, guard_formulas: bool = False, **location: Any) -> None:
    """Run a read-only query over the result tables.

    Write DuckDB's SQL on any target. A QUERY of - is read from standard input.
    """
    from rankmart.cli.tables import print_rows
    from rankmart.warehouse.location import find_target
    from rankmart.warehouse.queries import checked_query

    if query == "-":
        query = sys.stdin.buffer.read().decode("utf-8-sig", errors="replace")
    with find_target(**location).connect(read_only=True) as connection:
        rows = connection.rows(checked_query(connection, query))
    print_rows(rows, form, guard_formulas)
