"""The inputs of ../shared/verdicts, on which the gate must not pass, and their controls."""

import json
import shutil

import pytest
from click.testing import CliRunner

from rankmart.cli import main
from support.bare_steps import run_as_bare_builds
from support.commands import write
from support.shared import SHARED

FILE = SHARED / "verdicts" / "cases.json"
CASES = json.loads(FILE.read_text(encoding="utf-8")) if FILE.is_file() else []
# A bare build has no rankmart.yml and no other command.
BARE = [
    case
    for case in CASES
    if "rankmart.yml" not in case and all(s["args"].startswith("evaluate") for s in case["steps"])
]


def test_the_cases_are_found(shared):
    assert len(CASES) > len(BARE) > 0


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_under_the_cli(shared, case):
    shutil.copytree(shared / "verdicts", ".", dirs_exist_ok=True)
    if "rankmart.yml" in case:
        write("rankmart.yml", case["rankmart.yml"])
    for step in case["steps"]:
        result = CliRunner().invoke(main, step["args"].split(), catch_exceptions=False)
        assert result.exit_code in step["exit"], result.output


@pytest.mark.parametrize(
    ("target", "case"),
    [
        pytest.param(target, case, id=f"{target}-{case['name']}")
        for target in ("duckdb", "postgres")
        for case in BARE
    ],
    indirect=["target"],
)
def test_under_a_bare_dbt_build(shared, target, case):
    run_as_bare_builds(target, shared / "verdicts", case["steps"])
