"""Copies finished drafts into rankmart's own DuckDB file, inside the caller's transaction."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from graphlib import TopologicalSorter

from rankmart.warehouse.connection import Connection
from rankmart.warehouse.engine.context import Relation, macros_on
from rankmart.warehouse.engine.details import may_be_view, published_tables
from rankmart.warehouse.engine.graph import MODELS, Model
from rankmart.warehouse.engine.runner import Drafts

# The private tables that an earlier build has left in the file, whether it was dbt's or ours.
_PRIVATE_TABLE = re.compile("(draft_.*|stg_|int_)rankmart__.*")


def publish(connection: Connection, drafts: Drafts, is_whole: bool) -> None:
    """Replaces the published tables and views with the results of this build.

    A whole build also empties the tables of the features that had nothing to do.
    """
    if is_whole:
        _clear(connection, drafts)
    tables = published_tables(drafts.views)
    for model in MODELS.values():
        if model.name in tables and (is_whole or model.name in drafts.tables):
            _publish_table(connection, model, drafts)
    _publish_views(connection, drafts)


def _clear(connection: Connection, drafts: Drafts) -> None:
    """Drops the private tables, and whatever may now change between a table and a view."""
    listed = connection.rows(
        "select table_name from duckdb_tables()"
        " where database_name = current_database() and schema_name = current_schema()"
    )
    tables = {name for (name,) in listed.values}
    views = {name for name, model in MODELS.items() if may_be_view(model)} - tables
    outdated = {name for name in tables if _PRIVATE_TABLE.fullmatch(name) or name in drafts.views}
    for kind, names in [("view", views), ("table", outdated)]:
        connection.execute(
            "".join(f"drop {kind} if exists {_published(connection, name)};" for name in names)
        )


def _publish_table(connection: Connection, model: Model, drafts: Drafts) -> None:
    table = _published(connection, model.name)
    draft = drafts.tables.get(model.name)
    rows = draft and f"select * from {connection.render(draft)}"
    columns = ", ".join(f'"{name}" {kind}' for name, kind in model.columns.items())
    if not model.is_appended:
        content = f"as {rows}" if rows else f"({columns})"
        connection.execute(f"create or replace table {table} {content}")
        return
    connection.execute(f"create table if not exists {table} ({columns})")
    if rows:
        for sql in drafts.macros.outdated_rows_deletion(table, model.name):
            connection.execute(sql)
        connection.execute(f"insert into {table} by name {rows}")


def _publish_views(connection: Connection, drafts: Drafts) -> None:
    parents = {name: model.parents for name, model in drafts.views.items()}
    with _without_database_name(connection):
        macros = macros_on(connection, drafts.variables, drafts.request)
        for name in TopologicalSorter(parents).static_order():
            if name in drafts.views:
                query = macros.render_model(MODELS[name].path)
                connection.execute(f"create view {connection.ref(name)} as {query}")


@contextmanager
def _without_database_name(connection: Connection) -> Iterator[None]:
    """A view that named its database would break when the file is copied or renamed."""
    before = connection.database, connection.models
    connection.database, connection.models = None, {}
    try:
        yield
    finally:
        connection.database, connection.models = before


def _published(connection: Connection, name: str) -> Relation:
    return Relation(connection.database, connection.schema, name, connection)
