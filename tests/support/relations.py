"""Builds on relations with rankmart's own runner, for logic that needs no dbt to be checked."""

from contextlib import contextmanager

from rankmart.warehouse.engine.runner import drafted, in_memory
from rankmart.warehouse.location import find_target


@contextmanager
def built_on(relations, **variables):
    """Each relation is a query. Yields a function that runs SQL on {table}s of that build."""
    with find_target().connect() as connection:
        for kind, sql in relations.items():
            connection.execute(f"create or replace table own_{kind} as {sql}")
        variables |= {kind: f"own_{kind}" for kind in relations} | {"features": "all"}
        variables = {f"rankmart_{name}": value for name, value in variables.items()}
        with drafted(connection, [], {"demo": False}, variables, in_memory) as drafts:
            tables = {n.removeprefix("rankmart__"): connection.ref(n) for n in drafts.tables}
            yield lambda query: connection.rows(query.format(**tables)).values
