"""Queries frames, in one DuckDB that lasts as long as the process."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from functools import cache

import duckdb
import polars as pl

from rankmart.common.frames import ArrowStream
from rankmart.warehouse.connection import Connection
from rankmart.warehouse.duckdb_connection import DuckDBConnection


@contextmanager
def frames_as_tables(frames: Mapping[str, pl.DataFrame]) -> Iterator[Connection]:
    """Each call has its own connection, and only that sees the frames."""
    with closing(_database().cursor()) as client:
        for name, frame in frames.items():
            client.register(name, ArrowStream(frame))
        yield DuckDBConnection(client, "memory", "main")


@cache
def _database() -> duckdb.DuckDBPyConnection:
    return duckdb.connect(config={"autoinstall_known_extensions": False})
