"""The names of dbt's context that reach a database, as far as our macros use them."""

import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from types import SimpleNamespace
from typing import Any

from rankmart.common.macros import Macros
from rankmart.warehouse.connection import Connection, Table
from rankmart.warehouse.engine.graph import MODELS


@dataclass(frozen=True)
class Relation:
    database: str | None
    schema: str
    identifier: str
    connection: Connection = field(compare=False)

    @property
    def table(self) -> Table:
        return Table(self.database, self.schema, self.identifier)

    @property
    def is_view(self) -> bool:
        return self.connection.is_view(self.table)

    def __str__(self) -> str:
        return self.connection.render(self.table)


def macros_on(
    connection: Connection, variables: Mapping[str, Any] = {}, request: Mapping[str, Any] = {}
) -> Macros:
    """Macros that can query. `ref` follows the connection to drafts, and `graph` does not."""
    existing: dict[Relation, bool] = {}

    def relation(database: str | None, schema: str, name: str) -> Relation:
        return Relation(database, schema, name, connection)

    def load_relation(wanted: Relation) -> Relation | None:
        # Like dbt, it does not notice a table that appears during the build.
        if wanted not in existing:
            existing[wanted] = connection.exists(wanted.table)
        return wanted if existing[wanted] else None

    def run_query(sql: str) -> Any:
        found = connection.rows(sql)
        return SimpleNamespace(column_names=found.columns, rows=found.values)

    def statement(name: str, caller: Callable[[], str]) -> str:
        connection.execute(caller())
        return ""

    def columns_in_query(sql: str) -> list[str]:
        return connection.column_names(f"select * from ({sql}) as probe where 1 = 0")

    def node(name: str) -> dict[str, Any]:
        database, schema, alias = connection.table(name)
        columns = {c: {"name": c, "data_type": kind} for c, kind in MODELS[name].columns.items()}
        place = {"database": database, "schema": schema, "alias": alias}
        return {**place, "config": {"materialized": MODELS[name].materialized}, "columns": columns}

    context = {
        "ref": lambda name: relation(*connection.table(name)),
        "api": SimpleNamespace(Relation=SimpleNamespace(create=relation)),
        "graph": {"nodes": {f"model.rankmart.{n}": node(n) for n in MODELS}},
        "load_relation": load_relation,
        "run_query": run_query,
        "statement": statement,
        "get_columns_in_query": columns_in_query,
        "this": SimpleNamespace(database=connection.database),
        "target": SimpleNamespace(
            database=connection.database, schema=connection.schema, type=connection.adapter_type
        ),
        "flags": SimpleNamespace(WHICH="run", EMPTY=False),
        "invocation_id": str(uuid.uuid4()),
        "run_started_at": datetime.now(UTC),
        "selected_resources": [f"model.rankmart.{name}" for name in MODELS],
        "config": lambda **settings: "",
    }
    return Macros(variables, request, connection.adapter_type, context)
