"""Picks nodes out of a project's manifest, which it only reads."""

from collections.abc import Iterable, Iterator
from typing import Any


def stages(nodes: Iterable[Any]) -> Iterator[tuple[list[Any], list[Any]]]:
    """Yields in turn all the SQL models that can run, and then the Python models that wait for
    them.
    """
    waiting = {node.unique_id: node for node in nodes}

    def take(language: str) -> list[Any]:
        ready = [
            node
            for node in waiting.values()
            if node.language == language and waiting.keys().isdisjoint(node.depends_on.nodes)
        ]
        return [waiting.pop(node.unique_id) for node in ready]

    while waiting:
        sql_models = []
        while more := take("sql"):
            sql_models += more
        yield sql_models, take("python")


def dependants(manifest: Any, ids: Iterable[str]) -> list[Any]:
    """The user's models and snapshots that read these, directly or through each other."""
    theirs = {
        id_: node
        for id_, node in manifest.nodes.items()
        if node.package_name != "rankmart" and node.resource_type in ("model", "snapshot")
    }
    reached = set(ids)
    while more := {i for i in theirs.keys() - reached if reached & {*theirs[i].depends_on.nodes}}:
        reached |= more
    return [node for id_, node in theirs.items() if id_ in reached]
