"""The two places where rankmart can work: its own DuckDB file, or the user's dbt project."""

from __future__ import annotations

import os
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

from rankmart.errors import SettingsError
from rankmart.warehouse.connection import Connection
from rankmart.warehouse.duckdb_connection import LOCK_WAIT_SECONDS, limit_memory, open_file

DEFAULT_DB = "rankmart.duckdb"
LOCATION = ("db", "project_dir", "profiles_dir", "target", "vars", "verbose")
PathLike = str | os.PathLike[str]


class Target(ABC):
    # Where rankmart.yml is looked for.
    folder: Path
    # Names the database in messages and in the lock.
    name: str
    # As sqlglot names it.
    dialect: str
    # In bytes. Only rankmart's own database heeds it, as a project's has its profile.
    memory_limit: int | None = None

    @abstractmethod
    def connect(self, read_only: bool = False) -> AbstractContextManager[Connection]: ...

    @abstractmethod
    def build(self, request: Mapping[str, Any], *models: str) -> None:
        """Runs these models or features, else all of ours. No connection may be open."""

    @abstractmethod
    def draft(self, request: Mapping[str, Any], *models: str) -> AbstractContextManager[Connection]:
        """The same, into tables that end with the connection."""

    def warm_up(self) -> None:  # noqa: B027
        """Starts on what a build will need, while files are still being read."""

    def var(self, setting: str) -> Any:
        """What the project's vars give for a setting, for those that act before dbt runs."""
        return None

    def exclusive(self) -> AbstractContextManager[None]:
        """Held from a command's first write to its last read, so that it reports its own work."""
        from rankmart.warehouse.locks import exclusive

        return exclusive(self.name, LOCK_WAIT_SECONDS)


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

    def connect(self, read_only: bool = False) -> AbstractContextManager[Connection]:
        if self._held is None or (read_only and self._instance is None):
            return open_file(self._path, read_only)
        return open_file(Path(self.name), False, self._shared_instance(self._held))

    def warm_up(self) -> None:
        # Under a limit, the readers need that memory first.
        if self.memory_limit is None:
            threading.Thread(target=import_module, args=[f"{__package__}.bundled_project"]).start()

    def _shared_instance(self, held: ExitStack) -> str:
        if self._instance is None:
            instance = f":memory:rankmart-{os.urandom(8).hex()}"
            connection = held.enter_context(open_file(Path(self.name), False, instance))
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


def find_target(
    db: PathLike | None = None,
    project_dir: PathLike | None = None,
    profiles_dir: PathLike | None = None,
    target: str | None = None,
    vars: str | None = None,
    verbose: bool = False,
) -> Target:
    if project_dir is None and profiles_dir is None and target is None and vars is None:
        if str(db) == ":memory:":
            raise SettingsError("--db must name a file, since results are read back from it.")
        return FileTarget(Path(db or DEFAULT_DB).expanduser(), verbose)
    if db is not None:
        raise SettingsError(
            "--db names rankmart's own database, and a dbt project has its own. Give either --db,"
            " or --project-dir, --profiles-dir, --target and --vars."
        )
    from rankmart.warehouse.user_project import ProjectTarget

    return ProjectTarget(Path(project_dir or "."), profiles_dir, target, vars, verbose)
