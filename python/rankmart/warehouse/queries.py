"""Checks a user's own query, without the slow imports where DuckDB can vouch for it."""

from rankmart.warehouse.connection import Connection


def checked_query(connection: Connection, sql: str) -> str:
    """A user's query in the database's dialect. Anything that could write is refused."""
    if connection.is_plain_select(sql):
        return sql
    # Importing sqlglot takes longer than most queries.
    from rankmart.warehouse.user_sql import read_only_query

    return read_only_query(sql, connection)
