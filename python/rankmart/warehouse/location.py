"""Which target the arguments of a command name."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rankmart.errors import SettingsError
from rankmart.warehouse.file_target import FileTarget
from rankmart.warehouse.target import PathLike, Target

DEFAULT_DB = "rankmart.duckdb"
LOCATION = ("db", "project_dir", "profiles_dir", "target", "vars", "defer", "state", "verbose")


def split_location(arguments: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The arguments of `find_target`, and the others."""
    others = dict(arguments)
    return {name: others.pop(name) for name in LOCATION if name in others}, others


def find_target(
    db: PathLike | None = None,
    project_dir: PathLike | None = None,
    profiles_dir: PathLike | None = None,
    target: str | None = None,
    vars: str | None = None,
    defer: bool | None = None,
    state: PathLike | None = None,
    verbose: bool = False,
) -> Target:
    if not defer and all(
        given is None for given in (project_dir, profiles_dir, target, vars, state)
    ):
        if str(db) == ":memory:":
            raise SettingsError("--db must name a file, since results are read back from it.")
        return FileTarget(Path(db or DEFAULT_DB).expanduser(), verbose)
    if db is not None:
        raise SettingsError(
            "--db names rankmart's own database, and a dbt project has its own. Give either --db,"
            " or --project-dir, --profiles-dir, --target, --vars, --defer and --state."
        )
    from rankmart.warehouse.project.project_target import ProjectTarget

    return ProjectTarget(
        Path(project_dir or "."), profiles_dir, target, vars, verbose, defer, state
    )
