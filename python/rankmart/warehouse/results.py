"""Reads the last evaluation's tables, for the commands that need no build."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

from rankmart.common.macros import Macros
from rankmart.errors import WarehouseError
from rankmart.warehouse.connection import Connection
from rankmart.warehouse.engine.context import macros_on
from rankmart.warehouse.engine.graph import MODELS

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
            parsed = {name: json.loads(row[name]) for name in ("settings", "request")}
            return {"suite": "default"} | row | parsed
    raise WarehouseError(
        "The last build did not finish, so the result tables may be a mix of two. Build again."
    )


class Results:
    """The last evaluation's tables. One that it lacks reads as empty, and a column as NULL."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.settings = last_settings(connection)
        # The first release had no switches, and lacks some of today's tables and columns.
        self.features: list[str] | None = self.settings["request"].get("features")
        self.is_of_this_release = self.features is not None

    def has(self, name: str) -> bool:
        feature = MODELS[name].feature
        return feature is None or self.features is None or feature in self.features

    def require(self, name: str, asker: str) -> None:
        if not self.has(name):
            Macros({"rankmart_features": []}).require_feature(MODELS[name].feature, asker)

    def ref(self, name: str, alias: str | None = None) -> str:
        """A table as it follows FROM or JOIN."""
        table, columns = self.connection.ref(name), MODELS[name].columns
        if self.has(name) and self.is_of_this_release:
            return table + (f" as {alias}" if alias else "")
        macros = Macros(adapter_type=self.connection.adapter_type)
        if not self.has(name) or not self.connection.exists(self.connection.table(name)):
            return f"({macros.literal_rows(columns)}) as {alias or name}"
        kept = {c.lower() for c in self.connection.column_names(f"select * from {table} limit 0")}
        padded = (
            column if column in kept else f"cast(null as {macros.type_name(kind)}) as {column}"
            for column, kind in columns.items()
        )
        return f"(select {', '.join(padded)} from {table}) as {alias or name}"

    def later_loads(self) -> list[str]:
        """The inputs that have become current since, and that this evaluation did not score."""
        table = self.connection.table("rankmart_store__selections")
        if not self.connection.exists(table):
            return []
        macros = macros_on(self.connection)
        every = macros.rows_in_current_format(self.connection.render(table), table.name)
        suite = self.connection.literal(self.settings["suite"])
        selections = f"(select * from ({every}) as every_suite where suite = {suite}) as selections"
        began = f"(select evaluated_at from {self.connection.ref('rankmart__settings')})"

        def inputs(source: str) -> set[tuple[Any, ...]]:
            query = f"select input_kind, input_name, load_id from {source}"
            return set(self.connection.rows(query).values)

        latest = f"{selections} where generation = (select max(generation) from {selections}"
        new = inputs(f"{latest}) and selected_by like 'load%'")
        new -= inputs(f"{latest} where selected_at <= {began})")
        new -= inputs(self.ref("rankmart__inputs"))
        return sorted(name for _, name, _ in new)

    def verdicts(self) -> list[dict[str, Any]]:
        if not self.connection.exists(self.connection.table("rankmart__gate")):
            return []
        rows = self.connection.rows(f"select * from {self.ref('rankmart__gate')}").records()
        return sorted(rows, key=lambda row: [row[key] for key in GATE_ORDER])

    def is_complete(self) -> bool:
        """False when a live judge failed on a pair, or skipped one."""
        missing = self.connection.rows(
            f"select count(*) from {self.ref('rankmart__votes')}"
            " where judge_kind <> 'recorded' and status <> 'ok' union all"
            f" select count(*) from {self.ref('rankmart__pairwise_verdicts')} where status <> 'ok'"
        )
        return not any(count for (count,) in missing.values)


def scored_queries(connection: Connection) -> pl.DataFrame:
    """With all of the user's own columns, which rankmart__queries lacks."""
    queries = connection.frame(
        f"select * from {connection.ref('int_rankmart__population')} where query_id in"
        f" (select query_id from {connection.ref('rankmart__queries')})"
    )
    return queries.drop("normalised_text", "rankmart_is_case_only").sort("query_id")
