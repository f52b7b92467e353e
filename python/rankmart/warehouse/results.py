"""Reads the last evaluation's tables, for the commands that need no build."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

from rankmart.common.macros import Macros
from rankmart.errors import WarehouseError
from rankmart.warehouse.connection import Connection
from rankmart.warehouse.engine.context import macros_on
from rankmart.warehouse.engine.graph import MODELS
from rankmart.warehouse.format_version import FORMAT_VERSION

if TYPE_CHECKING:
    import polars as pl

GATE_ORDER = ("rule_order", "system_name", "judge_name", "segment")
# These say which evaluation a table holds, and are the same in each row.
EVALUATION_COLUMNS = ("suite", "as_of_date", "evaluation_id")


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
            return row | parsed
    raise WarehouseError(
        "The last build did not finish, or it ran under dbt's --empty or --sample, so the result"
        " tables do not hold one whole evaluation. Build again."
    )


class Results:
    """The last evaluation's tables. The tables of a feature that was off read as empty."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.settings = last_settings(connection)
        if self.settings["request"].get("store_format") != FORMAT_VERSION:
            raise WarehouseError(
                "An earlier release made the result tables. Run `rankmart build` to make them"
                " again. The loaded files, the ledger and the history are kept."
            )
        self.features: list[str] = self.settings["request"]["features"]

    def has(self, name: str) -> bool:
        return MODELS[name].feature in (None, *self.features)

    def require(self, name: str, asker: str) -> None:
        if not self.has(name):
            macros = Macros({"rankmart_features": self.features})
            macros.require_feature(MODELS[name].feature, asker)

    def ref(self, name: str, alias: str | None = None) -> str:
        """A table as it follows FROM or JOIN."""
        if self.has(name):
            return self.connection.ref(name) + (f" as {alias}" if alias else "")
        macros = Macros(adapter_type=self.connection.adapter_type)
        return f"({macros.literal_rows(MODELS[name].columns)}) as {alias or name}"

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
        names = (n for n in MODELS["rankmart__gate"].columns if n not in EVALUATION_COLUMNS)
        query = f"select {', '.join(names)} from {self.ref('rankmart__gate')}"
        rows = self.connection.rows(query).records()
        return sorted(rows, key=lambda row: [row[key] for key in GATE_ORDER])

    def is_complete(self) -> bool:
        """False when a live judge failed on a pair, or skipped one."""
        missing = self.connection.rows(
            f"select count(*) from {self.ref('rankmart__votes')}"
            " where judge_kind <> 'recorded' and status <> 'ok' union all"
            f" select count(*) from {self.ref('rankmart__pairwise_verdicts')} where status <> 'ok'"
        )
        return not any(count for (count,) in missing.values)


def last_features(connection: Connection) -> list[str] | None:
    """The features of the last build, even if it did not finish. None if that is not known."""
    if not connection.exists(connection.table("rankmart__settings")):
        return None
    rows = connection.rows(f"select request from {connection.ref('rankmart__settings')}").values
    return next((json.loads(request).get("features") for (request,) in rows), None)


def scored_queries(connection: Connection) -> pl.DataFrame:
    """Returns the scored queries with the user's own columns, which rankmart__queries lacks."""
    queries = connection.frame(
        f"select * from {connection.ref('int_rankmart__population')} where query_id in"
        f" (select query_id from {connection.ref('rankmart__queries')})"
    )
    return queries.drop("normalised_text", "rankmart_is_case_only").sort("query_id")
