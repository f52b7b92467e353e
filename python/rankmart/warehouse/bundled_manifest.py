"""The parse of the bundled project, kept between commands and cut down to what a run needs."""

import hashlib
import os
import pickle
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from dbt.contracts.graph.manifest import Manifest
from dbt.contracts.graph.nodes import ModelNode, SeedNode

from rankmart.common.cache import cache_dir
from rankmart.common.project import PROJECT_DIR
from rankmart.warehouse.dbt_runner import Dbt, unpack

_KEPT_MANIFESTS = 3
_DISPATCHED = re.compile(r"\b(default|duckdb)__")
# dbt's own Python calls the macros in these files by name.
_CALLED_BY_DBT = re.compile(r"adapters|get_custom_name|seed|catalog|python_model|relations/drop")


def bundled_manifest(dbt: Dbt) -> Manifest:
    """dbt's own partial parse would start anew for each database file, which takes seconds."""
    folder = cache_dir()
    if folder is None:
        return _slim(unpack(dbt.parse()))
    # A pickle loads ten times as fast as dbt's own format, and is as private as Python's bytecode.
    file = folder / f"manifest-{_project_digest()}.pickle"
    with suppress(OSError):
        checksum, _, content = file.read_bytes().partition(b"\n")
        if checksum == _checksum(content):
            manifest: Manifest = pickle.loads(content)
            return manifest
    manifest = _slim(unpack(dbt.parse()))
    content = pickle.dumps(manifest)
    with suppress(OSError):
        file.write_bytes(_checksum(content) + b"\n" + content)
        for old in sorted(folder.glob("manifest-*"), key=os.path.getmtime)[:-_KEPT_MANIFESTS]:
            old.unlink()
    return manifest


def _slim(manifest: Manifest) -> Manifest:
    """dbt wraps every macro twice for each model, and walks every node at each start."""
    nodes: dict[str, Any] = {
        id_: node for id_, node in manifest.nodes.items() if isinstance(node, ModelNode | SeedNode)
    }
    for node in nodes.values():
        node.description = ""
        for column in node.columns.values():
            column.description = ""
    slim = Manifest(
        nodes=nodes,
        sources=manifest.sources,
        macros={macro.unique_id: macro for macro in _reachable_macros(manifest)},
        metadata=manifest.metadata,
    )
    slim.flat_graph = {}
    return slim


def _reachable_macros(manifest: Manifest) -> Iterator[Any]:
    """By the words in their source, since a dispatch names a macro only in a string."""
    by_name: dict[str, list[Any]] = {}
    words = set()
    for macro in manifest.macros.values():
        name = _DISPATCHED.sub("", macro.name)
        by_name.setdefault(name, []).append(macro)
        file = Path(macro.original_file_path).as_posix()
        if macro.package_name == "rankmart" or _CALLED_BY_DBT.search(file):
            words.add(name)
    for node in manifest.nodes.values():
        words.update(re.findall(r"\w+", node.raw_code))
    while words:
        for macro in by_name.pop(words.pop(), []):
            words.update(re.findall(r"\w+", _DISPATCHED.sub("", macro.macro_sql)))
            yield macro


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()


def _project_digest() -> str:
    packages = ("dbt-core", "dbt-common", "dbt-adapters", "dbt-duckdb")
    digest = hashlib.sha256(" ".join([sys.version, *map(version, packages)]).encode())
    files = [PROJECT_DIR / "dbt_project.yml", Path(__file__)]
    for folder in ("macros", "models", "seeds"):
        files += sorted((PROJECT_DIR / folder).rglob("*.*"))
    for file in files:
        digest.update(os.fsencode(file) + file.read_bytes())
    return digest.hexdigest()[:24]
