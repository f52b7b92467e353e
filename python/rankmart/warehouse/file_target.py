"""rankmart's own DuckDB file, on which the engine runs the models."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rankmart.errors import WarehouseError
from rankmart.warehouse.connection import Connection
from rankmart.warehouse.duckdb_connection import DuckDBConnection, limit_memory
from rankmart.warehouse.duckdb_file import no_database, open_file
from rankmart.warehouse.file_check import open_checked
from rankmart.warehouse.file_faults import explaining_faults
from rankmart.warehouse.target import Action, Target

if TYPE_CHECKING:
    from rankmart.warehouse.engine.runner import Drafts

# What DuckDB may hold during a build. With this much, spilling the rest to disk adds little time.
_FEWEST_BYTES = 500_000_000
_BYTES_PER_LIST = 1_250


class FileTarget(Target):
    dialect = "duckdb"

    def __init__(self, path: Path, verbose: bool) -> None:
        self.folder = Path()
        self.name = str(path.resolve())
        self._path = path
        self._verbose = verbose
        # While the target is held, all connections share one open file. Closing it between them
        # would write it out and empty its cache each time.
        self._held: ExitStack | None = None
        self._shared: DuckDBConnection | None = None

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        with super().exclusive(), ExitStack() as self._held:
            try:
                yield
            finally:
                self._held = self._shared = None

    @contextmanager
    def _connect(self, read_only: bool) -> Iterator[Connection]:
        opened: AbstractContextManager[Connection]
        if read_only and self._shared is None:
            opened = open_file(self._path, read_only)
        elif self._held is None:
            opened = open_checked(self._path)
        else:
            opened = self._open_shared(self._held).another()
        with explaining_faults(Path(self.name)), opened as connection:
            yield connection

    def exists(self) -> bool:
        return self._path.exists()

    def refuse_if_missing(self) -> None:
        if not self.exists():
            raise no_database(self._path)

    def _open_shared(self, held: ExitStack) -> DuckDBConnection:
        if self._shared is None:
            self._shared = held.enter_context(open_checked(Path(self.name)))
            if self.memory_limit:
                limit_memory(self._shared, self.memory_limit)
        return self._shared

    def build(
        self, request: Mapping[str, Any], *selectors: str, then: Action | None = None
    ) -> None:
        """One transaction publishes all, so a build that fails leaves the file as it was."""
        from rankmart.warehouse.engine.publishing import publish

        with self._drafted(request, selectors, is_for_publishing=True) as (connection, drafts):

            def publish_all() -> None:
                with connection.transaction():
                    publish(connection, drafts, is_whole=not selectors)
                    if then:
                        then(connection)

            connection.with_enough_memory(publish_all)

    @contextmanager
    def draft(self, request: Mapping[str, Any], *selectors: str) -> Iterator[Connection]:
        with self._drafted(request, selectors) as (connection, _):
            yield connection

    @contextmanager
    def _drafted(
        self, request: Mapping[str, Any], selectors: Sequence[str], is_for_publishing: bool = False
    ) -> Iterator[tuple[DuckDBConnection, Drafts]]:
        from rankmart.warehouse.engine.runner import drafted, in_memory, load_seeds

        with self.connect() as connection, ExitStack() as stack:
            if request.get("seed_demo"):
                load_seeds(connection)
            assert isinstance(connection, DuckDBConnection)
            connection.n_workers = 0 if self.memory_limit else 2
            if is_for_publishing and not self.memory_limit:
                n_bytes = _memory_for_build(connection, request)
                stack.enter_context(connection.sparing_memory(n_bytes))
            # Nothing reads results in their stored order.
            connection.execute("set preserve_insertion_order = false")
            stack.callback(_reset, connection)
            variables = {**self.variables, "rankmart_demo": request["demo"]}
            build = drafted(
                connection,
                selectors,
                request,
                variables,
                in_memory,
                self._verbose,
                is_for_publishing,
            )
            yield connection, stack.enter_context(build)


def _memory_for_build(connection: Connection, request: Mapping[str, Any]) -> int:
    """Returns the number of bytes that a build may use.

    Like the large tables, it grows with the number of result lists (one per system and query).
    """
    from rankmart.warehouse.engine.context import macros_on

    lists = connection.table("rankmart_store__lists")
    if not connection.exists(lists):
        return _FEWEST_BYTES
    inputs = macros_on(connection, {"rankmart_demo": request["demo"]}, request).current_inputs()
    ((n_lists,),) = connection.rows(
        f"select count(*) from {connection.render(lists)}"
        f" where load_id in (select load_id from ({inputs}) as inputs)"
    ).values
    return max(_FEWEST_BYTES, int(n_lists) * _BYTES_PER_LIST)


def _reset(connection: Connection) -> None:
    with suppress(WarehouseError):
        connection.execute("reset preserve_insertion_order")
