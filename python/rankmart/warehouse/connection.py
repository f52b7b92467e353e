"""What the rest of rankmart may ask of a database, whichever it is."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from concurrent.futures import Future

    import polars as pl

Submit = Callable[[Sequence[str]], "Future[None]"]

# Superset asks for the password of an address that has this in its place.
MASKED_PASSWORD = "X" * 10


class Table(NamedTuple):
    database: str | None
    schema: str
    name: str


class Rows(NamedTuple):
    """A result that needs no dataframe library, for commands that must start quickly."""

    columns: list[str]
    values: list[tuple[Any, ...]]

    def records(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.values]


class Connection(ABC):
    # As sqlglot names it.
    dialect: str
    # As dbt names it.
    adapter_type: str
    # How many rows to append before reporting progress: a few seconds' worth.
    rows_at_once = 1_000_000

    def __init__(
        self, database: str | None, schema: str, models: Mapping[str, Table] | None = None
    ) -> None:
        self.database = database
        self.schema = schema
        # A consumer's project may give our models other schemas and aliases.
        self.models = models or {}

    def table(self, name: str, schema: str | None = None) -> Table:
        return self.models.get(name) or Table(self.database, schema or self.schema, name)

    def address(self) -> str | None:
        """Returns the address as SQLAlchemy takes it, without the password, or None if it is
        unknown.
        """
        return None

    def ref(self, name: str) -> str:
        """One of our tables, as SQL."""
        return self.render(self.table(name))

    def literal(self, text: str) -> str:
        from sqlglot import exp

        return exp.Literal.string(text).sql(self.dialect)

    def is_plain_select(self, sql: str) -> bool:
        """Whether the database itself can vouch that a user's query only reads, as written."""
        return False

    def default_journal(self) -> Path:
        """Where the ledger's file lies when the user names none."""
        return Path("rankmart.ledger.jsonl")

    @abstractmethod
    def render(self, table: Table) -> str: ...

    @abstractmethod
    def exists(self, table: Table) -> bool: ...

    @abstractmethod
    def listing(self, beside: Table) -> dict[str, bool]:
        """The tables and views in a table's schema, by lower-case name. True marks a view."""

    def is_view(self, table: Table) -> bool:
        return self.listing(table).get(table.name.lower(), False)

    @abstractmethod
    def execute(self, sql: str) -> None: ...

    @abstractmethod
    def rows(self, sql: str) -> Rows: ...

    def column_names(self, sql: str) -> list[str]:
        """Returns a query's column names, in the database's own case."""
        return self.rows(sql).columns

    @abstractmethod
    def frame(self, sql: str) -> pl.DataFrame: ...

    def read(self, table: Table) -> pl.DataFrame:
        """The whole of one of our own tables."""
        return self.frame(f"select * from {self.render(table)}")

    @abstractmethod
    def create_schema(self, table: Table) -> None:
        """Creates a table's schema, if it is missing."""

    @abstractmethod
    def append(self, table: Table, frame: pl.DataFrame) -> None:
        """Adds the rows, and first creates the table with the frame's types if it is missing."""

    def create(self, table: Table, schema: pl.Schema) -> None:
        """Creates a table in a schema that exists, unless the table does too."""
        self.append(table, schema.to_frame())

    def create_large(self, table: Table, frame: pl.DataFrame, repeating: Collection[str]) -> None:
        """Creates an empty table with the frame's column types, ready for a large load.

        `repeating` names the columns in which many consecutive rows have the same value.
        """
        self.append(table, frame.clear())

    def drop(self, tables: Iterable[Table]) -> None:
        for table in tables:
            self.execute(f"drop table if exists {self.render(table)}")

    def replace(self, table: Table, frame: pl.DataFrame) -> None:
        with self.transaction():
            self.drop([table])
            self.append(table, frame)

    @contextmanager
    def workers(self) -> Iterator[Submit]:
        """Yields a function that starts some statements.

        By default they have ended when it returns.
        """
        from concurrent.futures import Future

        def submit(statements: Sequence[str]) -> Future[None]:
            for sql in statements:
                self.execute(sql)
            ended = Future[None]()
            ended.set_result(None)
            return ended

        yield submit

    def loading(self) -> AbstractContextManager[None]:
        """A transaction that appends many rows."""
        return self.transaction()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.execute("begin")
        try:
            yield
        except BaseException:
            self.execute("rollback")
            raise
        self.execute("commit")
