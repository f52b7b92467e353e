"""The inputs of ../shared/verdicts, on which the gate must not pass, and their controls."""

import json
import shutil
from pathlib import Path

import polars as pl
import pytest
from click.testing import CliRunner

from rankmart.cli import main
from rankmart.common.settings import DEFINITIONS, RULE_SETTINGS
from support.commands import write
from support.consumer import Consumer
from support.shared import SHARED

FILE = SHARED / "verdicts" / "cases.json"
CASES = json.loads(FILE.read_text(encoding="utf-8")) if FILE.is_file() else []
# A bare build has no rankmart.yml and no other command.
BARE = [
    case
    for case in CASES
    if "rankmart.yml" not in case and all(s["args"].startswith("evaluate") for s in case["steps"])
]
CODES = {"fail": 1, "inconclusive": 3, "pass": 0}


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


def read(file):
    """Ids stay text, and so do numbers that a warehouse could not read either."""
    is_german = ";" in file.read_text().splitlines()[0]
    rows = pl.read_csv(file, separator=";" if is_german else ",", infer_schema=False)
    numbers = {"rank", "grade"} | (set() if is_german else {"searches"})
    rows = rows.cast(dict.fromkeys(numbers & set(rows.columns), pl.Int64))
    return rows.rename({"query": "query_text"}, strict=False)


def as_tables_and_vars(folder, arguments):
    given = main.commands["evaluate"].make_context("evaluate", arguments).params
    variables = {name: given[name] for name in DEFINITIONS if given[name] not in (None, ())}
    tables = {
        kind: read(folder / given[kind][0])
        for kind in ("qrels", "queries", "judgments", "audit")
        if given[kind]
    }
    if "judgments" in tables and "judge_name" not in tables["judgments"]:
        tables["judgments"] = tables["judgments"].with_columns(judge_name=pl.lit("judge"))
    runs = {}
    for name, _, path in (run.rpartition("=") for run in given["runs"]):
        if (folder / path).is_dir():
            runs |= {file.stem: file for file in (folder / path).iterdir()}
        else:
            runs[name or Path(path).stem] = folder / path
            variables.setdefault("baseline", next(iter(runs)))
    tables["runs"] = pl.concat(read(f).with_columns(system_name=pl.lit(n)) for n, f in runs.items())
    return tables, variables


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
    shop = Consumer(target, bare=True)
    steps = [as_tables_and_vars(shared / "verdicts", s["args"].split()[1:]) for s in case["steps"]]
    for step, (tables, variables) in zip(case["steps"], steps, strict=True):
        variables |= {kind: f"{{{{ target.schema }}}}.own_{kind}" for kind in tables}
        shop.set_vars(
            **{f"rankmart_{name}": json.loads(json.dumps(v)) for name, v in variables.items()}
        )
        # An evaluation can only be a reference later if its rankings were kept.
        if any("reference" in later for _, later in steps):
            shop.add_vars(rankmart_features=["gate", "reference"])
        shop.add_tables(**{f"own_{kind}": rows for kind, rows in tables.items()})
        wanted = step["exit"]
        output = shop.dbt("build", ok=wanted == [0])
        if "[rankmart input]" in output:
            assert 2 in wanted, output
        else:
            verdicts = {verdict for (verdict,) in shop.values("select verdict from rankmart__gate")}
            assert verdicts or not variables.keys() & set(RULE_SETTINGS), output
            code = next((code for name, code in CODES.items() if name in verdicts), 0)
            assert code in wanted, output
