"""The models and seeds, as `dbt parse` found them. `make graph` writes their file."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

GRAPH_FILE = Path(__file__).with_name("graph.json")


class Model(NamedTuple):
    name: str
    # From the root of the dbt project.
    path: str
    materialized: str
    feature: str | None
    tags: list[str]
    parents: list[str]
    # Each column's type, as the macro type_name takes it. Only public and Python models declare
    # them.
    columns: dict[str, str]

    @property
    def is_public(self) -> bool:
        return self.name.startswith("rankmart__")

    @property
    def is_python(self) -> bool:
        return self.path.endswith(".py")

    @property
    def is_appended(self) -> bool:
        return self.materialized == "rankmart_append"


_GRAPH = json.loads(GRAPH_FILE.read_text(encoding="utf-8"))
MODELS = {name: Model(name, **facts) for name, facts in _GRAPH["models"].items()}
# The columns and types of each seed.
SEEDS: dict[str, dict[str, str]] = _GRAPH["seeds"]


def select_models(selectors: Sequence[str], is_on: Callable[[str], bool]) -> dict[str, Model]:
    """As in dbt, a selector is +NAME or tag:NAME, and none means all."""
    enabled = {m.name: m for m in MODELS.values() if m.feature is None or is_on(m.feature)}
    chosen = {
        name
        for name, model in enabled.items()
        if not selectors or any(f"tag:{tag}" in selectors for tag in model.tags)
    }
    pending = [selector[1:] for selector in selectors if selector.startswith("+")]
    while pending:
        if (name := pending.pop()) in enabled and name not in chosen:
            chosen.add(name)
            pending += enabled[name].parents
    return {name: model for name, model in enabled.items() if name in chosen}
