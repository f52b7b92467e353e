"""Applies rules to the last evaluation. It runs only the models of rules, so never a judge."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rankmart.common.files import refuse_to_replace
from rankmart.common.macros import Macros
from rankmart.common.settings import (
    GATE_SETTINGS,
    RULE_SETTINGS,
    checked_settings,
    read_settings_file,
)
from rankmart.errors import SettingsError
from rankmart.operations.history import evaluations, given_suite
from rankmart.operations.history_transfer import import_reference
from rankmart.warehouse.attempts import has_attempt_after
from rankmart.warehouse.connection import Connection
from rankmart.warehouse.engine.context import macros_on
from rankmart.warehouse.file_target import FileTarget
from rankmart.warehouse.location import find_target, split_location
from rankmart.warehouse.results import Results
from rankmart.warehouse.store import Store
from rankmart.warehouse.target import Target


def apply_gate(arguments: Mapping[str, Any], output: Path | None = None) -> list[dict[str, Any]]:
    """Returns the verdicts. `output` is the file that the caller means to write them to."""
    location, given = split_location(arguments)
    flags, target = checked_settings(given), find_target(**location)
    named_suite = given_suite(target, flags)
    with target.connect(read_only=True) as connection:
        results = Results(connection)
        if output:
            refuse_to_replace(output, Store(connection).source_files())
        last, verdicts = results.settings, results.verdicts()
        _refuse_unless_latest(connection, last, named_suite)
        if loaded := results.later_loads():
            raise SettingsError(
                f"The last evaluation is out of date: {', '.join(loaded)} has been loaded since."
                " Run `rankmart build` first."
            )
    suite = flags.pop("suite", last["suite"])
    if not isinstance(target, FileTarget):
        _refuse_changed_relation(target, last)
    file = {} if last["request"]["demo"] else read_settings_file(target.folder)
    target.switch_on(results.features)
    macros = Macros(target.variables, {**file, "flags": {"suite": suite}})
    macros.require_feature("gate", "`rankmart gate`")
    # Only a flag overrides what the evaluation was given. Otherwise the file could loosen its
    # rules.
    own = {name: last["settings"][name] for name in last["request"]["given"]} | {"suite": suite}
    fillers = {k: v for k, v in macros.given_settings().items() if k in GATE_SETTINGS}
    # An acceptance covers the rules that it was given for, and never comes from a file.
    accepts = flags.get("accept", not flags and last["settings"]["accept"])
    settings = last["settings"] | fillers | own | flags | {"accept": accepts}
    settings["as_of"] = last["request"]["as_of"]
    if not any(settings[name] for name in RULE_SETTINGS):
        raise SettingsError("The gate has no rule. Give one, such as --max-drop 0.01.")
    is_deferred = last["request"].get("defers_history") and settings["reference"]
    # In a project, a bare dbt build may have left verdicts that only lacked the Python models.
    if verdicts and (is_deferred or all(v["verdict"] != "inconclusive" for v in verdicts)):
        applied = json.loads(verdicts[0]["settings"])
        if all(applied[name] == settings[name] for name in GATE_SETTINGS):
            return verdicts
    if is_deferred:
        raise SettingsError(
            "The last evaluation deferred to another environment, whose history `gate` cannot"
            " reach. Give these rules to the build."
        )

    for feature, asker in macros.features_for(settings).items():
        macros.require_feature(feature, asker)
    if results.features != macros.switched_on_features():
        raise SettingsError(
            "The var rankmart_features has changed since the last evaluation. Build again."
        )
    request = {"demo": last["request"]["demo"], "compared_evaluation": last["invocation_id"]}
    with target.exclusive():
        with target.connect() as connection:
            _refuse_if_replaced(connection, last)
            if settings["reference"]:
                settings["reference"] = import_reference(connection, settings["reference"], suite)
        target.build(request | {"flags": settings}, "tag:rankmart_rules")
        with target.connect(read_only=True) as connection:
            return _refuse_if_replaced(connection, last).verdicts()


def _refuse_unless_latest(
    connection: Connection, last: Mapping[str, Any], named: str | None
) -> None:
    """The last evaluation must not stand in for another suite, or for a later one that failed."""
    listed = [row for row in evaluations(connection) if not row["is_imported"]]
    suites = sorted({row["suite"] for row in listed} | set(Store(connection).suites()))
    if not named and len(suites) > 1:
        raise SettingsError(
            f"There are several suites ({', '.join(suites)}), and `gate` can judge only the one"
            f" that was built last. Add --suite {last['suite']}, or give the rules to"
            " `rankmart build --all-suites`."
        )
    if named and named != last["suite"]:
        raise SettingsError(
            f"The last evaluation belongs to the suite {last['suite']}. Run `rankmart build"
            f" --suite {named}` first."
        )
    if has_attempt_after(
        connection, last["suite"] if named else None, listed[-1]["evaluation_number"]
    ):
        raise SettingsError(
            "An evaluation was started after the last one, and was refused or did not finish, so"
            " the last verdict is out of date. Fix the cause, and evaluate again."
        )


def _refuse_changed_relation(target: Target, last: Mapping[str, Any]) -> None:
    """Refuses if the project's own relation of runs has changed since it was scored."""
    with target.connect(read_only=True) as connection:
        has_relation = connection.rows(
            f"select 1 from {connection.ref('rankmart__inputs')}"
            " where input_kind = 'runs' and load_id is null"
        ).values
        scored = connection.rows(
            f"select input_name, fingerprint from {connection.ref('rankmart__history_inputs')}"
            f" where evaluation_id = {connection.literal(last['invocation_id'])}"
        ).values
    if not has_relation or last["request"]["demo"] or last["request"].get("defers_history"):
        return
    request = {"flags": last["settings"] | {"as_of": last["request"]["as_of"]}, "demo": False}
    with target.draft(request, "+stg_rankmart__relation_results") as connection:
        runs = macros_on(connection, target.variables, request).run_fingerprints(has_fusions=False)
        now = connection.rows(
            f"select input_name, fingerprint from ({runs}) as runs where load_id is null"
        ).values
    if changed := sorted(name for name, fingerprint in now if (name, fingerprint) not in scored):
        raise SettingsError(
            f"The last evaluation is out of date: the results of {', '.join(changed)} have changed"
            " since. Run `rankmart build` first."
        )


def _refuse_if_replaced(connection: Connection, last: Mapping[str, Any]) -> Results:
    results = Results(connection)
    if results.settings["invocation_id"] != last["invocation_id"]:
        raise SettingsError("Another evaluation has just finished. Run the gate again.")
    return results
