"""Runs our Python models where the adapter cannot, between dbt's runs of the SQL around them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import polars as pl

from rankmart.warehouse.connection import Connection


def stages(nodes: Mapping[str, Any]) -> Iterator[tuple[list[Any], list[Any]]]:
    """In turn, all the SQL models that can run, and then the Python models that wait for them."""
    waiting = dict(nodes)

    def take(language: str) -> list[Any]:
        ready = [
            node
            for node in waiting.values()
            if node.language == language and waiting.keys().isdisjoint(node.depends_on.nodes)
        ]
        return [waiting.pop(node.unique_id) for node in ready]

    while waiting:
        sql_models = []
        while more := take("sql"):
            sql_models += more
        yield sql_models, take("python")


def run_python_model(node: Any, connection: Connection) -> None:
    """The model's own code, so that there is one way to compute it on every warehouse."""
    module: dict[str, Any] = {}
    exec(compile(node.raw_code, node.original_file_path, "exec"), module)
    result = module["model"](_Dbt(connection), connection)
    connection.replace(connection.table(node.name), result)


@dataclass(frozen=True)
class _Dbt:
    """As much of the `dbt` argument as our models use."""

    connection: Connection
    name: str = ""

    def config(self, **settings: Any) -> None:
        pass

    def ref(self, name: str) -> "_Dbt":
        return _Dbt(self.connection, name)

    def pl(self) -> pl.DataFrame:
        return self.connection.frame(f"select * from {self.connection.ref(self.name)}")
