"""Checks flags and rankmart.yml against the definitions in the dbt project.

Defaults and precedence are applied there, so that a bare `dbt build` gets the same ones.
"""

from collections.abc import Callable, Collection, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal

from rankmart._project import macro_constant
from rankmart.errors import SettingsError

DEFINITIONS: dict[str, dict[str, Any]] = macro_constant(
    "settings/setting_definitions.sql", "setting_definitions"
)
GATE_SETTINGS = [name for name, definition in DEFINITIONS.items() if definition.get("gate")]
RULE_SETTINGS = [name for name in GATE_SETTINGS if DEFINITIONS[name]["kind"] == "rules"]
SETTINGS_FILE = "rankmart.yml"


def flag_name(setting: str) -> str:
    return "--" + setting.replace("_", "-")


def checked_settings(given: Mapping[str, Any], file: Path | None = None) -> dict[str, Any]:
    """The settings that were really given, each in its own type."""
    checked = {}
    for key, value in given.items():
        name = str(key).replace("-", "_")
        if DEFINITIONS.get(name.removesuffix("s"), {}).get("kind") == "list":
            name = name.removesuffix("s")
        where = f"{key} in {file}" if file else flag_name(name)
        if name not in DEFINITIONS:
            close = get_close_matches(name, DEFINITIONS, n=1)
            hint = f"Did you mean {close[0]}?" if close else f"They are: {', '.join(DEFINITIONS)}."
            raise SettingsError(f"{where} is not a setting. {hint}")
        if value == "" or (isinstance(value, list | tuple) and "" in value):
            raise SettingsError(f"{where} is empty. Give it a value, or leave it out.")
        if value not in (None, ()):
            checked[name] = _checked(DEFINITIONS[name], value, where)
    return checked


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


def _checked(definition: Mapping[str, Any], value: Any, where: str) -> Any:
    from pydantic import ConfigDict, Field, TypeAdapter, ValidationError

    kind = definition["kind"]
    limits = Field(ge=definition.get("min"), le=definition.get("max"), allow_inf_nan=False)
    types: dict[str, Any] = {
        "text": Literal[tuple(definition["choices"])] if "choices" in definition else str,
        "integer": Annotated[int, limits],
        "number": Annotated[float, limits],
        "boolean": bool,
        "list": list[str],
        "rules": list[str],
        "mapping": dict[str, str],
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
        adapter = TypeAdapter(types[kind], config=ConfigDict(coerce_numbers_to_str=True))
        return adapter.validate_python(value)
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
