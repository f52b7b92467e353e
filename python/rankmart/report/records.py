"""Reads rows as dictionaries whose values have the same JSON types on every warehouse."""

from datetime import date, datetime
from typing import Any

from rankmart.common.dates import naive_utc
from rankmart.common.formatting import json_value
from rankmart.warehouse.connection import Connection

Record = dict[str, Any]


def records(connection: Connection, query: str) -> list[Record]:
    return [{k: plain(v) for k, v in row.items()} for row in connection.rows(query).records()]


def plain(value: Any) -> Any:
    if isinstance(value, datetime):
        return naive_utc(value).strftime("%Y-%m-%dT%H:%M:%SZ")
    return value.isoformat() if isinstance(value, date) else json_value(value)
