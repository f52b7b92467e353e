"""Any warehouse but DuckDB, through its dbt adapter and so through the user's own profile."""

import io
import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any
from urllib.parse import quote

import polars as pl
from sqlglot import Dialect

from rankmart.common.macros import Macros
from rankmart.errors import SettingsError, WarehouseError
from rankmart.warehouse.connection import MASKED_PASSWORD, Connection, Rows, Table

# As the macro type_name takes them.
_KINDS = {
    pl.String: "string",
    pl.Int32: "integer",
    pl.Int64: "bigint",
    pl.Float64: "double",
    pl.Boolean: "boolean",
    pl.Date: "date",
    pl.Datetime: "timestamp",
}
# Words in a driver's name for a type. They serve only where no value shows the type.
_TYPE_WORDS = {
    "bool": pl.Boolean(),
    "time": pl.Datetime("us"),
    "date": pl.Date(),
    "int": pl.Int64(),
    "fixed": pl.Int64(),
    **dict.fromkeys(("double", "float", "real", "decimal", "numeric"), pl.Float64()),
}
# Snowflake, BigQuery and Trino each take about a megabyte of SQL.
_BYTES_PER_INSERT = 400_000
_ROWS_PER_COPY = 500_000
_BYTES_PER_SEND = 1_000_000
_ROWS_WORTH_ANALYSING = 1_000


class AdapterConnection(Connection):
    # What follows the columns in CREATE TABLE.
    _table_options = ""

    def __init__(self, adapter: Any, models: Mapping[str, Table], folder: Path) -> None:
        credentials = adapter.config.credentials
        super().__init__(credentials.database, credentials.schema, models)
        self.adapter_type = adapter.type()
        self.dialect = dialect_of(self.adapter_type)
        self._adapter = adapter
        self._folder = folder
        self._macros = Macros(adapter_type=self.adapter_type)

    def start(self, read_only: bool) -> None:
        """Readies a connection that dbt has just opened."""

    def default_journal(self) -> Path:
        return self._folder / super().default_journal()

    def render(self, table: Table) -> str:
        return str(self._relation(table).render())

    def literal(self, text: str) -> str:
        return str(self._macros.literal(text))

    def exists(self, table: Table) -> bool:
        return table.name.lower() in self.listing(table)

    def listing(self, beside: Table) -> dict[str, bool]:
        with _explained():
            if not self._has_schema(beside):
                return {}
            schema = self._relation(beside).without_identifier()
            relations = self._adapter.list_relations_without_caching(schema)
        return {relation.identifier.lower(): relation.is_view for relation in relations}

    def execute(self, sql: str) -> None:
        with _explained():
            self._adapter.execute(sql)

    def rows(self, sql: str) -> Rows:
        return self._fetch(sql)[0]

    def column_names(self, sql: str) -> list[str]:
        with _explained():
            return list(self._adapter.execute(sql, fetch=True)[1].column_names)

    def frame(self, sql: str) -> pl.DataFrame:
        rows, type_names = self._fetch(sql)
        columns = zip(*rows.values, strict=True) if rows.values else [()] * len(rows.columns)
        return pl.DataFrame(map(_series, rows.columns, columns, type_names))

    def create_schema(self, table: Table) -> None:
        with _explained():
            if not self._has_schema(table):
                self._adapter.create_schema(self._relation(table))

    def append(self, table: Table, frame: pl.DataFrame) -> None:
        if not self.exists(table):
            self.create_schema(table)
            columns = ", ".join(f"{name} {self._type(kind)}" for name, kind in frame.schema.items())
            self.execute(f"create table {self.render(table)} ({columns}) {self._table_options}")
        if frame.height:
            with _explained():
                self._insert(table, frame)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Does nothing, as most warehouses have no transactions across tables.

        The store needs none.
        """
        yield

    def _insert(self, table: Table, frame: pl.DataFrame) -> None:
        start = f"insert into {self.render(table)} ({', '.join(frame.columns)}) values "
        types = [self._type(kind) for kind in frame.dtypes]
        batch: list[str] = []
        size = 0
        for number, row in enumerate(frame.iter_rows(), start=1):
            batch.append(f"({', '.join(map(self._literal, row, types))})")
            size += len(batch[-1].encode())
            if size > _BYTES_PER_INSERT or number == frame.height:
                self.execute(start + ", ".join(batch))
                batch, size = [], 0

    def _literal(self, value: Any, sql_type: str) -> str:
        if value is None:
            return f"cast(null as {sql_type})"
        if isinstance(value, bool | int):
            return str(value)
        if isinstance(value, float) and math.isinf(value):
            value = "Infinity" if value > 0 else "-Infinity"
        text = self.literal(str(value))
        return text if sql_type == self._type(pl.String()) else f"cast({text} as {sql_type})"

    def _type(self, kind: pl.DataType) -> str:
        return str(self._macros.type_name(_KINDS[type(kind)]))

    def _fetch(self, sql: str) -> tuple[Rows, list[str]]:
        connections = self._adapter.connections
        with _explained():
            if hasattr(connections, "raw_execute"):
                result = connections.raw_execute(sql)[1]
                fields = [(field.name, field.field_type) for field in result.schema]
            else:
                # This avoids adapter.execute, whose table turns empty text into NULL.
                cursor = connections.add_query(sql, auto_begin=False)[1]
                fields = [
                    (c[0], connections.data_type_code_to_name(c[1])) for c in cursor.description
                ]
                result = cursor.fetchall()
            values = [tuple(row) for row in result or ()]
        names = [name.lower() if name.isupper() else name for name, _ in fields]
        return Rows(names, values), [str(type_name).lower() for _, type_name in fields]

    def _has_schema(self, table: Table) -> bool:
        schemas = self._adapter.list_schemas(table.database)
        return table.schema.lower() in map(str.lower, schemas)

    def _relation(self, table: Table) -> Any:
        return self._adapter.Relation.create(*table, quote_policy=self._adapter.config.quoting)


class PostgresConnection(AdapterConnection):
    transaction = Connection.transaction
    _grown: set[Table] | None = None

    def start(self, read_only: bool) -> None:
        with _explained():
            self._client = self._adapter.connections.get_thread_connection().handle
            # A role from the profile is set in a transaction that is still open.
            self._client.commit()
            self._client.autocommit = True
        if read_only:
            self.execute("begin isolation level repeatable read read only")

    def address(self) -> str:
        given = self._adapter.config.credentials
        user = quote(given.user, safe="") + f":{MASKED_PASSWORD}" * bool(given.password)
        mode = f"?sslmode={given.sslmode}" if given.sslmode else ""
        return f"postgresql://{user}@{given.host}:{given.port}/{quote(given.database)}{mode}"

    def exists(self, table: Table) -> bool:
        name = self.literal(self.render(table))
        return self.rows(f"select to_regclass({name})").values[0][0] is not None

    def listing(self, beside: Table) -> dict[str, bool]:
        """Lists tables without dbt's macro, which would begin a transaction."""
        schema = self.literal(self._adapter.quote(beside.schema))
        query = "select lower(relname), relkind = 'v' from pg_class where relnamespace = "
        return dict(self.rows(f"{query} to_regnamespace({schema})").values)

    def execute(self, sql: str) -> None:
        with _explained(), self._client.cursor() as cursor:
            cursor.execute(sql)

    def create_schema(self, table: Table) -> None:
        # dbt's own create_schema would commit the transaction that a load runs in.
        if not self._has_schema(table):
            self.execute(f"create schema {self._adapter.quote(table.schema)}")

    def _insert(self, table: Table, frame: pl.DataFrame) -> None:
        copy = (
            f"copy {self.render(table)} ({', '.join(frame.columns)})"
            " from stdin (format csv, encoding 'utf8')"
        )
        with self._client.cursor() as cursor:
            for part in frame.iter_slices(_ROWS_PER_COPY):
                text = io.BytesIO()
                part.write_csv(text, include_header=False, quote_style="non_numeric")
                text.seek(0)
                cursor.copy_expert(copy, text, _BYTES_PER_SEND)
        if frame.height > _ROWS_WORTH_ANALYSING:
            if self._grown is None:
                self.execute(f"analyze {self.render(table)}")
            else:
                self._grown.add(table)

    @contextmanager
    def loading(self) -> Iterator[None]:
        """Each table is analysed once, at the end."""
        self._grown = set()
        try:
            with self.transaction():
                yield
                for table in self._grown:
                    self.execute(f"analyze {self.render(table)}")
        finally:
            self._grown = None


class SparkConnection(AdapterConnection):
    # Spark 3 would make a Hive text table, which breaks a row at each newline in a value.
    _table_options = "using parquet"

    def _insert(self, table: Table, frame: pl.DataFrame) -> None:
        if self._adapter.config.credentials.method != "session":
            super()._insert(table, frame)
            return
        from pyspark.sql import SparkSession

        rows = SparkSession.builder.getOrCreate().createDataFrame(frame.to_arrow())
        rows.write.format("parquet").mode("append").saveAsTable(self.render(table))


class BigQueryConnection(AdapterConnection):
    def _has_schema(self, table: Table) -> bool:
        """A dataset whose name starts with _ is hidden from the list of them."""
        return bool(self._adapter.check_schema_exists(table.database, table.schema))


def dialect_of(adapter_type: str) -> str:
    """Returns sqlglot's name for an adapter's dialect, which is mostly the same as dbt's."""
    name = {"sqlserver": "tsql", "synapse": "tsql"}.get(adapter_type, adapter_type)
    if Dialect.get(name) is None:
        raise SettingsError(
            f"The CLI cannot write SQL for dbt's {adapter_type} adapter. Use a bare dbt build."
        )
    return name


def connection_class(adapter_type: str) -> type[AdapterConnection]:
    special = {
        "postgres": PostgresConnection,
        "spark": SparkConnection,
        "bigquery": BigQueryConnection,
    }
    return special.get(adapter_type, AdapterConnection)


def _series(name: str, values: tuple[Any, ...], type_name: str) -> pl.Series:
    first = next((value for value in values if value is not None), None)
    if first is None:
        kind = next((kind for word, kind in _TYPE_WORDS.items() if word in type_name), pl.String())
        return pl.Series(name, values, kind)
    if isinstance(first, Decimal):
        return pl.Series(name, [None if v is None else float(v) for v in values], pl.Float64)
    return pl.Series(name, list(values), strict=False)


@contextmanager
def _explained() -> Iterator[None]:
    """Each driver has exceptions of its own, with no base in common."""
    try:
        yield
    except WarehouseError:
        raise
    except Exception as error:
        raise WarehouseError(str(error).strip()) from error
