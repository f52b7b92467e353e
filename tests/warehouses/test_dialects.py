"""Lints the SQL for warehouses that we cannot run. sqlglot can find faults, and prove nothing."""

import re

import pytest
import sqlglot
from dbt.adapters.duckdb.impl import DuckDBAdapter
from dbt.cli.main import dbtRunner
from dbt.context.providers import BaseDatabaseWrapper
from sqlglot import exp

from rankmart.warehouse.dbt_runner import release_duckdb
from support.commands import ROOT
from support.plain_metrics import FAMILIES

EVERY_FEATURE = """{
    rankmart_metric: [METRICS],
    rankmart_judge: mock, rankmart_pairwise_judge: mock, rankmart_aggregate: median,
    rankmart_calibration_sample: 9, rankmart_sample: 50%, rankmart_sample_weight: weight,
    rankmart_grade_map: {E: 3, 10: 2}, rankmart_depth: 20, rankmart_clip_grades: true,
    rankmart_max_drop: 0.01, rankmart_significant_only: true, rankmart_reference: previous,
    rankmart_baseline: "it's a \\\\ name",
}""".replace("METRICS", ", ".join([*(f"{family}@5" for family in FAMILIES), "err", "map"]))
# What all four have, by their own references.
EVERYWHERE = (
    "abs avg cast chr coalesce count exp floor greatest least ln lower max md5 min mod nullif power"
    " regexp_replace replace round row_number sign sqrt stddev_samp substr sum translate trim"
)
OWN_FUNCTIONS = {
    "snowflake": {"collate", "regexp_substr", "to_number", "try_cast"},
    "bigquery": {"is_nan", "regexp_contains", "safe_cast", "to_hex"},
    "databricks": {"conv", "regexp_like", "try_cast"},
    "trino": {"from_base", "is_nan", "regexp_like", "to_hex", "to_utf8", "try_cast"},
}
KEYWORDS = "and as by decimal else from in join not on or over select then when where"
# Constructs that each lacks, as patterns over the SQL without its literals.
LACKS = {
    "snowflake": [r"\bas float64\b", r"\bfilter \(", r'collate "'],
    "bigquery": [
        r"\bas (double|varchar|text)\)",
        r"\bdecimal\(",
        "::",
        r"\bunion select\b",
        r"\bfilter \(",
        '"',
    ],
    "databricks": [r"\bas (varchar|text|double precision)\)", r'collate "', '"'],
    "trino": [r"\bas (string|text|float64)\)", "::", r"\bqualify\b", r"\bilike\b", "`"],
}


def compile_as(dialect, monkeypatch, folder):
    """On DuckDB, with our macros dispatched and names quoted as the dialect would have them."""
    prefixes = [dialect, *["spark"] * (dialect == "databricks"), "default"]
    own_prefixes = BaseDatabaseWrapper._get_adapter_macro_prefixes
    own_dispatch = BaseDatabaseWrapper.dispatch

    def dispatch(self, macro_name, macro_namespace=None, packages=None):
        is_ours = macro_namespace == "rankmart"
        self._get_adapter_macro_prefixes = lambda: prefixes if is_ours else own_prefixes(self)
        return own_dispatch(self, macro_name, macro_namespace, packages)

    monkeypatch.setattr(BaseDatabaseWrapper, "dispatch", dispatch)
    monkeypatch.setattr(DuckDBAdapter, "quote", classmethod(lambda cls, name: name))
    try:
        return dbtRunner().invoke(
            [
                *("compile", "--select", "resource_type:model", "--vars", EVERY_FEATURE, "--quiet"),
                *("--project-dir", str(ROOT), "--profiles-dir", str(ROOT)),
                *("--target-path", str(folder), "--log-path", str(folder)),
            ]
        )
    finally:
        release_duckdb()


def faults(sql, dialect):
    bare = re.sub(r"--.*", "", re.sub(r"'(?:[^'\\]|\\.|'')*'", "''", sql))
    called = set(re.findall(r"\b([a-z_0-9]+)\(", bare.lower())) - set(KEYWORDS.split())
    yield from called - set(EVERYWHERE.split()) - OWN_FUNCTIONS[dialect]
    yield from (pattern for pattern in LACKS[dialect] if re.search(pattern, bare))
    for select in sqlglot.parse_one(sql, read=dialect).find_all(exp.Select):
        if select.args.get("where") and not select.args.get("from_"):
            yield "WHERE without FROM"


@pytest.mark.parametrize("dialect", OWN_FUNCTIONS)
def test_compiled_sql_fits_the_dialect(dialect, monkeypatch, tmp_path_factory):
    # One folder for all, so that dbt parses the project once.
    outcome = compile_as(dialect, monkeypatch, tmp_path_factory.getbasetemp() / "dialects")
    assert outcome.success, outcome.exception

    models = [r.node for r in outcome.result.results if r.node.resource_type == "model"]
    found = {
        node.name: problems
        for node in models
        if node.language == "sql"
        and (problems := list(faults(re.sub(r'"(\w+)"', r"\1", node.compiled_code), dialect)))
    }
    assert len(models) > 50
    assert found == {}


def test_the_lint_can_fail():
    assert set(faults("select x::double, regexp_matches(a, 'b') where true", "bigquery")) == {
        "regexp_matches",
        "::",
        "WHERE without FROM",
    }


def test_the_contracts_name_each_warehouses_double():
    """A .yml file cannot call a macro, so each has these names written out."""
    macros = (ROOT / "macros" / "dialects" / "types.sql").read_text()
    names = dict(
        re.findall(r"macro (\w+)__rankmart_type_names\(\) %}[^%]*'double': '(.*?)'", macros)
    )
    files = (ROOT / "models" / "marts").rglob("*.yml")
    anchors = {line for f in files for line in f.read_text().splitlines() if "&double" in line}
    assert anchors == {f"  - &double \"{{{{ {names}.get(target.type, 'double') }}}}\""}
