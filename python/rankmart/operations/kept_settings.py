"""Finds the settings that a build on files takes over from the suite's last evaluation."""

import json
from collections.abc import Mapping
from typing import Any

from rankmart.common.macros import Macros
from rankmart.common.settings import DEFINITIONS
from rankmart.operations.history import evaluations
from rankmart.warehouse.connection import Connection

# These settings apply to one command only.
NEVER_KEPT = ("suite", "accept")


def last_settings(connection: Connection, suite: str) -> dict[str, Any]:
    """Returns every setting of the suite's last evaluation of files, ignoring the demo."""
    own = [row for row in evaluations(connection) if row["suite"] == suite]
    if not own:
        return {}
    of_files = connection.rows(
        f"select distinct evaluation_id from {connection.ref('rankmart__history_inputs')}"
        " where load_id is not null and input_kind not in ('qrels', 'audit')"
    ).values
    for row in reversed(own):
        if (row["evaluation_id"],) in of_files:
            stored = json.loads(row["settings"])
            # Formats 1 and 2 stored the default of their time as if it had been chosen.
            if "trust_judges" not in stored and stored.get("aggregate") == "majority":
                del stored["aggregate"]
            return {k: v for k, v in stored.items() if k in DEFINITIONS and k not in NEVER_KEPT}
    return {}


def chosen(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Leaves out the values that the defaults and the preset would give anyway."""
    request = {"flags": {"preset": settings.get("preset")}}
    usual = Macros(request=request).settings(may_be_demo=False) | {"preset": None}
    return {name: value for name, value in settings.items() if value not in (None, usual[name])}


def changes(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[str]:
    return [
        f"{name} was {_in_words(value)} and is now {_in_words(after[name])}"
        for name, value in before.items()
        if value != after[name]
    ]


def _in_words(value: Any) -> str:
    if value in (None, [], {}):
        return "not set"
    if isinstance(value, dict):
        return ",".join(f"{name}={entry}" for name, entry in value.items())
    return " ".join(map(str, value)) if isinstance(value, list) else str(value)
