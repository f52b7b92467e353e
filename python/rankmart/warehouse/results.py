"""Finds the last evaluation, for the commands that read it."""

import json
from typing import Any

from rankmart.errors import WarehouseError
from rankmart.warehouse.connection import Connection


def last_settings(connection: Connection) -> dict[str, Any]:
    """The row of rankmart__settings, with its JSON columns parsed."""
    settings, evaluations = map(connection.table, ("rankmart__settings", "rankmart__evaluations"))
    if not connection.exists(settings):
        raise WarehouseError("There are no results yet. Run `rankmart evaluate` or `build` first.")
    # A build reads its inputs first of all, and enters the history last.
    if connection.exists(evaluations):
        query = (
            f"select * from {connection.render(settings)} where invocation_id in"
            f" (select evaluation_id from {connection.render(evaluations)})"
            f" and evaluated_at >= (select max(read_at) from {connection.ref('rankmart__inputs')})"
        )
        for row in connection.rows(query).records():
            return row | {name: json.loads(row[name]) for name in ("settings", "request")}
    raise WarehouseError(
        "The last build did not finish, so the result tables may be a mix of two. Build again."
    )
