"""A place where rankmart can work: its own DuckDB file, or the user's dbt project."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from rankmart.warehouse.connection import Connection
from rankmart.warehouse.duckdb_file import LOCK_WAIT_SECONDS
from rankmart.warehouse.format_version import refuse_newer_format
from rankmart.warehouse.migration import prepare_kept_tables

PathLike = str | os.PathLike[str]
Action = Callable[[Connection], None]


class Target(ABC):
    # Where rankmart.yml is looked for.
    folder: Path
    # Names the database in messages and in the lock.
    name: str
    # As sqlglot names it.
    dialect: str
    # The limit in bytes. It applies only to rankmart's own database, as a project has its profile.
    memory_limit: int | None = None

    _is_format_known = False
    _is_prepared = False

    @contextmanager
    def connect(self, read_only: bool = False) -> Iterator[Connection]:
        """Each command connects before it builds, so none can touch what a newer release stored."""
        with self._connect(read_only) as connection:
            if not self._is_format_known:
                refuse_newer_format(connection, "This database")
                self._is_format_known = True
            if not read_only and not self._is_prepared:
                prepare_kept_tables(connection)
                self._is_prepared = True
            yield connection

    @abstractmethod
    def _connect(self, read_only: bool) -> AbstractContextManager[Connection]: ...

    @abstractmethod
    def build(
        self, request: Mapping[str, Any], *selectors: str, then: Action | None = None
    ) -> None:
        """Builds and publishes the models with these tags, else all. No connection may be open.

        `then` is what must be done if, and only if, that succeeds.
        """

    @abstractmethod
    def draft(
        self, request: Mapping[str, Any], *selectors: str
    ) -> AbstractContextManager[Connection]:
        """Builds some models into tables that end with the connection."""

    def exists(self) -> bool:
        """Returns False where connecting would start an empty database."""
        return True

    def refuse_if_missing(self) -> None:  # noqa: B027
        """Refuses to start an empty database, for the commands that need earlier work."""

    @property
    def variables(self) -> Mapping[str, Any]:
        """rankmart's vars in the project, as dbt renders them. Our own database has no others."""
        return {"rankmart_features": "all"}

    def switch_on(self, features: Iterable[str]) -> None:  # noqa: B027
        """Adds features to this command's builds, unless the user has listed the features."""

    def require_feature(self, feature: str, asker: str) -> None:
        from rankmart.common.macros import Macros

        self.switch_on([feature])
        Macros(self.variables).require_feature(feature, asker)

    def exclusive(self) -> AbstractContextManager[None]:
        """Locks the target from a command's first write to its last read, so it reports its own
        work.
        """
        from rankmart.warehouse.locks import exclusive

        return exclusive(self.name, LOCK_WAIT_SECONDS)
