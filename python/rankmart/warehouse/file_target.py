"""rankmart's own DuckDB file, on which the bundled dbt project runs."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

from rankmart.warehouse.connection import Connection
from rankmart.warehouse.duckdb_connection import limit_memory
from rankmart.warehouse.duckdb_file import no_database, open_file
from rankmart.warehouse.file_check import open_checked
from rankmart.warehouse.target import Target


class FileTarget(Target):
    dialect = "duckdb"

    def __init__(self, path: Path, verbose: bool) -> None:
        self.folder = Path()
        self.name = str(path.resolve())
        self._path = path
        self._verbose = verbose
        # While the target is held, all connections and dbt share one open file. Closing it between
        # them would write it out and empty its cache each time.
        self._held: ExitStack | None = None
        self._instance: str | None = None

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        with super().exclusive(), ExitStack() as self._held:
            try:
                yield
            finally:
                self._held = self._instance = None

    def _connect(self, read_only: bool) -> AbstractContextManager[Connection]:
        if read_only and self._instance is None:
            return open_file(self._path, read_only)
        if self._held is None:
            return open_checked(self._path)
        return open_file(Path(self.name), False, self._shared_instance(self._held))

    def refuse_if_missing(self) -> None:
        if not self._path.exists():
            raise no_database(self._path)

    def warm_up(self) -> None:
        # Under a limit, the readers need that memory first.
        if self.memory_limit is None:
            threading.Thread(target=import_module, args=[f"{__package__}.bundled_project"]).start()

    def _shared_instance(self, held: ExitStack) -> str:
        if self._instance is None:
            instance = f":memory:rankmart-{os.urandom(8).hex()}"
            connection = held.enter_context(open_checked(Path(self.name), instance))
            if self.memory_limit:
                limit_memory(connection, self.memory_limit)
            self._instance = instance
        return self._instance

    def build(self, request: Mapping[str, Any], *models: str) -> None:
        """Publishes all tables at once, so a build that fails leaves the last results whole."""
        with self.draft(request, *models) as connection, connection.transaction():
            for name, table in connection.models.items():
                connection.drop([table._replace(name=name)])
                connection.execute(f"alter table {connection.render(table)} rename to {name}")

    def draft(self, request: Mapping[str, Any], *models: str) -> AbstractContextManager[Connection]:
        from rankmart.warehouse.bundled_project import drafted

        assert self._held is not None, "Only the holder of the target may build."
        instance = self._shared_instance(self._held)
        return drafted(Path(self.name), instance, request, models, self._verbose)
