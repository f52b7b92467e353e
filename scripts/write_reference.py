"""Writes the pages of docs/ that only list what the dbt project defines."""

from collections.abc import Iterator
from typing import Any

import yaml

from rankmart.common.project import PROJECT_DIR
from rankmart.common.settings import DEFINITIONS, flag_name

MARK = "<!-- The rest is written by `make reference`. -->\n"


def settings_table() -> Iterator[str]:
    yield "| Flag | Default | Meaning |\n|---|---|---|"
    for name, definition in DEFINITIONS.items():
        default = definition["default"]
        shown = ", ".join(default) if isinstance(default, list | dict) else str(default).lower()
        choices = f" One of: {', '.join(definition['choices'])}." if "choices" in definition else ""
        shown = "" if default is None else shown
        yield f"| `{flag_name(name)}` | {shown} | {definition['help']}{choices} |"


def result_tables() -> Iterator[str]:
    yield "| Table | What it holds | Columns |\n|---|---|---|"
    models: list[dict[str, Any]] = []
    for file in sorted((PROJECT_DIR / "models" / "marts").rglob("*.yml")):
        models += yaml.safe_load(file.read_text(encoding="utf-8")).get("models", [])
    for model in sorted(models, key=lambda model: model["name"]):
        columns = ", ".join(column["name"] for column in model["columns"])
        yield f"| `{model['name']}` | {model['description'].strip()} | {columns} |"


def pages() -> Iterator[tuple[str, str]]:
    for name, table in (("settings.md", settings_table), ("tables.md", result_tables)):
        introduction = (PROJECT_DIR / "docs" / name).read_text(encoding="utf-8").partition(MARK)[0]
        yield name, introduction + MARK + "\n" + "\n".join(table()) + "\n"


if __name__ == "__main__":
    for name, text in list(pages()):
        (PROJECT_DIR / "docs" / name).write_text(text, encoding="utf-8")
