"""Compares two evaluations from the history, in draft tables that leave the last results alone."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from rankmart.common.macros import Macros
from rankmart.common.settings import checked_settings
from rankmart.errors import SettingsError, WarehouseError
from rankmart.operations.history import (
    Record,
    evaluations,
    find_evaluation,
    given_suite,
    kept_scorers,
    last_suite,
)
from rankmart.operations.history_transfer import import_reference
from rankmart.warehouse.connection import Connection
from rankmart.warehouse.location import find_target, split_location
from rankmart.warehouse.outputs import outputs_of
from rankmart.warehouse.results import Results


class Compared(NamedTuple):
    before: Record
    after: Record
    # The rows of rankmart__reference_comparisons.
    comparisons: list[Record]
    # Those of rankmart__reference_deltas that moved most, on the leading metric.
    moved: list[Record]
    # The cases of evals whose scores changed most, on any scorer shown, with both outputs.
    flipped: list[Record]


def compare(before: str, after: str, n_moved: int, arguments: Mapping[str, Any]) -> Compared:
    location, given = split_location(arguments)
    flags, target = checked_settings(given), find_target(**location)
    target.refuse_if_missing()
    target.require_feature("reference", "`rankmart compare`")
    named = given_suite(target, flags)
    with target.exclusive():
        with target.connect() as connection:
            suite = named or last_suite(evaluations(connection))
            earlier, later = (
                find_evaluation(connection, import_reference(connection, name, suite), suite)
                for name in (before, after)
            )
            scorers = kept_scorers(connection)
            has_audit = _holds_audit_of(connection, later)
        if earlier == later:
            raise SettingsError(f"{before} and {after} are the same evaluation.")
        settings = json.loads(later["settings"]) | flags
        settings |= {"reference": earlier["evaluation_id"], "suite": suite}
        # Scorers are always compared, and are no metrics that could be asked for.
        asked = [name.lower() for name in flags.get("metric", [])]
        asked = [name if name in scorers else Macros().metric_name(name) for name in asked]
        ranking_metrics = [name for name in settings["metric"] if name.lower() not in scorers]
        settings["metric"] = ranking_metrics or json.loads(later["settings"])["metric"]
        request = {"flags": settings, "demo": False, "compared_evaluation": later["evaluation_id"]}
        request["idle_features"] = ["gate"] if has_audit else ["gate", "audit"]

        with target.draft(request, "tag:rankmart_reference") as connection:
            comparisons = connection.rows(
                f"select * from {connection.ref('rankmart__reference_comparisons')}"
                " order by metric_order, system_name"
            ).records()
            if asked:
                shows_rankings = bool(ranking_metrics)
                comparisons = [
                    row
                    for row in comparisons
                    if (row["metric"] in asked if row["is_scorer"] else shows_rankings)
                ]
            if not comparisons:
                raise SettingsError(
                    "The two evaluations have no runs, or no scorer, in common to compare."
                )
            shown = [row["metric"] for row in comparisons]
            leading = asked[0] if asked else later["primary_metric"]
            metric = leading if leading in shown else shown[0]
            moved = connection.rows(
                f"select * from {connection.ref('rankmart__reference_deltas')}"
                f" where metric = '{metric}' and delta <> 0"
                f" order by abs(delta) desc, system_name, query_id limit {n_moved}"
            ).records()
            shown_scorers = {row["metric"] for row in comparisons if row["is_scorer"]}
            flipped = _flipped(connection, shown_scorers, earlier, later, n_moved)
    return Compared(earlier, later | {"primary_metric": metric}, comparisons, moved, flipped)


def _holds_audit_of(connection: Connection, evaluation: Record) -> bool:
    """An audit's grades are among the result tables, so they serve only the last evaluation."""
    try:
        results = Results(connection)
    except WarehouseError:
        return False
    is_last: bool = results.settings["invocation_id"] == evaluation["evaluation_id"]
    return is_last and results.has("rankmart__audit_rounds")


def _flipped(
    connection: Connection, scorers: set[str], earlier: Record, later: Record, limit: int
) -> list[Record]:
    """Returns the cases of evals whose scores changed most, with the losses first."""
    rows = connection.rows(
        f"select * from {connection.ref('rankmart__reference_deltas')} where delta <> 0"
        f" and metric in ({', '.join(map(connection.literal, scorers)) or 'null'})"
        " order by outcome, abs(delta) desc, system_name, query_id, metric"
    ).records()
    cases: dict[tuple[str, str], Record] = {}
    for row in rows:
        named = {
            key: row[key] for key in ("system_name", "reference_name", "query_id", "query_text")
        }
        case = cases.setdefault((row["system_name"], row["query_id"]), named | {"scores": {}})
        case["scores"][row["metric"]] = [row["reference_value"], row["value"]]
    flipped = list(cases.values())[:limit]
    for evaluation, side in ((earlier, "reference_"), (later, "")):
        outputs = outputs_of(
            connection, evaluation["evaluation_id"], {c["query_id"] for c in flipped}
        )
        for case in flipped:
            output = outputs.get((case[f"{side or 'system_'}name"], case["query_id"]))
            case[f"{side}output"] = output and output.text
    return flipped
