"""Times `rankmart evaluate` on a warehouse, through a dbt project that holds only the package."""

import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import yaml

from contenders import Bench, evaluate_command
from processes import Timed, timed
from workloads import Workload

ROOT = Path(__file__).parents[2]


def write_project(
    folder: Path, output: Mapping[str, object], variables: Mapping[str, object] = {}
) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "dbt_packages").mkdir(parents=True)
    (folder / "dbt_packages" / "rankmart").symlink_to(ROOT)
    files = {
        "dbt_project.yml": {
            "name": "bench",
            "profile": "bench",
            "version": "1.0.0",
            "vars": variables,
        },
        "packages.yml": {"packages": [{"local": str(ROOT)}]},
        "profiles.yml": {
            "bench": {"target": "it", "outputs": {"it": {**output, "schema": "bench"}}}
        },
    }
    for name, content in files.items():
        (folder / name).write_text(yaml.safe_dump(content))


def evaluate_in(project: Path, bench: Bench, workload: Workload) -> Timed:
    """Its output is the means."""
    location = ["--project-dir", project]
    result = timed([*evaluate_command(workload), *location], project)
    return result._replace(output=replace(bench, folder=project).means(*location))
