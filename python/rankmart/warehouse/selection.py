"""Picks our models out of a manifest, and points them at draft tables."""

from collections.abc import Iterable, Sequence
from typing import Any

from dbt.contracts.graph.manifest import Manifest
from dbt.contracts.graph.nodes import ModelNode, SnapshotNode

from rankmart.warehouse.connection import Table


def our_models(manifest: Manifest) -> dict[str, Any]:
    return {
        node.name: node
        for node in manifest.nodes.values()
        if node.package_name == "rankmart" and isinstance(node, ModelNode)
    }


def selected(manifest: Manifest, names: Sequence[str]) -> dict[str, Any]:
    """By unique id. A model comes with all of ours that it needs, and a feature alone."""
    ours = our_models(manifest)
    by_id = {node.unique_id: node for node in ours.values()}
    found = {id_: node for id_, node in by_id.items() if not names or feature(node) in names}
    pending = [ours[name] for name in names if name in ours]
    while pending:
        node = pending.pop()
        if node.unique_id not in found:
            found[node.unique_id] = node
            pending += [by_id[parent] for parent in node.depends_on.nodes if parent in by_id]
    return found


def dependants(manifest: Manifest, ids: Iterable[str]) -> list[Any]:
    """The user's models and snapshots that read these, directly or through each other."""
    theirs = {
        id_: node
        for id_, node in manifest.nodes.items()
        if node.package_name != "rankmart" and isinstance(node, ModelNode | SnapshotNode)
    }
    reached = set(ids)
    while more := {i for i in theirs.keys() - reached if reached & {*theirs[i].depends_on_nodes}}:
        reached |= more
    return [node for id_, node in theirs.items() if id_ in reached]


def feature(node: Any) -> str:
    """Below each layer, a folder holds the models of one feature."""
    return str(node.fqn[-2])


def draft(nodes: Iterable[Any]) -> dict[str, Table]:
    """Says where the drafts will be. History is only appended to, so it has none."""
    tables = {}
    for node in nodes:
        if node.config.materialized not in ("ephemeral", "rankmart_append"):
            node.alias = f"draft_{node.name}"
            tables[node.name] = Table(node.database, node.schema, node.alias)
        if node.config.materialized == "table":
            node.config.materialized = "rankmart_draft"
    return tables
