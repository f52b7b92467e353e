"""Readies the tables that outlive a build for writing, by the macros that dbt uses too."""

from collections.abc import Iterable

from rankmart.common.project import macro_constant
from rankmart.warehouse.connection import Connection, Table
from rankmart.warehouse.engine.graph import MODELS

_STORE = macro_constant("storage/store.sql", "store_tables")
_MIGRATED = macro_constant("storage/formats.sql", "added_columns")


def prepare_kept_tables(connection: Connection) -> None:
    """Migrates the store and the history, and puts a copy in the place of any view among them."""
    names = [f"rankmart_store__{name}" for part in _STORE.values() for name in part]
    names += [name for name, model in MODELS.items() if model.is_appended]
    prepare_tables(connection, {name: connection.table(name) for name in names}.items())


def prepare_tables(connection: Connection, tables: Iterable[tuple[str, Table]]) -> None:
    """Each comes with rankmart's own name for it, since a project may give it an alias."""
    listings: dict[Table, dict[str, bool]] = {}
    for name, table in tables:
        if (schema := table._replace(name="")) not in listings:
            listings[schema] = connection.listing(table)
        listed, own = listings[schema], table.name.lower()
        if listed.get(own) or f"{own}__old" in listed or (own in listed and name in _MIGRATED):
            _prepare(connection, name, table)


def _prepare(connection: Connection, name: str, table: Table) -> None:
    from rankmart.warehouse.engine.context import Relation, macros_on

    macros = macros_on(connection)
    _run(connection, macros.before_writing(Relation(*table, connection), name))
    if name == "rankmart_store__selections":
        _run(connection, macros_on(connection).store_migration())


def _run(connection: Connection, statements: list[str]) -> None:
    if statements:
        with connection.transaction():
            for sql in statements:
                connection.execute(sql)
