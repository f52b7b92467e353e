"""Runs the `evaluate` steps of a shared case as a plain `dbt build` on relations."""

import json
from pathlib import Path

import polars as pl

from rankmart.cli import main
from rankmart.common.settings import DEFINITIONS, RULE_SETTINGS
from support.consumer import Consumer

CODES = {"fail": 1, "inconclusive": 3, "pass": 0}


def read(file):
    """Ids stay text, and so do numbers that a warehouse could not read either."""
    is_german = ";" in file.read_text().splitlines()[0]
    rows = pl.read_csv(file, separator=";" if is_german else ",", infer_schema=False)
    numbers = {"rank", "grade", "position", "impressions", "clicks"} | (
        set() if is_german else {"searches"}
    )
    rows = rows.cast(dict.fromkeys(numbers & set(rows.columns), pl.Int64))
    return rows.rename({"query": "query_text"}, strict=False)


def as_tables_and_vars(folder, arguments):
    given = main.commands["evaluate"].make_context("evaluate", arguments).params
    variables = {name: given[name] for name in DEFINITIONS if given[name] not in (None, ())}
    tables = {
        kind: read(folder / given[kind][0])
        for kind in ("qrels", "queries", "judgments", "audit", "docs", "clicks")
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


def run_as_bare_builds(target, folder, case_steps, has_every_feature=False):
    shop = Consumer(target, bare=True)
    steps = [as_tables_and_vars(folder, s["args"].split()[1:]) for s in case_steps]
    for step, (tables, variables) in zip(case_steps, steps, strict=True):
        variables |= {kind: f"{{{{ target.schema }}}}.own_{kind}" for kind in tables}
        shop.set_vars(
            **{f"rankmart_{name}": json.loads(json.dumps(v)) for name, v in variables.items()}
        )
        # An evaluation can only be a reference later if its rankings were kept.
        if any("reference" in later for _, later in steps):
            shop.add_vars(rankmart_features=["gate", "reference"])
        if has_every_feature:
            shop.add_vars(rankmart_features="all")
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
    return shop
