"""Lists all that a user's program may rely on, so that a change to it shows in the diff.

    python scripts/write_surface.py

It rewrites tests/promises/surface.txt, and `make reference` runs it.
"""

import dataclasses
import inspect
import re
from collections.abc import Iterator
from importlib import import_module
from typing import Any, get_args, get_type_hints

import click
import yaml

from rankmart.cli import main
from rankmart.common.macros import Macros, input_kinds, macro_constant
from rankmart.common.project import PROJECT_DIR
from rankmart.common.settings import DEFINITIONS

RECORD = PROJECT_DIR / "tests" / "promises" / "surface.txt"
_MODULES = ("", ".judges", ".evals", ".evals.llm", ".evals.scorers")


def surface() -> str:
    """Each line is a subject, a colon and its members."""
    lines = {*_flags(main, "rankmart"), *_dbt(), *_action()}
    for module in map(import_module, (f"rankmart{name}" for name in _MODULES)):
        for name in module.__all__:
            members = " ".join(_members(getattr(module, name)))
            lines.add(f"python {module.__name__}.{name}: {members}".strip())
    split = sorted(line.split(":", 1) for line in lines)
    return "".join(
        " ".join([f"{subject}:", *sorted(set(members.split()))]) + "\n"
        for subject, members in split
    )


def _members(thing: Any) -> Iterator[str]:
    if inspect.isclass(thing):
        if dataclasses.is_dataclass(thing):
            yield from (field.name for field in dataclasses.fields(thing) if field.name[0] != "_")
        yield from (name for name in vars(thing) if name[0] != "_")
    elif inspect.isfunction(thing):
        for place, parameter in enumerate(inspect.signature(thing).parameters.values(), start=1):
            if parameter.kind is parameter.VAR_KEYWORD and (
                typed := get_args(parameter.annotation)
            ):
                yield from get_type_hints(typed[0])
            else:
                is_placed = parameter.kind is parameter.POSITIONAL_OR_KEYWORD
                yield f"{place}.{parameter.name}" if is_placed else parameter.name


def _flags(command: click.Command, path: str) -> Iterator[str]:
    if isinstance(command, click.Group):
        for name, subcommand in command.commands.items():
            yield from _flags(subcommand, f"{path} {name}")
        return
    options = [option for option in command.params if isinstance(option, click.Option)]
    flags = [flag for option in options for flag in option.opts + option.secondary_opts]
    for option in options:
        if isinstance(option.type, click.Choice):
            flags += [f"{option.opts[0]}={choice}" for choice in option.type.choices]
    yield f"command {path}: {' '.join(flags)}"


def _dbt() -> Iterator[str]:
    others = Macros().other_vars()
    yield f"vars: {' '.join([*input_kinds(), *others, *DEFINITIONS])}"
    yield f"metrics: {' '.join(macro_constant('metric_registry'))}"
    yield f"features: {' '.join(Macros().feature_definitions())}"
    for name, definition in DEFINITIONS.items():
        if "choices" in definition:
            yield f"setting {name}: {' '.join(definition['choices'])}"
    macro = (PROJECT_DIR / "macros" / "query_metrics.sql").read_text(encoding="utf-8")
    (arguments,) = re.findall(r"macro query_metrics\((.*?)\)", macro, re.DOTALL)
    yield f"macro query_metrics: {' '.join(a.split('=')[0].strip() for a in arguments.split(','))}"
    for file in (PROJECT_DIR / "models" / "marts").rglob("*.yml"):
        for model in yaml.safe_load(file.read_text(encoding="utf-8")).get("models", []):
            yield f"table {model['name']}: {' '.join(c['name'] for c in model['columns'])}"


def _action() -> Iterator[str]:
    action = yaml.safe_load((PROJECT_DIR / "action.yml").read_text(encoding="utf-8"))
    yield from (f"action {part}: {' '.join(action[part])}" for part in ("inputs", "outputs"))


if __name__ == "__main__":
    RECORD.write_text(surface(), encoding="utf-8")
