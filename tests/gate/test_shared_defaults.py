"""Folders of ../shared/defaults, on which default settings must be right and safe."""

import json
import shutil

import polars as pl
import pytest
from click.testing import CliRunner

from rankmart.cli import main
from support.commands import rows
from support.shared import SHARED

CASES = sorted(file.parent.name for file in (SHARED / "defaults").glob("*/steps.json"))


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
    case = json.loads((shared / "defaults" / name / "steps.json").read_text(encoding="utf-8"))
    for step in case["steps"]:
        if "grade" in step:
            grade(step)
        elif "no_rows" in step:
            assert rows(step["no_rows"]) == [], step
        else:
            result = CliRunner().invoke(main, step["args"].split(), catch_exceptions=False)
            assert result.exit_code in step["exit"], (step, result.output)
