"""Folders of ../shared/defaults, on which default settings must be right and safe."""

import json
import shutil

import polars as pl
import pytest
from click.testing import CliRunner

from rankmart.cli import main
from support.bare_steps import run_as_bare_builds
from support.commands import rows
from support.shared import SHARED

CASES = sorted(file.parent.name for file in (SHARED / "defaults").glob("*/steps.json"))


def steps(name):
    return json.loads((SHARED / "defaults" / name / "steps.json").read_text("utf-8"))["steps"]


# A plain dbt build has no other command.
BARE = [
    n for n in CASES if all(s.get("args", "evaluate ").startswith("evaluate ") for s in steps(n))
]


def test_the_cases_are_found(shared):
    assert any(name.startswith("control-") for name in CASES)


def grade(step):
    """Stands in for the raters."""
    sheet, truth = (pl.read_csv(step[name], infer_schema=False) for name in ("grade", "truth"))
    graded = sheet.update(truth, on=["query_id", "doc_id"])
    if "unsure" in step:
        is_unsure = pl.col("doc_id").str.ends_with(step["unsure"])
        graded = graded.with_columns(grade=pl.when(is_unsure).then(pl.lit("?")).otherwise("grade"))
    graded.write_csv(step["into"])


@pytest.mark.parametrize("name", CASES)
def test_under_the_cli(shared, name):
    shutil.copytree(shared / "defaults" / name, ".", dirs_exist_ok=True)
    for step in steps(name):
        if "grade" in step:
            grade(step)
        elif "no_rows" in step:
            assert rows(step["no_rows"]) == [], step
        else:
            result = CliRunner().invoke(main, step["args"].split(), catch_exceptions=False)
            assert result.exit_code in step["exit"], (step, result.output)


@pytest.mark.parametrize("name", BARE)
def test_under_a_bare_dbt_build_on_postgres(shared, postgres, name):
    queries = [step["no_rows"] for step in steps(name) if "no_rows" in step]
    builds = [step for step in steps(name) if "args" in step]
    shop = run_as_bare_builds("postgres", shared / "defaults" / name, builds, bool(queries))
    for query in queries:
        assert shop.values(query) == [], query
