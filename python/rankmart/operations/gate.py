"""Applies rules to the last evaluation. It runs only the models of rules, so never a judge."""

import json
from collections.abc import Mapping
from typing import Any

from rankmart.common.macros import Macros
from rankmart.common.settings import (
    DEFINITIONS,
    GATE_SETTINGS,
    RULE_SETTINGS,
    checked_settings,
    read_settings_file,
)
from rankmart.errors import SettingsError
from rankmart.operations.history_transfer import import_reference
from rankmart.warehouse.location import find_target, split_location
from rankmart.warehouse.results import Results


def apply_gate(arguments: Mapping[str, Any]) -> list[dict[str, Any]]:
    location, given = split_location(arguments)
    flags, target = checked_settings(given), find_target(**location)
    with target.connect(read_only=True) as connection:
        results = Results(connection)
        last, verdicts = results.settings, results.verdicts()
    file = {} if last["request"]["demo"] else read_settings_file(target.folder)
    macros = Macros(target.variables, {"file": file})
    macros.require_feature("gate", "`rankmart gate`")
    # Only a flag overrules what the evaluation was given, or the file could loosen its rules.
    unset = [n for n in GATE_SETTINGS if last["settings"][n] == DEFINITIONS[n]["default"]]
    fillers = {name: value for name, value in macros.given_settings().items() if name in unset}
    settings = last["settings"] | fillers | flags
    if not any(settings[name] for name in RULE_SETTINGS):
        raise SettingsError("The gate has no rule. Give one, such as --max-drop 0.01.")
    # In a project, a bare dbt build may have left verdicts that only lacked their statistics.
    is_decided = all(verdict["verdict"] != "inconclusive" for verdict in verdicts)
    applied = json.loads(verdicts[0]["settings"]) if verdicts else None
    if is_decided and applied == {name: settings[name] for name in GATE_SETTINGS}:
        return verdicts

    for feature, asker in macros.features_for(settings).items():
        macros.require_feature(feature, asker)
    if results.features not in (None, macros.switched_on_features()):
        raise SettingsError("The last evaluation had other rankmart_features. Build again.")
    with target.exclusive():
        if settings["reference"]:
            with target.connect() as connection:
                settings["reference"] = import_reference(connection, settings["reference"])
        request = {
            "flags": settings,
            "demo": last["request"]["demo"],
            "compared_evaluation": last["invocation_id"],
        }
        target.build(request, "tag:rankmart_rules")
        with target.connect(read_only=True) as connection:
            results = Results(connection)
            if results.settings != last:
                raise SettingsError("Another evaluation has just finished. Run the gate again.")
            return results.verdicts()
