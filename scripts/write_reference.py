"""Writes the pages of docs/ that only list what the dbt project and the CLI define."""

import inspect
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import click
import yaml

from rankmart.cli import main, options
from rankmart.common.macros import Macros
from rankmart.common.project import PROJECT_DIR
from rankmart.common.settings import DEFINITIONS, flag_name
from rankmart.warehouse.engine.graph import MODELS

_MAIN_TABLES = (
    "comparisons system_metrics segment_metrics query_metrics query_deltas gate cautions evidence"
    " estimates coverage results labels queries trend history evaluations"
)
MARK = "<!-- The rest is written by `make reference`. -->\n"


def settings_table() -> Iterator[str]:
    yield "| Flag | Default | Meaning |\n|---|---|---|"
    for name, definition in DEFINITIONS.items():
        default = definition["default"]
        shown = ", ".join(default) if isinstance(default, list | dict) else str(default).lower()
        choices = (
            f" One of: {', '.join(definition['choices'])}."
            if definition.get("choices") and definition["kind"] == "text"
            else ""
        )
        shown = "" if default is None else shown
        yield f"| `{flag_name(name)}` | {shown} | {definition['help']}{choices} |"


def result_tables() -> Iterator[str]:
    described: dict[str, Any] = {}
    for file in (PROJECT_DIR / "models" / "marts").rglob("*.yml"):
        models = yaml.safe_load(file.read_text(encoding="utf-8")).get("models", [])
        described |= {model["name"]: model["description"].strip() for model in models}

    def section(title: str, names: Iterable[str], introduction: str = "") -> Iterator[str]:
        yield f"## {title}\n" + (f"\n{introduction}\n" if introduction else "")
        yield "| Table | What it holds | Columns |\n|---|---|---|"
        for name in names:
            yield f"| `{name}` | {described[name]} | {', '.join(MODELS[name].columns)} |"

    main_tables = [f"rankmart__{name}" for name in _MAIN_TABLES.split()]
    others = sorted(described.keys() - set(main_tables))
    yield from section("The main tables", main_tables, "Only the gate's belongs to a feature.")
    yield ""
    yield from section("The rest of the core", (n for n in others if not MODELS[n].feature))
    for feature, definition in Macros().feature_definitions().items():
        if names := [name for name in others if MODELS[name].feature == feature]:
            yield ""
            yield from section(f"Feature: {feature}", names, f"{definition['help']}.")


def features_table() -> Iterator[str]:
    yield "| Feature | Adds | Models | Needed by | Switches on too |\n|---|---|---|---|---|"
    counts = Counter(model.feature for model in MODELS.values())
    core = "Labels, metrics, segments, comparisons, cautions and history"
    yield f"| The core | {core} | {counts[None]} | | |"
    for name, definition in Macros().feature_definitions().items():
        others = ", ".join(definition.get("brings", []))
        needs = ", ".join(definition.get("inputs", []) + definition.get("settings", []))
        yield f"| `{name}` | {definition['help']} | {counts[name]} | {needs} | {others} |"


def commands() -> Iterator[str]:
    groups = {
        "input flags": _flags_of(options.INPUTS),
        "location flags": _flags_of(options.LOCATION),
    }
    settings = {flag_name(name) for name in DEFINITIONS}
    listed = dict(_leaves(main, "rankmart"))
    yield "| Command | Does |\n|---|---|"
    for path, command in listed.items():
        yield f"| [`{path}`](#{path.replace(' ', '-')}) | {_paragraphs(command)[0]} |"
    for title, flags in groups.items():
        yield f"\n## {title.capitalize()}\n"
        yield from _flag_table(flags.values())

    for path, command in listed.items():
        usage = " ".join(command.collect_usage_pieces(click.Context(command)))
        yield f"\n## {path}\n\n`{path} {usage}`\n"
        yield "\n\n".join(_paragraphs(command))
        own = {p.opts[0]: p for p in command.params if isinstance(p, click.Option)}
        shared = []
        if settings <= own.keys():
            shared.append("every [setting](settings.md)")
            own = {flag: option for flag, option in own.items() if flag not in settings}
        for title, flags in groups.items():
            if flags.keys() <= own.keys():
                shared.append(f"the [{title}](#{title.replace(' ', '-')})")
                own = {flag: option for flag, option in own.items() if flag not in flags}
        if own:
            yield ""
            yield from _flag_table(own.values())
        if shared:
            listing = " and ".join(filter(None, [", ".join(shared[:-1]), shared[-1]]))
            yield f"\nIt {'also ' * bool(own)}takes {listing}."


def _leaves(command: click.Command, path: str) -> Iterator[tuple[str, click.Command]]:
    if isinstance(command, click.Group):
        for name, subcommand in command.commands.items():
            yield from _leaves(subcommand, f"{path} {name}")
    else:
        yield path, command


def _paragraphs(command: click.Command) -> list[str]:
    text = (command.help or "").replace("*", "\\*")
    return [
        # click's mark for lines that are not to be wrapped.
        f"```text\n{part[2:]}\n```" if part.startswith("\b") else " ".join(part.split())
        for part in inspect.cleandoc(text).split("\n\n")
    ]


def _flags_of(group: Iterable[Any]) -> dict[str, click.Option]:
    command = click.command("group")(options.with_options(group)(lambda: None))
    return {p.opts[0]: p for p in command.params if isinstance(p, click.Option)}


def _flag_table(flags: Iterable[click.Option]) -> Iterator[str]:
    yield "| Flag | Meaning |\n|---|---|"
    for option in flags:
        if record := option.get_help_record(click.Context(main)):
            spelling, meaning = (" ".join(cell.split()).replace("|", "\\|") for cell in record)
            yield f"| `{spelling}` | {meaning} |"


def pages() -> Iterator[tuple[str, str]]:
    for name, table in {
        "settings.md": settings_table,
        "features.md": features_table,
        "tables.md": result_tables,
        "cli.md": commands,
    }.items():
        introduction = (PROJECT_DIR / "docs" / name).read_text(encoding="utf-8").partition(MARK)[0]
        yield name, introduction + MARK + "\n" + "\n".join(table()) + "\n"


if __name__ == "__main__":
    for name, text in list(pages()):
        (PROJECT_DIR / "docs" / name).write_text(text, encoding="utf-8")
