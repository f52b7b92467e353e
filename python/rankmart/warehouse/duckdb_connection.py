"""DuckDB, through its own client: frames cross without being copied, and dbt is not imported."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import duckdb

from rankmart.common.frames import ArrowStream
from rankmart.common.interrupts import wake_on_interrupt
from rankmart.errors import WarehouseError
from rankmart.warehouse.connection import Connection, Rows, Submit, Table

if TYPE_CHECKING:
    import polars as pl

T = TypeVar("T")

_SHARE_OF_MEMORY = 0.4
_MEMORY_FOR_LOADING = "100MB"
# DuckDB takes thousands of rows at once, so longer texts may not fit in that.
_LONG_TEXT_BYTES = 250

_OUT_OF_MEMORY = re.compile("Out of Memory|could not allocate|failed to (pin|allocate)")
_WRITING_WORD = re.compile(r"\b(insert|update|delete|merge|into|pragma|call)\b", re.IGNORECASE)
_PIVOT = re.compile(r"\s*(with\b.*\b)?pivot\b", re.IGNORECASE | re.DOTALL)
_TYPES = {
    **{"String": "varchar", "Float64": "double", "Int32": "integer", "Int64": "bigint"},
    **{"Boolean": "boolean", "Datetime": "timestamp"},
}


class DuckDBConnection(Connection):
    dialect = adapter_type = "duckdb"
    # This is a whole number of row groups, which DuckDB writes out as they come.
    rows_at_once = 16 * 122_880
    # How many statements `workers` runs at once. A small statement spends its time planning, on one
    # core.
    n_workers = 0
    _is_sparing_memory = _is_in_transaction = False

    def __init__(
        self, client: Any, database: str, schema: str, models: Mapping[str, Table] | None = None
    ) -> None:
        super().__init__(database, schema, models)
        self._client = client
        self._usual_memory: str | None = None

    def render(self, table: Table) -> str:
        return ".".join('"' + part.replace('"', '""') + '"' for part in table if part)

    def exists(self, table: Table) -> bool:
        try:
            self._client.table(self.render(table))
        except (duckdb.CatalogException, duckdb.BinderException):
            return False
        return True

    def is_view(self, table: Table) -> bool:
        """Listing views is slow, so a name that exists but is not a table counts as a view."""
        return self.listing(table).get(table.name.lower(), True) and self.exists(table)

    def listing(self, beside: Table) -> dict[str, bool]:
        place = (
            f"where database_name = {text_literal(beside.database or '')}"
            f" and schema_name = {text_literal(beside.schema)}"
        )
        query = f"select lower(table_name), false from duckdb_tables() {place}"
        # Listing views is slow, and only in a dbt project can a kept table be a view.
        if self.models:
            query += f" union all select lower(view_name), true from duckdb_views() {place}"
        return dict(self.rows(query).values)

    @contextmanager
    def another(self) -> Iterator[DuckDBConnection]:
        """A connection to the same open database, for any thread."""
        with closing(self._client.cursor()) as client:
            client.execute(f"use {self.render(Table(self.database, self.schema, ''))}")
            yield DuckDBConnection(client, self.database or "", self.schema)

    def file(self) -> Path | None:
        """The database's file, unless it is in memory or remote."""
        name = text_literal(self.database or "")
        path = self.rows(f"select path from duckdb_databases() where database_name = {name}")
        file = Path(path.values[0][0] or "")
        return file if file.is_file() else None

    def literal(self, text: str) -> str:
        """Quotes a text without sqlglot, which is slow to import."""
        return text_literal(text)

    def is_plain_select(self, sql: str) -> bool:
        if not self.models and not _WRITING_WORD.search(sql):
            with suppress(duckdb.Error):
                kinds = [statement.type.name for statement in self._client.extract_statements(sql)]
                # DuckDB makes two statements of a PIVOT, and sqlglot does not know all its clauses.
                return kinds == ["SELECT"] or (kinds == ["MULTI"] and bool(_PIVOT.match(sql)))
        return False

    def default_journal(self) -> Path:
        file = self.file()
        return journal_beside(file) if file else super().default_journal()

    def execute(self, sql: str) -> None:
        self.with_enough_memory(lambda: self._client.execute(sql))

    def rows(self, sql: str) -> Rows:
        def fetch() -> Rows:
            result = self._client.execute(sql)
            return Rows([column[0] for column in result.description], result.fetchall())

        return self.with_enough_memory(fetch)

    def frame(self, sql: str) -> pl.DataFrame:
        frame: pl.DataFrame = self.with_enough_memory(lambda: self._client.sql(sql).pl())
        return frame

    def read(self, table: Table) -> pl.DataFrame:
        """Reads a table as a stream, which avoids importing PyArrow.

        Only plain types are safe that way.
        """
        import polars as pl

        query = f"select * from {self.render(table)}"
        return self.with_enough_memory(lambda: pl.DataFrame(self._client.sql(query)))

    @contextmanager
    def sparing_memory(self, n_bytes: int) -> Iterator[None]:
        """Makes DuckDB spill to disk beyond this much, as long as the work can be done that way."""
        self._is_sparing_memory = True
        try:
            self.execute(f"set memory_limit = '{n_bytes}B'")
            yield
        finally:
            self._is_sparing_memory = False
            with suppress(WarehouseError):
                self.execute("reset memory_limit")

    def with_enough_memory(self, work: Callable[[], T]) -> T:
        """Does the work again without the limit of `sparing_memory`, if it does not fit in that."""
        try:
            with _explained():
                return work()
        except WarehouseError as error:
            # A transaction that failed can only be repeated as a whole.
            may_retry = self._is_sparing_memory and not self._is_in_transaction
            if not (may_retry and _OUT_OF_MEMORY.search(str(error))):
                raise
        with _explained(), closing(self._client.cursor()) as cursor:
            cursor.execute("reset memory_limit")
            return work()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self._is_in_transaction = True
        try:
            with super().transaction():
                yield
        finally:
            self._is_in_transaction = False

    @contextmanager
    def workers(self) -> Iterator[Submit]:
        if not self.n_workers:
            with super().workers() as submit:
                yield submit
            return
        from concurrent.futures import ThreadPoolExecutor

        cursors: set[Any] = set()

        def execute(statements: Sequence[str]) -> None:
            with _explained(), closing(self._client.cursor()) as cursor:
                cursors.add(cursor)
                for sql in statements:
                    self.with_enough_memory(partial(cursor.execute, sql))

        wake_on_interrupt()
        pool = ThreadPoolExecutor(self.n_workers)
        try:
            yield lambda statements: pool.submit(execute, statements)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            for cursor in list(cursors):
                with suppress(duckdb.Error):
                    cursor.interrupt()
            pool.shutdown()

    @contextmanager
    def loading(self) -> Iterator[None]:
        """Lowers the memory limit during a load, since DuckDB would keep every new row."""
        ((self._usual_memory,),) = self.rows("select current_setting('memory_limit')").values
        with suppress(WarehouseError):
            self.execute(f"set memory_limit = '{_MEMORY_FOR_LOADING}'")
        try:
            with self.transaction():
                yield
        finally:
            with suppress(WarehouseError):
                self._restore_memory()

    def _restore_memory(self) -> None:
        if self._usual_memory:
            self.execute(f"set memory_limit = '{self._usual_memory}'")
            self._usual_memory = None

    def create(self, table: Table, schema: pl.Schema) -> None:
        columns = ", ".join(
            f"{name} {_TYPES[kind.base_type().__name__]}" for name, kind in schema.items()
        )
        self.execute(f"create table if not exists {self.render(table)} ({columns})")

    def create_large(self, table: Table, frame: pl.DataFrame, repeating: Collection[str]) -> None:
        """Creates an empty table and sets the compression of each column.

        If DuckDB chose the compression itself, that would take twice as long as the load.
        """
        columns = ", ".join(
            f"{name} {_TYPES[str(kind)]} using compression "
            + ("rle" if name in repeating else "uncompressed")
            for name, kind in frame.schema.items()
        )
        self.execute(f"create table {self.render(table)} ({columns})")

    def drop(self, tables: Iterable[Table]) -> None:
        self.execute("".join(f"drop table if exists {self.render(table)};" for table in tables))

    def create_schema(self, table: Table) -> None:
        self.execute(f"create schema if not exists {self.render(table._replace(name=''))}")

    def append(self, table: Table, frame: pl.DataFrame) -> None:
        name = self.render(table)
        texts = (column for column in frame.iter_columns() if str(column.dtype) == "String")
        if self._usual_memory and any((t.str.len_bytes() > _LONG_TEXT_BYTES).any() for t in texts):
            self._restore_memory()
        stream = ArrowStream(frame)
        self._client.register("rankmart_new_rows", stream)
        try:
            if self.exists(table):
                self.execute(f"insert into {name} by name select * from rankmart_new_rows")
            else:
                self.create_schema(table)
                self.execute(f"create table {name} as select * from rankmart_new_rows")
        finally:
            stream.release()
            # This fails too once the transaction has, and would hide the cause.
            with suppress(duckdb.Error):
                self._client.unregister("rankmart_new_rows")


def limit_memory(connection: Connection, n_bytes: int) -> None:
    """DuckDB gets a share, and spills to disk beyond it. The rest is for Python and the readers."""
    connection.execute(f"set memory_limit = '{int(n_bytes * _SHARE_OF_MEMORY)}B'")


def journal_beside(database: Path) -> Path:
    return database.with_suffix(".ledger.jsonl")


def text_literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        raise WarehouseError(str(error)) from error
