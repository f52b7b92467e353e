"""Checks flags and rankmart.yml against the definitions in the dbt project.

Defaults and precedence are applied there, so that a bare `dbt build` gets the same ones.
"""

import re
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any

from rankmart.common.project import input_kinds, macro_constant
from rankmart.errors import SettingsError

DEFINITIONS: dict[str, dict[str, Any]] = macro_constant(
    "settings/setting_definitions.sql", "setting_definitions"
)
GATE_SETTINGS = [name for name, definition in DEFINITIONS.items() if definition.get("gate")]
RULE_SETTINGS = [name for name in GATE_SETTINGS if DEFINITIONS[name]["kind"] == "rules"]
SETTINGS_FILE = "rankmart.yml"
_LEAST_MEMORY = 500_000_000


def flag_name(setting: str) -> str:
    return "--" + setting.replace("_", "-")


def checked_settings(given: Mapping[str, Any], file: Path | None = None) -> dict[str, Any]:
    """The settings that were really given, each in its own type."""
    checked = {}
    for key, value in given.items():
        name = _singular(str(key).replace("-", "_"))
        where = f"{key} in {file}" if file else flag_name(name)
        if name not in DEFINITIONS:
            raise SettingsError(f"{where} is not a setting. {_hint(name, DEFINITIONS)}")
        if value == "" or (isinstance(value, list | tuple) and "" in value):
            raise SettingsError(f"{where} is empty. Give it a value, or leave it out.")
        if value not in (None, ()):
            checked[name] = _checked(DEFINITIONS[name], value, where)
    return checked


def check_var_names(variables: Mapping[str, Any], project_name: str) -> None:
    """A rule that is misspelt, or that the package cannot see, would turn the gate off."""
    known = [*DEFINITIONS, *input_kinds(), *macro_constant("settings/settings.sql", "other_vars")]
    for name in _our_vars(variables) + _our_vars(variables.get("rankmart")):
        if _singular(name) not in known:
            raise SettingsError(
                f"The var rankmart_{name} is not one that rankmart has. {_hint(name, known)}"
            )
    for name in _our_vars(variables.get(project_name)):
        if project_name != "rankmart" and _singular(name) in known:
            raise SettingsError(
                f"The var rankmart_{name} is under {project_name}, where the package cannot see"
                " it. In dbt_project.yml, move it directly under vars."
            )


def _our_vars(scope: Any) -> list[str]:
    names = map(str, scope) if isinstance(scope, Mapping) else ()
    return [name.removeprefix("rankmart_") for name in names if name.startswith("rankmart_")]


def _singular(name: str) -> str:
    is_plural = DEFINITIONS.get(name.removesuffix("s"), {}).get("kind") == "list"
    return name.removesuffix("s") if is_plural else name


def _hint(name: str, known: Collection[str]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(name, known, n=1)
    return f"Did you mean {close[0]}?" if close else f"They are: {', '.join(known)}."


def given_settings(
    names: Collection[str],
    flags: Mapping[str, Any],
    var: Callable[[str], Any],
    file: Mapping[str, Any],
) -> dict[str, Any]:
    """Those of these settings that the user has set: a flag beats a var, which beats the file."""
    variables = checked_settings({name: value for name in names if (value := var(name)) != ""})
    return {name: value for name, value in {**file, **variables, **flags}.items() if name in names}


def read_settings_file(folder: Path) -> dict[str, Any]:
    """The settings in the folder's rankmart.yml, which is optional."""
    file = folder / SETTINGS_FILE
    if not file.is_file():
        return {}
    import yaml

    try:
        content = yaml.safe_load(file.read_bytes())
    except (yaml.YAMLError, OSError) as error:
        raise SettingsError(f"{file} cannot be read: {' '.join(str(error).split())}") from error
    if content is not None and not isinstance(content, dict):
        raise SettingsError(f"{file} must hold lines of `setting: value`, such as `gain: linear`.")
    return checked_settings(content or {}, file)


def size_in_bytes(memory_limit: str) -> int:
    found = re.fullmatch(r"([0-9]+(?:[.][0-9]+)?) *([MGT])(I?)B?", memory_limit.upper())
    size = found and float(found[1]) * (1024 if found[3] else 1000) ** ("MGT".index(found[2]) + 2)
    if not size or size < _LEAST_MEMORY:
        raise SettingsError(
            f"--memory-limit cannot be {memory_limit!r}. Give 500MB or more, such as 1GB."
        )
    return int(size)


def _checked(definition: Mapping[str, Any], value: Any, where: str) -> Any:
    # pydantic's core alone, since importing all of it would double the time of `rankmart gate`.
    from pydantic_core import SchemaValidator, ValidationError
    from pydantic_core import core_schema as schema

    kind = definition["kind"]
    limits: dict[str, Any] = {"ge": definition.get("min"), "le": definition.get("max")}
    text = schema.str_schema(coerce_numbers_to_str=True)
    types: dict[str, Any] = {
        "text": schema.literal_schema(definition["choices"]) if "choices" in definition else text,
        "integer": schema.int_schema(**limits),
        "number": schema.float_schema(**limits, allow_inf_nan=False),
        "boolean": schema.bool_schema(),
        "list": schema.list_schema(text),
        "rules": schema.list_schema(text),
        "mapping": schema.dict_schema(text, text),
    }
    if isinstance(value, Path):
        value = str(value)
    if kind == "rules":
        value = [
            rule
            for item in _entries(value, split=False)
            for rule in (
                [f"{k}={v}" for k, v in item.items()] if isinstance(item, Mapping) else [item]
            )
        ]
    if kind in ("list", "mapping") and not isinstance(value, Mapping):
        value = _entries(value, split=not definition.get("commas"))
        if kind == "mapping":
            value = _pairs(value, where)
    try:
        return SchemaValidator(types[kind]).validate_python(value)
    except ValidationError as error:
        wanted = error.errors()[0]["msg"].replace("Input should", "It should")
        raise SettingsError(f"{where} cannot be {value!r}. {wanted}.") from error


def _entries(value: Any, split: bool) -> list[Any]:
    entries: list[Any] = []
    for item in value if isinstance(value, list | tuple) else [value]:
        if isinstance(item, str):
            entries += filter(None, map(str.strip, item.split(",") if split else [item]))
        else:
            entries.append(item)
    return entries


def _pairs(entries: list[Any], where: str) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for entry in entries:
        name, _, value = map(str.strip, str(entry).partition("="))
        if not name or not value:
            raise SettingsError(f"{where} takes NAME=VALUE, and {entry!r} is not of that form.")
        if pairs.setdefault(name, value) != value:
            raise SettingsError(f"{where} gives {name} twice. Keep one.")
    return pairs
