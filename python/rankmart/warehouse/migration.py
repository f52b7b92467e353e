"""Readies the tables that outlive a build for writing, by the macros that dbt uses too."""

import sys
from collections.abc import Mapping

from rankmart.common.macros import macro_constant
from rankmart.warehouse.connection import Connection, Table
from rankmart.warehouse.engine.graph import MODELS
from rankmart.warehouse.format_version import MIGRATIONS, VERSIONS

_STORE = macro_constant("store_tables")
_MIGRATED = {name for migration in MIGRATIONS for name in migration["columns"]}


def prepare_kept_tables(connection: Connection) -> None:
    """Migrates the kept tables in the target's own schemas, and replaces any view with a copy."""
    names = [f"rankmart_store__{name}" for part in _STORE.values() for name in part]
    names += [name for name, model in MODELS.items() if model.is_appended]
    names += _MIGRATED.difference(names)
    prepare_tables(connection, {name: connection.table(name) for name in names})


def prepare_tables(connection: Connection, tables: Mapping[str, Table]) -> None:
    """The keys are rankmart's own names for the tables, since a project may give them aliases."""
    listings: dict[Table, dict[str, bool]] = {}
    due = {}
    for name, table in tables.items():
        if (schema := table._replace(name="")) not in listings:
            listings[schema] = connection.listing(table)
        listed, own = listings[schema], table.name.lower()
        may_be_older = own in listed and name in (VERSIONS, *_MIGRATED)
        if may_be_older or listed.get(own) or f"{own}__old" in listed:
            due[name] = table
    if due:
        _prepare(connection, due)


def _prepare(connection: Connection, tables: Mapping[str, Table]) -> None:
    from rankmart.warehouse.engine.context import Relation, macros_on

    # The plan looks at the table of versions by itself.
    relations = {n: Relation(*table, connection) for n, table in tables.items() if n != VERSIONS}
    plan = macros_on(connection).migration_plan(relations)
    if plan["statements"]:
        with connection.transaction():
            for sql in plan["statements"]:
                connection.execute(sql)
    if plan["message"]:
        print(plan["message"], file=sys.stderr)
