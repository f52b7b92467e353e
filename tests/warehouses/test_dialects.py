"""Lints the SQL for warehouses that we cannot run. sqlglot can find faults, and prove nothing."""

import re
from types import SimpleNamespace

import pytest
import sqlglot
from sqlglot import exp

from rankmart.common.macros import Macros
from support.commands import ROOT
from support.dialects import renderings, sql_judge_statements

# What all three have, by their own references.
EVERYWHERE = (
    "abs acos avg cast ceil chr coalesce count exp floor greatest lag least length ln lower max"
    " md5 min mod nullif power regexp_replace replace round row_number sign sqrt stddev_samp"
    " substr sum translate trim"
)
OWN_FUNCTIONS = {
    "snowflake": {
        "split_part",
        "collate",
        "json_extract_path_text",
        "regexp_substr",
        "to_number",
        "try_cast",
    },
    "bigquery": {
        "format",
        "is_nan",
        "json_value",
        "to_json_string",
        "regexp_contains",
        "regexp_extract",
        "safe_cast",
        "safe_ordinal",
        "split",
        "to_hex",
    },
    "databricks": {
        "split_part",
        "conv",
        "get_json_object",
        "regexp_extract",
        "regexp_like",
        "try_cast",
    },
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
}


@pytest.fixture(scope="module")
def rendered(tmp_path_factory):
    return [sql for _, sql in renderings(tmp_path_factory.mktemp("dialects"), OWN_FUNCTIONS)]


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


@pytest.mark.parametrize(
    ("dialect", "spec", "function"),
    [
        ("snowflake", "snowflake=mistral-large2", "ai_complete"),
        ("databricks", "databricks=databricks-gpt-oss-120b", "ai_query"),
        ("bigquery", "bigquery=gemini-2.5-flash,connection=shop.us.vertex", "ai.generate"),
        ("trino", "trino=llm", "llm.ai.ai_gen"),
    ],
)
def test_a_vendors_function_is_called_once_on_the_batch_alone(dialect, spec, function):
    check, sent, calls, reading, outcome = sql_judge_statements(dialect, spec)
    assert calls.count(function + "(") == 1
    assert not sqlglot.parse_one(calls, read=dialect).find(exp.Where, exp.Join, exp.Limit)
    assert sqlglot.parse_one(check, read=dialect)
    for sql in (sent, reading, outcome):
        assert function not in sql and sqlglot.parse_one(sql, read=dialect)
        assert dialect == "trino" or list(faults(sql, dialect)) == []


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


def test_spark_does_not_take_a_text_for_a_variable():
    assert Macros(adapter_type="spark").literal("a ${b} $c") == r"'a \u0024{b} $c'"


@pytest.mark.parametrize(("adapter", "words"), [("trino", "as select"), ("spark", "using parquet")])
def test_a_rewrite_keeps_the_format_and_on_trino_renames_nothing(adapter, words):
    api = SimpleNamespace(Relation=SimpleNamespace(create=lambda database, schema, name: name))
    table = type("Name", (str,), {"database": None, "schema": None, "identifier": "kept"})("kept")
    statements = Macros(adapter_type=adapter, context={"api": api}).rewrite(table, "select 1")
    assert all(words in sql for sql in statements if sql.startswith("create"))
    assert any("rename" in sql for sql in statements) == (adapter == "spark")
