"""Turns a spec such as `mock=noise=0.2,seed=1` into a judge that can be called."""

import pkgutil
import re
import sys
from collections.abc import Sequence
from importlib.metadata import entry_points
from pathlib import Path

from rankmart.common.macros import macro_constant
from rankmart.errors import SettingsError
from rankmart.judges.answers import Purpose
from rankmart.judges.caller import Caller
from rankmart.judges.cross_encoder import CrossEncoderJudge
from rankmart.judges.interface import Judge
from rankmart.judges.mock import MockJudge
from rankmart.judges.objects import OBJECTS, STATE
from rankmart.judges.python_caller import PythonCaller

ENTRY_POINT_GROUP = "rankmart.judges"
_BUNDLED = {"mock": MockJudge, "cross-encoder": CrossEncoderJudge}
_SQL_PROVIDERS = macro_constant("sql_providers")


def python_specs(specs: Sequence[str]) -> list[str]:
    """Leaves out the judges that the warehouse calls through a SQL function."""
    return [spec for spec in specs if split_spec(spec)[0].strip() not in _SQL_PROVIDERS]


def make_panel(
    specs: Sequence[str], purpose: Purpose, guidelines: str | None = None
) -> list[Caller]:
    panel = [make_caller(spec, purpose, guidelines) for spec in python_specs(specs)]
    for place, caller in enumerate(panel):
        for other in panel[:place]:
            if other.identity() == caller.identity():
                raise SettingsError(
                    f"{other.spec} and {caller.spec} are the same judge, whose vote would count"
                    " twice. Drop one, or give each its own seed=N."
                )
            if other.name == caller.name:
                raise SettingsError(
                    f"{other.spec} and {caller.spec} are both named {caller.name}."
                    " Add name=NAME to one of them."
                )
    return panel


def make_caller(spec: str, purpose: Purpose, guidelines: str | None = None) -> Caller:
    provider, entries = split_spec(spec)
    caller: Caller
    if provider == "openai":
        from rankmart.judges.openai_caller import OpenAICaller

        if not entries or "=" in entries[0]:
            raise SettingsError(f"The judge {spec} names no model. Write openai=MODEL.")
        options = spec_options(spec, entries[1:])
        name = options.pop("name", entries[0])
        caller = OpenAICaller(entries[0], options, purpose, guidelines)
    else:
        if provider == "cross-encoder" and entries and "=" not in entries[0]:
            entries[0] = f"model={entries[0]}"
        options = spec_options(spec, entries)
        name = options.pop("name", "") or _default_name(provider, options, spec)
        caller = PythonCaller(_python_judge(spec, provider, options, purpose), provider, options)
    caller.spec, caller.name, caller.purpose = spec, name, purpose
    return caller


def split_spec(spec: str) -> tuple[str, list[str]]:
    """The kind of judge, and the entries that follow it."""
    provider, *rest = re.split("[=,]", spec, maxsplit=1)
    return provider, [entry.strip() for entry in "".join(rest).split(",") if entry.strip()]


def spec_options(spec: str, entries: Sequence[str]) -> dict[str, str]:
    options: dict[str, str] = {}
    for entry in entries:
        name, _, value = map(str.strip, entry.partition("="))
        if not value or name in options:
            raise SettingsError(f"In the spec {spec}, write {entry} once, as OPTION=VALUE.")
        options[name] = value
    return options


def _default_name(provider: str, options: dict[str, str], spec: str) -> str:
    shown = {k: v for k, v in options.items() if k != STATE or spec not in OBJECTS}
    listed = ",".join(f"{name}={value}" for name, value in sorted(shown.items()))
    return provider.rpartition(":")[2] + (f"({listed})" if listed else "")


def _python_judge(spec: str, provider: str, options: dict[str, str], purpose: Purpose) -> Judge:
    judge_class = type(OBJECTS[spec]) if spec in OBJECTS else _find_class(provider)
    if not (isinstance(judge_class, type) and issubclass(judge_class, Judge)):
        raise SettingsError(f"The judge {provider} must be a subclass of rankmart.judges.Judge.")
    method = "grade" if purpose == "pointwise" else "compare"
    methods = [method, "grade_batch"] if purpose == "pointwise" else [method]
    if all(getattr(judge_class, name) is getattr(Judge, name) for name in methods):
        raise SettingsError(
            f"The judge {provider} needs a {method}() method for {purpose} judging."
        )
    if spec in OBJECTS:
        return OBJECTS[spec]
    try:
        return judge_class(**options)
    except Exception as error:
        raise SettingsError(
            f"The judge {provider} cannot start with {options}: {error}."
        ) from error


def _find_class(provider: str) -> object:
    if provider in _BUNDLED:
        return _BUNDLED[provider]
    installed = entry_points(group=ENTRY_POINT_GROUP)
    if ":" not in provider and provider not in installed.names:
        in_sql = (each["form"] for each in _SQL_PROVIDERS.values())
        known = ", ".join(
            ["openai=MODEL", *in_sql, *_BUNDLED, "module:Class", *sorted(installed.names)]
        )
        raise SettingsError(f"There is no judge called {provider}. Use one of: {known}.")
    try:
        if ":" not in provider:
            return installed[provider].load()
        # The folder is added as `python -m` adds it, but last, so that a stray file hides no
        # library.
        if str(Path.cwd()) not in sys.path:
            sys.path.append(str(Path.cwd()))
        return pkgutil.resolve_name(provider)
    except Exception as error:
        raise SettingsError(f"The judge {provider} cannot be imported: {error}.") from error
