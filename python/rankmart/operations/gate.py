"""Applies rules to the last evaluation. It runs only the gate's own models, so never a judge."""

import json
from collections.abc import Mapping
from typing import Any

from rankmart.common.settings import (
    DEFINITIONS,
    GATE_SETTINGS,
    RULE_SETTINGS,
    checked_settings,
    given_settings,
    read_settings_file,
)
from rankmart.errors import SettingsError
from rankmart.operations.history import Record
from rankmart.operations.history_transfer import import_reference
from rankmart.warehouse.location import find_target, split_location
from rankmart.warehouse.results import last_settings, read_verdicts

_FEATURES = ("reference", "gate")


def apply_gate(arguments: Mapping[str, Any]) -> list[Record]:
    location, given = split_location(arguments)
    flags, target = checked_settings(given), find_target(**location)
    with target.connect(read_only=True) as connection:
        last = last_settings(connection)
        verdicts = read_verdicts(connection)
    file = {} if last["request"]["demo"] else read_settings_file(target.folder)
    # Only a flag overrules what the evaluation was given, or the file could loosen its rules.
    unset = [n for n in GATE_SETTINGS if last["settings"][n] == DEFINITIONS[n]["default"]]
    settings = last["settings"] | given_settings(unset, flags, target.var, file) | flags
    if not any(settings[name] for name in RULE_SETTINGS):
        raise SettingsError("The gate has no rule. Give one, such as --max-drop 0.01.")
    # In a project, a bare dbt build may have left verdicts that only lacked their statistics.
    is_decided = all(verdict["verdict"] != "inconclusive" for verdict in verdicts)
    applied = json.loads(verdicts[0]["settings"]) if verdicts else None
    if is_decided and applied == {name: settings[name] for name in GATE_SETTINGS}:
        return verdicts

    with target.exclusive():
        if settings["reference"]:
            with target.connect() as connection:
                settings["reference"] = import_reference(connection, settings["reference"])
        request = {
            "flags": settings,
            "demo": last["request"]["demo"],
            "idle_features": [] if settings["reference"] else ["reference"],
        }
        target.build(request, *_FEATURES)
        target.build_dependants(request, *_FEATURES)
        with target.connect(read_only=True) as connection:
            if last_settings(connection) != last:
                raise SettingsError("Another evaluation has just finished. Run the gate again.")
            return read_verdicts(connection)
