"""Lists earlier evaluations, and finds one by name."""

import re
from collections import defaultdict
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
    rows = connection.rows(
        f"select distinct metric from {connection.ref('rankmart__history_scores')}"
    )
    return {name for (name,) in rows.values}


def find_evaluation(connection: Connection, name: str) -> Record:
    """By number, commit, id, branch, `previous` or `last`. Of several, the latest clean one."""
    listed = evaluations(connection)
    own = [row for row in listed if not row["is_imported"]]
    if name == "last":
        found = own[-1:]
    elif name == "previous":
        found = _not_completed_by_the_last(connection, own)[-1:]
    elif re.fullmatch("[0-9]{1,6}", name):
        found = [row for row in listed if row["evaluation_number"] == int(name)]
    elif re.fullmatch("[0-9a-f-]{7,}", name.lower()):
        keys = ("git_commit", "evaluation_id")
        found = [r for r in listed if any((r[key] or "").startswith(name.lower()) for key in keys)]
    else:
        found = [row for row in listed if row["git_branch"] == name]
    if not found:
        raise SettingsError(f"The history has no evaluation {name}. `rankmart history` lists them.")
    return ([row for row in found if not row["git_dirty"]] or found)[-1]


def _not_completed_by_the_last(connection: Connection, listed: list[Record]) -> list[Record]:
    """The earlier ones, except bare dbt builds of the very same runs."""
    if not listed or not listed[-1]["has_statistics"]:
        return listed[:-1]
    runs = defaultdict(set)
    for evaluation_id, *run in connection.rows(
        "select evaluation_id, input_name, fingerprint"
        f" from {connection.ref('rankmart__history_inputs')} where input_kind = 'runs'"
    ).values:
        runs[evaluation_id].add(tuple(run))
    last = runs[listed[-1]["evaluation_id"]]
    return [r for r in listed[:-1] if r["has_statistics"] or runs[r["evaluation_id"]] != last]
