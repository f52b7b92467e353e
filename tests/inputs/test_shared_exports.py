"""The search logs and labelling exports of ../shared/exports."""

import json
import shutil

import pytest

from support.commands import cli, refusal, values
from support.shared import SHARED

CASES = sorted(file.parent.name for file in (SHARED / "exports").glob("*/case.json"))


@pytest.mark.parametrize("name", CASES or ["none found"])
def test_an_export(shared, name):
    shutil.copytree(shared / "exports" / name, ".", dirs_exist_ok=True)
    case = json.loads((shared / "exports" / name / "case.json").read_text(encoding="utf-8"))
    if "error_mentions" in case:
        message = refusal(*case["args"].split())
        assert all(word in message for word in case["error_mentions"]), message
    else:
        assert "has no column" not in cli(*case["args"].split()).stderr
        assert values(case["sql"]) == list(map(tuple, case["rows"]))
