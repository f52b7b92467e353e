"""Runs the dbt project that ships with the CLI on a DuckDB file."""

import json
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from rankmart.common.project import PROJECT_DIR
from rankmart.errors import WarehouseError
from rankmart.warehouse.bundled_manifest import bundled_manifest
from rankmart.warehouse.connection import Connection, Table
from rankmart.warehouse.dbt_runner import Dbt
from rankmart.warehouse.duckdb_file import CATALOG, client_settings, open_file
from rankmart.warehouse.selection import draft, feature, selected

# Drafts are replaced by the next build, and nothing reads them in their stored order.
_FOR_DRAFTS = "set force_compression = 'uncompressed'; set preserve_insertion_order = false"
_AFTER_DRAFTS = "reset force_compression; reset preserve_insertion_order"


@contextmanager
def drafted(
    path: Path, instance: str, request: Mapping[str, Any], models: Sequence[str], verbose: bool
) -> Iterator[Connection]:
    """Builds into draft tables, and yields a connection that takes those for the models."""
    with tempfile.TemporaryDirectory(prefix="rankmart-") as profiles_dir:
        Path(profiles_dir, "profiles.yml").write_text(_profile(path, instance), encoding="utf-8")
        dbt = Dbt(
            [
                *("--project-dir", str(PROJECT_DIR), "--profiles-dir", profiles_dir),
                *("--profile", "rankmart", "--target", "file"),
            ],
            verbose,
        )
        manifest = bundled_manifest(dbt)
        nodes = selected(manifest, models).values()
        drafts = draft(nodes)
        idle = {n.name: n for n in nodes if feature(n) in request.get("idle_features", ())}
        with open_file(path, False, instance) as connection:
            _create_empty(connection, idle.values(), drafts)
            try:
                connection.execute(_FOR_DRAFTS)
                if request.get("seed_demo"):
                    dbt.run(["seed", "--full-refresh"], manifest, request)
                dbt.run_models((node for node in nodes if node.name not in idle), manifest, request)
                connection.models = drafts
                yield connection
            finally:
                with suppress(WarehouseError), connection.transaction():
                    connection.drop(drafts.values())
                    connection.execute(_AFTER_DRAFTS)


def _create_empty(
    connection: Connection, nodes: Iterable[Any], drafts: Mapping[str, Table]
) -> None:
    """An unused feature's models would come out empty, at 50 ms each. A test holds them to that."""
    with connection.transaction():
        for node in nodes:
            columns = ", ".join(f'"{c.name}" {c.data_type}' for c in node.columns.values())
            if node.name in drafts:
                table = f"or replace table {connection.render(drafts[node.name])}"
            else:
                table = f"table if not exists {connection.ref(node.name)}"
            connection.execute(f"create {table} ({columns})")


def _profile(path: Path, instance: str) -> str:
    def literally(text: str) -> str:
        """dbt renders a profile as Jinja, and a path may hold braces."""
        return "{% raw %}" + text + "{% endraw %}"

    settings = client_settings(path)
    output = {
        "type": "duckdb",
        "path": instance,
        "attach": [{"path": literally(str(path)), "alias": CATALOG}],
        "database": CATALOG,
        "config_options": {**settings, "temp_directory": literally(settings["temp_directory"])},
    }
    profile = {"rankmart": {"target": "file", "outputs": {"file": output}}}
    return json.dumps(profile, ensure_ascii=False)
