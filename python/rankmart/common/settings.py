"""Reads flags and rankmart.yml. Macros give each value its type, default and precedence."""

from collections.abc import Collection, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from rankmart.common.macros import Macros, macro_constant
from rankmart.errors import SettingsError

DEFINITIONS: dict[str, dict[str, Any]] = macro_constant("setting_definitions")
GATE_SETTINGS = [name for name, definition in DEFINITIONS.items() if definition.get("gate")]
RULE_SETTINGS = [name for name in GATE_SETTINGS if DEFINITIONS[name]["kind"] == "rules"]
SETTINGS_FILE = "rankmart.yml"
_LEAST_MEMORY = 500_000_000
_MACROS = Macros()


def flag_name(setting: str) -> str:
    return "--" + setting.replace("_", "-")


def checked_settings(given: Mapping[str, Any], file: Path | None = None) -> dict[str, Any]:
    """Returns the settings that were given, each converted to its own type."""
    checked = {}
    for key, value in given.items():
        written = str(key).replace("-", "_")
        name = _MACROS.setting_keys().get(written, written)
        where = f"{key} in {file}" if file else flag_name(name)
        if name not in DEFINITIONS:
            raise SettingsError(f"{where} is not a setting. {_hint(name, DEFINITIONS)}")
        if value == "" or (isinstance(value, list | tuple) and "" in value):
            raise SettingsError(f"{where} is empty. Give it a value, or leave it out.")
        if value not in (None, ()):
            if name in checked:
                raise SettingsError(f"{where} gives {name} again. Keep one spelling of it.")
            plain = str(value) if isinstance(value, PathLike) else value
            checked[name] = _MACROS.checked_value(where, DEFINITIONS[name], plain)
    return checked


def check_var_names(variables: Mapping[str, Any], project_name: str) -> None:
    """Refuses a var that is misspelt or hidden from the package, as it could turn the gate off."""
    known = _MACROS.var_names()
    for name in _our_vars(variables) + _our_vars(variables.get("rankmart")):
        if name not in known:
            raise SettingsError(
                f"The var rankmart_{name} is not one that rankmart has. {_hint(name, known)}"
            )
    for name in _our_vars(variables.get(project_name)):
        if project_name != "rankmart" and name in known:
            raise SettingsError(
                f"The var rankmart_{name} is under {project_name}, where the package cannot see"
                " it. In dbt_project.yml, move it directly under vars."
            )


def _our_vars(scope: Any) -> list[str]:
    names = map(str, scope) if isinstance(scope, Mapping) else ()
    return [name.removeprefix("rankmart_") for name in names if name.startswith("rankmart_")]


def _hint(name: str, known: Collection[str]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(name, known, n=1)
    return f"Did you mean {close[0]}?" if close else f"They are: {', '.join(known)}."


def read_settings_file(folder: Path) -> dict[str, Any]:
    """Reads the folder's rankmart.yml, if there is one, into the form that the macros take."""
    file = folder / SETTINGS_FILE
    if not file.is_file():
        return {"file": {}, "file_suites": {}}
    from yaml import YAMLError

    from rankmart.common.yaml_file import read_yaml

    try:
        content = read_yaml(file)
    except (YAMLError, OSError) as error:
        raise SettingsError(f"{file} cannot be read: {' '.join(str(error).split())}") from error
    if content is not None and not isinstance(content, dict):
        raise SettingsError(f"{file} must hold lines of `setting: value`, such as `gain: linear`.")
    suites = (content or {}).pop("suites", None) or {}
    if not isinstance(suites, dict) or not all(isinstance(v, dict | None) for v in suites.values()):
        raise SettingsError(f"suites in {file} must map each name to its settings.")
    return {
        "file": checked_settings(content or {}, file),
        "file_suites": {str(k): checked_settings(v or {}, file) for k, v in suites.items()},
    }


def size_in_bytes(memory_limit: str) -> int:
    from pydantic import ByteSize, TypeAdapter, ValidationError

    try:
        # 1G is 1GB.
        size = int(TypeAdapter(ByteSize).validate_python(memory_limit.upper().rstrip("B") + "B"))
    except ValidationError:
        size = 0
    if size < _LEAST_MEMORY:
        raise SettingsError(
            f"--memory-limit cannot be {memory_limit!r}. Give 500MB or more, such as 1GB."
        )
    return size
