"""Lints the SQL for warehouses that we cannot run. sqlglot can find faults, and prove nothing."""

import re
from contextlib import chdir

import pytest
import sqlglot
from sqlglot import exp

import rankmart
from rankmart.common.settings import checked_settings
from rankmart.warehouse.connection import Connection
from rankmart.warehouse.engine.context import macros_on
from rankmart.warehouse.engine.graph import MODELS
from rankmart.warehouse.engine.runner import drafted, in_memory
from rankmart.warehouse.location import find_target
from support.commands import ROOT, cli, write
from support.eval_engines import EVALS
from support.plain_metrics import FAMILIES

EVERY_FEATURE = {
    "metric": [*(f"{family}@5" for family in FAMILIES), "err", "map"],
    "judge": "mock",
    "pairwise_judge": "mock",
    "aggregate": "median",
    "calibration_sample": 9,
    "sample": "50%",
    "depth": 20,
    "clip_grades": True,
    "max_drop": "0.01,system=it's a \\ name",
    "significant_only": True,
    "reference": "previous",
}
FOR_RELATIONS = {"sample_weight": "weight", "grade_map": "E=3,0=0,1=1,2=2,3=3"}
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


class Spy(Connection):
    """Notes the queries of a rendering on DuckDB, and gives another dialect's the same answers."""

    execute = frame = append = create_schema = None

    def __init__(self, real, adapter_type, answers):
        super().__init__(real.database, real.schema, real.models)
        self.real, self.adapter_type, self.answers, self.asked = real, adapter_type, answers, []

    def render(self, table):
        return self.real.render(table) if self.adapter_type == "duckdb" else table.name

    def exists(self, table):
        return self.real.exists(table)

    def rows(self, sql):
        if self.adapter_type == "duckdb":
            self.answers.append(self.real.rows(sql))
        self.asked.append(sql)
        return self.answers[len(self.asked) - 1]


def render_all(connection, request, variables):
    """By dialect, each model's name and SQL, and each query that its checks run."""
    found, answers = {}, []
    for dialect in ("duckdb", *OWN_FUNCTIONS):
        spy = Spy(connection, dialect, answers)
        macros = macros_on(spy, variables, request)
        sql = [(n, macros.render_model(m.path)) for n, m in MODELS.items() if not m.is_python]
        found[dialect] = sql + [("a check", query) for query in spy.asked]
    return found


@pytest.fixture(scope="module")
def rendered(tmp_path_factory):
    """Once on relations, and once on a store that has an eval."""
    renderings = []
    with chdir(tmp_path_factory.mktemp("dialects")):
        rankmart.demo()
        cli("run", write("all_eval.py", EVALS))
        for is_demo in (True, False):
            flags = checked_settings(EVERY_FEATURE | (FOR_RELATIONS if is_demo else {}))
            request = {"flags": flags, "demo": is_demo}
            variables = {"rankmart_demo": is_demo, "rankmart_python_models": False}
            with find_target().connect() as connection:
                # A selection by tag leaves no feature out as idle.
                everything = ["tag:", *(f"+{name}" for name in MODELS)]
                with drafted(connection, everything, request, variables, in_memory):
                    renderings.append(render_all(connection, request, variables))
    return renderings


def faults(sql, dialect):
    bare = re.sub(r"--.*", "", re.sub(r"'(?:[^'\\]|\\.|'')*'", "''", sql))
    called = set(re.findall(r"\b([a-z_0-9]+)\(", bare.lower())) - set(KEYWORDS.split())
    yield from called - set(EVERYWHERE.split()) - OWN_FUNCTIONS[dialect]
    yield from (pattern for pattern in LACKS[dialect] if re.search(pattern, bare))
    for select in sqlglot.parse_one(sql, read=dialect).find_all(exp.Select):
        if select.args.get("where") and not select.args.get("from_"):
            yield "WHERE without FROM"


@pytest.mark.parametrize("dialect", OWN_FUNCTIONS)
def test_compiled_sql_fits_the_dialect(dialect, rendered):
    statements = dict.fromkeys(each for rendering in rendered for each in rendering[dialect])
    found = [(name, fault) for name, sql in statements for fault in faults(sql, dialect)]
    assert len(statements) > 100
    assert found == []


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
