"""Lists earlier evaluations, and finds one by name."""

from typing import Any

from rankmart.errors import SettingsError, WarehouseError
from rankmart.warehouse.connection import Connection

EVALUATIONS = "rankmart__evaluations"

Record = dict[str, Any]


def evaluations(connection: Connection) -> list[Record]:
    """Oldest first."""
    if not connection.exists(connection.table(EVALUATIONS)):
        return []
    query = f"select * from {connection.ref(EVALUATIONS)} order by evaluation_number"
    return connection.rows(query).records()


def with_means(connection: Connection, limit: int) -> list[Record]:
    """The latest evaluations, each with its systems' means on its primary metric."""
    listed = evaluations(connection)[-limit:]
    if not listed:
        raise WarehouseError("There is no history yet. Run `rankmart evaluate` or `build` first.")
    by_id = {row["evaluation_id"]: row | {"means": {}} for row in listed}
    if connection.exists(connection.table("rankmart__history")):
        means = connection.rows(
            "select e.evaluation_id, system_name, mean"
            f" from {connection.ref('rankmart__history')} as h"
            f" inner join {connection.ref(EVALUATIONS)} as e on h.evaluation_id = e.evaluation_id"
            f" where metric = primary_metric and dimension = 'all'"
            f" and evaluation_number >= {listed[0]['evaluation_number']} order by system_name"
        )
        for evaluation_id, system, mean in means.values:
            by_id[evaluation_id]["means"][system] = mean
    return list(by_id.values())


def kept_scorers(connection: Connection) -> set[str]:
    table = connection.table("rankmart__history_scores")
    if not connection.exists(table):
        return set()
    rows = connection.rows(f"select distinct metric from {connection.render(table)}")
    return {name for (name,) in rows.values}


def find_evaluation(connection: Connection, name: str) -> Record:
    """By number, commit, id, branch, `previous` or `last`. Of several, the latest clean one."""
    from rankmart.warehouse.engine.context import macros_on

    for row in connection.rows(macros_on(connection).find_evaluation(name)).records():
        del row["preference"]
        return row
    raise SettingsError(f"The history has no evaluation {name}. `rankmart history` lists them.")
