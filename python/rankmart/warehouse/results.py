"""Reads the last evaluation's tables, for the commands that need no build."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

from rankmart.errors import WarehouseError
from rankmart.warehouse.connection import Connection

if TYPE_CHECKING:
    import polars as pl

GATE_ORDER = ("rule_order", "system_name", "judge_name", "segment")


def last_settings(connection: Connection) -> dict[str, Any]:
    """The row of rankmart__settings, with its JSON columns parsed."""
    settings, evaluations = map(connection.table, ("rankmart__settings", "rankmart__evaluations"))
    if not connection.exists(settings):
        raise WarehouseError("There are no results yet. Run `rankmart evaluate` or `build` first.")
    # A build reads its inputs first of all, and enters the history last.
    if connection.exists(evaluations):
        query = (
            f"select * from {connection.render(settings)} where invocation_id in"
            f" (select evaluation_id from {connection.render(evaluations)})"
            f" and evaluated_at >= (select max(read_at) from {connection.ref('rankmart__inputs')})"
        )
        for row in connection.rows(query).records():
            return row | {name: json.loads(row[name]) for name in ("settings", "request")}
    raise WarehouseError(
        "The last build did not finish, so the result tables may be a mix of two. Build again."
    )


def scored_queries(connection: Connection) -> pl.DataFrame:
    """With all of the user's own columns, which rankmart__queries lacks."""
    queries = connection.frame(
        f"select * from {connection.ref('int_rankmart__population')} where query_id in"
        f" (select query_id from {connection.ref('rankmart__queries')})"
    )
    return queries.drop("normalised_text", "rankmart_is_case_only").sort("query_id")


def read_verdicts(connection: Connection) -> list[dict[str, Any]]:
    if not connection.exists(connection.table("rankmart__gate")):
        return []
    rows = connection.rows(f"select * from {connection.ref('rankmart__gate')}").records()
    return sorted(rows, key=lambda row: [row[key] for key in GATE_ORDER])


def checked_query(connection: Connection, sql: str) -> str:
    """A user's query in the database's dialect. Anything that could write is refused."""
    if connection.is_plain_select(sql):
        return sql
    # Importing sqlglot takes longer than most queries.
    from rankmart.warehouse.user_sql import read_only_query

    return read_only_query(sql, connection)
