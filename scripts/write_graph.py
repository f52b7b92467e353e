"""Writes the graph that rankmart's own runner follows, from a stock `dbt parse`.

    python scripts/write_graph.py

`make graph` runs it. A test fails while the file is out of date.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path, PurePath
from typing import Any

from rankmart.common.macros import macro_constant
from rankmart.common.project import PROJECT_DIR

FILE = PROJECT_DIR / "python" / "rankmart" / "warehouse" / "engine" / "graph.json"
_FEATURES = macro_constant("feature_definitions")


def parse() -> Any:
    with tempfile.TemporaryDirectory() as folder:
        command = [str(Path(sys.executable).with_name("dbt")), "parse", "--quiet", "--warn-error"]
        command += ["--target-path", folder, "--log-path", folder]
        environment = os.environ | {"RANKMART_DB": ":memory:"}
        subprocess.run(command, cwd=PROJECT_DIR, env=environment, check=True)
        return json.loads(Path(folder, "manifest.json").read_text(encoding="utf-8"))


def graph_of(manifest: Any) -> str:
    """As JSON with one line for each model, so that a change reads well in a diff."""
    nodes = sorted(manifest["nodes"].values(), key=lambda node: node["name"])
    parts = {
        "models": {n["name"]: _model(n) for n in nodes if n["resource_type"] == "model"},
        "seeds": {
            n["name"]: n["config"]["column_types"] for n in nodes if n["resource_type"] == "seed"
        },
    }
    sections = [
        f'"{part}": {{\n' + ",\n".join(f'  "{k}": {json.dumps(v)}' for k, v in entries.items())
        for part, entries in parts.items()
    ]
    return "{" + "\n},\n".join(sections) + "\n}}\n"


def _model(node: Any) -> dict[str, Any]:
    path = PurePath(node["original_file_path"])
    parents = [id_.split(".") for id_ in node["depends_on"]["nodes"]]
    return {
        "path": path.as_posix(),
        "materialized": node["config"]["materialized"],
        "feature": next((folder for folder in path.parts if folder in _FEATURES), None),
        "tags": sorted(node["tags"]),
        "parents": sorted({name for kind, *_, name in parents if kind == "model"}),
        "columns": {name: column["data_type"] for name, column in node["columns"].items()},
    }


if __name__ == "__main__":
    FILE.write_text(graph_of(parse()), encoding="utf-8")
