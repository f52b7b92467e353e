"""Runs a Python model without dbt, and gives any Python model its database."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from rankmart.warehouse.connection import Connection
from rankmart.warehouse.duckdb_connection import DuckDBConnection

if TYPE_CHECKING:
    import polars as pl


def run_python_model(code: str, path: str, connection: Connection) -> pl.DataFrame:
    """Runs the model's own code, so that there is one way to compute it on every warehouse."""
    module: dict[str, Any] = {}
    exec(compile(code, path, "exec"), module)
    rows: pl.DataFrame = module["model"](_Dbt(connection), connection)
    return rows


@contextmanager
def connection_in_model(session: Any, request: Mapping[str, Any]) -> Iterator[Connection]:
    """Yields a connection outside dbt's transaction, so that its writes outlive a failed build."""
    if isinstance(session, Connection):
        yield session
    else:
        with closing(session.cursor()) as client:
            yield DuckDBConnection(client, request["database"], request["schema"])


@dataclass(frozen=True)
class _Dbt:
    """As much of the `dbt` argument as our models use."""

    connection: Connection
    name: str = ""

    def ref(self, name: str) -> _Dbt:
        return _Dbt(self.connection, name)

    def pl(self) -> pl.DataFrame:
        return self.connection.read(self.connection.table(self.name))
