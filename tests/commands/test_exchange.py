import csv
import json
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import polars as pl
import pytest
import yaml

import rankmart
from rankmart.common.settings import DEFINITIONS, read_settings_file
from support.collections import grades, ranked
from support.commands import ROOT, cli, refusal, values, write


def test_exports():
    queries = pl.DataFrame({"query_id": ["007"], "query_text": ["=cmd|' /C calc'!A0"]})
    rankmart.evaluate(
        runs={"old": ranked(**{"007": "کیف b"}), "new": ranked(**{"007": "b کیف"})},
        qrels=grades(**{"007": {"کیف": 3}}),
        judgments=grades(**{"007": {"b": 1}}),
        queries=queries,
        metric="mrr",
    )
    cli("export", "--output", "tables")
    assert pl.read_parquet("tables/rankmart__comparisons.parquet")["delta"].to_list() == [-0.5]

    cli(
        "export",
        "--output",
        "sheets",
        "--format",
        "csv",
        "--table",
        "queries",
        "--table",
        "comparisons",
    )
    sheets = {
        file.stem: next(csv.DictReader(file.read_text(encoding="utf-8-sig").splitlines()))
        for file in Path("sheets").iterdir()
    }
    assert sheets["rankmart__queries"]["query_text"] == "'=cmd|' /C calc'!A0"
    assert sheets["rankmart__comparisons"]["delta"] == "-0.5"

    cli("export", "--output", "labels.qrels")
    assert Path("labels.qrels").read_text(encoding="utf-8") == "007 0 b 1\n007 0 کیف 3\n"

    cli("export", "--output", "copy.duckdb", "--table", "labels")
    hold = "import duckdb; c = duckdb.connect('copy.duckdb'); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", hold], **pipes) as bi_tool:
        bi_tool.stdout.readline()
        cli("export", "--output", "copy.duckdb")
        assert values("select delta from rankmart__comparisons", "--db", "copy.duckdb") == [(-0.5,)]
        bi_tool.communicate(b"\n")

    assert "not a copy" in refusal("export", "--output", "rankmart.duckdb")
    assert "no result table" in refusal("export", "--output", "x", "--table", "nothing")


def test_init_elsewhere_writes_a_settings_file_that_changes_nothing():
    cli("init")
    assert read_settings_file(Path())["file"] == {}
    lines = Path("rankmart.yml").read_text().splitlines()
    uncommented = [line[2:] for line in lines if line[2:].partition(":")[0] in DEFINITIONS]
    write("rankmart.yml", "\n".join(uncommented))
    defaults = {name: d["default"] for name, d in DEFINITIONS.items() if d["default"] is not None}
    assert read_settings_file(Path())["file"] == defaults
    assert "left as it is" in cli("init").stdout
    assert read_settings_file(Path())["file"] == defaults


@pytest.mark.parametrize(
    ("packages", "variables"),
    [
        (None, ""),
        ("packages: []", "vars:\n    own: 1"),
        ("packages: [] # None yet.", "'vars':\n    own: 1"),
        ("\ufeffpackages:\n  - git: x", "vars: {}"),
        ("# Ours.\npackages:\n- package: a/b\n  version: 1.0.0", "vars: # Ours.\n\n  own: 1"),
        ("packages:\n    # Pinned.\n    - git: x\n      revision: y", ""),
    ],
)
def test_init_in_a_project_keeps_settings_and_comments(packages, variables):
    project = write("dbt_project.yml", f"name: shop\n{variables}\nmodels: {{}}")
    before = yaml.safe_load(project.read_text())
    listed = (
        yaml.safe_load(write("packages.yml", packages).read_text())["packages"] if packages else []
    )

    cli("init")
    after = [project.read_text(), Path("packages.yml").read_text()]
    assert yaml.safe_load(after[1]) == {"packages": [{"local": str(ROOT)}, *listed]}
    assert yaml.safe_load(after[0]) == before
    for comment in re.findall("#.*", packages or "") + re.findall("#.*", variables):
        assert comment in "".join(after)
    uncommented = yaml.safe_load(
        after[0].replace("# rankmart_", "rankmart_").replace("# vars:", "vars:")
    )
    assert uncommented["vars"]["rankmart_runs"] == "{{ ref('shop', 'search_results') }}"
    assert uncommented["vars"].get("own") == before.get("vars", {}).get("own")

    cli("init")
    assert [project.read_text(), Path("packages.yml").read_text()] == after


def test_init_pins_the_package_to_the_commit_that_the_cli_came_from(monkeypatch):
    origin = {"url": "https://example.com/r.git", "vcs_info": {"vcs": "git", "commit_id": "abc"}}
    installed = SimpleNamespace(read_text=lambda name: json.dumps(origin))
    monkeypatch.setattr("rankmart.operations.scaffold.distribution", lambda name: installed)
    write("dbt_project.yml", "name: shop")
    cli("init")
    packages = yaml.safe_load(Path("packages.yml").read_text())["packages"]
    assert packages == [{"git": origin["url"], "revision": "abc"}]


def test_init_warns_of_a_materialization_for_every_package():
    write("dbt_project.yml", "name: shop\nmodels:\n  +materialized: view")
    assert "Move it under `shop:`" in cli("init").stdout
    write("dbt_project.yml", "name: shop\nmodels:\n  shop:\n    +materialized: view")
    assert "Warning" not in cli("init").stdout
