"""Lists earlier evaluations, and finds one by name."""

from collections.abc import Mapping
from typing import Any

from rankmart.common.macros import Macros
from rankmart.common.settings import read_settings_file
from rankmart.errors import SettingsError, WarehouseError
from rankmart.warehouse.connection import Connection
from rankmart.warehouse.engine.context import macros_on
from rankmart.warehouse.target import Target

EVALUATIONS = "rankmart__evaluations"

Record = dict[str, Any]


def evaluations(connection: Connection) -> list[Record]:
    """Returns the evaluations of every suite, oldest first."""
    if not connection.exists(connection.table(EVALUATIONS)):
        return []
    rows = macros_on(connection).rows_in_current_format(connection.ref(EVALUATIONS), EVALUATIONS)
    return connection.rows(f"{rows} order by evaluation_number").records()


def given_suite(target: Target, flags: Mapping[str, Any]) -> str | None:
    """Returns the suite that a flag, a var or rankmart.yml names, if any does."""
    request = {"flags": flags, **read_settings_file(target.folder)}
    suite: str | None = Macros(target.variables, request).given_settings().get("suite")
    return suite


def last_suite(listed: list[Record]) -> str:
    own = [row["suite"] for row in listed if not row["is_imported"]]
    return own[-1] if own else "default"


def with_means(
    connection: Connection, limit: int, suite: str | None
) -> tuple[list[Record], list[str]]:
    """A suite's latest evaluations with their means on the primary metric, and the other suites."""
    every = evaluations(connection)
    if not every:
        raise WarehouseError("There is no history yet. Run `rankmart evaluate` or `build` first.")
    suite = suite or last_suite(every)
    others = sorted({row["suite"] for row in every} - {suite})
    listed = [row for row in every if row["suite"] == suite][-limit:]
    if not listed:
        raise SettingsError(f"The history has no suite {suite}. It has: {', '.join(others)}.")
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
            if evaluation_id in by_id:
                by_id[evaluation_id]["means"][system] = mean
    return list(by_id.values()), others


def kept_scorers(connection: Connection) -> set[str]:
    table = connection.table("rankmart__history_scores")
    if not connection.exists(table):
        return set()
    rows = connection.rows(f"select distinct metric from {connection.render(table)}")
    return {name for (name,) in rows.values}


def find_evaluation(connection: Connection, name: str, suite: str) -> Record:
    """Finds an evaluation by number, commit, id, branch, `previous` or `last`.

    If several match, it returns the latest one without uncommitted changes.
    """
    for row in connection.rows(macros_on(connection).find_evaluation(name, suite)).records():
        del row["preference"]
        return row
    has_suites = any(row["suite"] != suite for row in evaluations(connection))
    within = f" in the suite {suite}. Name another with --suite" * has_suites
    raise SettingsError(
        f"The history has no evaluation {name}{within}. `rankmart history` lists them."
    )
