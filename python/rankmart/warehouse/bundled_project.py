"""Runs the dbt project that ships with the CLI on a DuckDB file."""

import hashlib
import json
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from rankmart._project import PROJECT_DIR, cache_dir
from rankmart.errors import WarehouseError
from rankmart.warehouse.connection import Connection, Table
from rankmart.warehouse.dbt_runner import Dbt, unpack
from rankmart.warehouse.duckdb_connection import CATALOG, client_settings, open_file
from rankmart.warehouse.selection import draft, feature, selected

_KEPT_MANIFESTS = 3


@contextmanager
def drafted(
    path: Path, request: Mapping[str, Any], models: Sequence[str], verbose: bool
) -> Iterator[Connection]:
    """Builds into draft tables, and yields a connection that takes those for the models."""
    with tempfile.TemporaryDirectory(prefix="rankmart-") as profiles_dir:
        Path(profiles_dir, "profiles.yml").write_text(_profile(path), encoding="utf-8")
        dbt = Dbt(
            [
                *("--project-dir", str(PROJECT_DIR), "--profiles-dir", profiles_dir),
                *("--profile", "rankmart", "--target", "file"),
            ],
            verbose,
        )
        manifest = unpack(_cached_manifest(dbt))
        nodes = selected(manifest, models).values()
        drafts = draft(nodes)
        idle = {n.name: n for n in nodes if feature(n) in request.get("idle_features", ())}
        # This waits for a lock and explains a bad file, where dbt would print a page of log.
        with open_file(path, read_only=False) as connection:
            _create_empty(connection, idle.values(), drafts)
        try:
            if request.get("seed_demo"):
                dbt.run(["seed", "--full-refresh"], manifest, request)
            dbt.run_models((node for node in nodes if node.name not in idle), manifest, request)
            with open_file(path, read_only=False) as connection:
                connection.models = drafts
                yield connection
        finally:
            with suppress(WarehouseError), open_file(path, read_only=False) as connection:
                connection.drop(drafts.values())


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


def _profile(path: Path) -> str:
    def literally(text: str) -> str:
        """dbt renders a profile as Jinja, and a path may hold braces."""
        return "{% raw %}" + text + "{% endraw %}"

    settings = client_settings(path)
    output = {
        "type": "duckdb",
        "path": ":memory:",
        "attach": [{"path": literally(str(path)), "alias": CATALOG}],
        "database": CATALOG,
        "config_options": {**settings, "temp_directory": literally(settings["temp_directory"])},
    }
    profile = {"rankmart": {"target": "file", "outputs": {"file": output}}}
    return json.dumps(profile, ensure_ascii=False)


def _cached_manifest(dbt: Dbt) -> bytes:
    """dbt's own partial parse would start anew for each database file, which takes seconds."""
    folder = cache_dir()
    if folder is None:
        return dbt.parse()
    file = folder / f"manifest-{_project_digest()}.msgpack"
    with suppress(OSError):
        checksum, _, manifest = file.read_bytes().partition(b"\n")
        if checksum == _checksum(manifest):
            return manifest
    manifest = dbt.parse()
    with suppress(OSError):
        file.write_bytes(_checksum(manifest) + b"\n" + manifest)
        for old in sorted(folder.glob("manifest-*"), key=os.path.getmtime)[:-_KEPT_MANIFESTS]:
            old.unlink()
    return manifest


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()


def _project_digest() -> str:
    digest = hashlib.sha256(f"{version('dbt-core')} {version('dbt-duckdb')}".encode())
    files = [PROJECT_DIR / "dbt_project.yml"]
    for folder in ("macros", "models", "seeds"):
        files += sorted((PROJECT_DIR / folder).rglob("*.*"))
    for file in files:
        digest.update(os.fsencode(file) + file.read_bytes())
    return digest.hexdigest()[:24]
