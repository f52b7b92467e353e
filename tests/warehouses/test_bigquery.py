"""Run by `make test-bigquery`. ZetaSQL, BigQuery's analyser, resolves names and checks types."""

import re
from contextlib import suppress
from datetime import datetime
from types import SimpleNamespace

import polars as pl
import pytest
from google.protobuf.message import DecodeError

from rankmart.judges.calls import SCHEMA
from rankmart.warehouse.engine.context import Relation, macros_on
from rankmart.warehouse.engine.graph import MODELS
from rankmart.warehouse.project.adapter_connection import BigQueryConnection
from support.dialects import Spy, renderings, sql_judge_statements

pytestmark = pytest.mark.bigquery
_KINDS = {"varchar": "STRING", "integer": "INT64", "bigint": "INT64", "boolean": "BOOL"}
_KINDS |= {"string": "STRING", "float64": "DOUBLE"}


def kind_of(name):
    from zetasql.types import TypeKind

    return getattr(TypeKind, "TYPE_" + _KINDS.get(name.lower(), name.upper()))


def analyser(tables):
    """`tables` has each one's columns and kinds."""
    from zetasql.api import Analyzer, CatalogBuilder, TableBuilder
    from zetasql.types import AnalyzerOptions, LanguageOptions, ZetaSQLBuiltinFunctionOptions

    language = LanguageOptions.maximum_features()
    functions = ZetaSQLBuiltinFunctionOptions(language_options=language)
    catalogue = CatalogBuilder("shop").with_builtin_functions(functions)
    for name, columns in tables.items():
        table = TableBuilder(name)
        for column, kind in columns.items():
            table.add_column(column, kind)
        catalogue.add_table(table.build())
    analyse = Analyzer(AnalyzerOptions(language_options=language), catalogue.build())
    # BigQuery has these two other names for INT64.
    return lambda sql: analyse.analyze_statement(re.sub(r"\b(integer|bigint)\b", "int64", sql))


def tables_of(connection):
    tables = {}
    columns = "select table_name, column_name, data_type from duckdb_columns() where not internal"
    # A draft comes last, and takes the place of its published table.
    for table, column, kind in connection.rows(
        f"{columns} order by database_name = 'memory'"
    ).values:
        plain = {"HUGEINT": "bigint"}.get(kind, "bignumeric" if "DECIMAL" in kind else kind)
        tables.setdefault(table, {})[column] = kind_of(plain)
    return tables


def test_every_model_and_check_has_the_types_of_its_contract(tmp_path):
    n_statements, faults = 0, []
    for connection, sql in renderings(tmp_path, ["bigquery"]):
        analyse = analyser(tables_of(connection))
        for name, statement in dict.fromkeys(sql["bigquery"] + changes_to_kept_tables(connection)):
            n_statements += 1
            try:
                found = analyse(statement)
            except DecodeError:
                # The analysis has passed, and its tree is too deep for Python's protobuf.
                continue
            except Exception as error:
                faults.append((name, str(error)[:300]))
                continue
            if name in MODELS and MODELS[name].is_public:
                kinds = {c.name: c.column.type.type_kind for c in found.output_column_list}
                declared = {c: kind_of(kind) for c, kind in MODELS[name].columns.items()}
                # The wide table's other columns follow the metrics and the queries.
                checked = declared if name == "rankmart__query_facts" else kinds
                faults += [(name, c) for c in checked if kinds[c] != declared[c]]
    assert n_statements > 200
    assert not faults, "\n".join(map(str, faults))


def changes_to_kept_tables(connection):
    answers, found = [], []
    for dialect in ("duckdb", "bigquery"):
        spy = Spy(connection, dialect, answers)
        spy.models = {}
        macros = macros_on(spy)
        statements = macros.prune_plan([1], None, None, None)["statements"]
        table = Relation(*spy.table("rankmart__history_query_metrics"), spy)
        statements += macros.outdated_rows_deletion(table, table.identifier)
        found = [("a change", sql) for sql in statements + spy.asked]
    return found


def test_the_statements_of_a_sql_judge_have_the_types_of_the_ledger():
    """ZetaSQL does not have AI.GENERATE, so another function of a text stands in."""
    ledger = {c: kind_of(kind) for c, kind in MODELS["rankmart_sql_ledger"].columns.items()}
    names = ["call_id", "cache_key", "invocation_id", "query_id", "doc_id", "prompt", "called_at"]
    batch = dict.fromkeys(names, kind_of("string"))
    analyse = analyser({"rankmart_sql_ledger": ledger, "rankmart_sql_ledger__batch": batch})
    for sql in sql_judge_statements("bigquery", "sql=lower"):
        with suppress(DecodeError):
            analyse(sql)


def test_the_analyser_can_fail():
    with pytest.raises(Exception, match="incompatible types"):
        analyser({})("select current_datetime() union all select current_timestamp()")


def test_a_nested_column_of_the_catalogue_becomes_text():
    from rankmart.common.macros import Macros

    texts = Macros(adapter_type="bigquery").columns_as_text("t", {"a": "a", "b": "b", "c": "c"})
    rows = "(select [1, 2] as a, struct(1 as n) as b, json '{}' as c)"
    analyser({})(f"select {' || '.join(texts.values())} from {rows}")


def test_the_cli_writes_the_ledger_in_the_types_that_models_read():
    sent = []
    adapter = SimpleNamespace(
        config=SimpleNamespace(credentials=SimpleNamespace(database="p", schema="_d"), quoting={}),
        type=lambda: "bigquery",
        execute=sent.append,
        # A dataset whose name starts with _ is not listed.
        list_schemas=lambda database: [],
        check_schema_exists=lambda database, schema: True,
        list_relations_without_caching=lambda schema: [],
        Relation=SimpleNamespace(
            create=lambda *table, quote_policy: SimpleNamespace(
                render=lambda: table[2], without_identifier=lambda: None
            )
        ),
    )
    connection = BigQueryConnection(adapter, {}, None)
    row = dict.fromkeys(SCHEMA) | {"called_at": datetime(2026, 1, 5), "reason": "a\r\n'b' \\"}
    connection.append(connection.table("ledger"), pl.DataFrame([row], SCHEMA))
    create, insert = sent
    columns = analyser({})(create).column_definition_list
    kinds = {column.name: column.type.type_kind for column in columns}
    assert kinds["called_at"] == kind_of("timestamp")
    analyser({"ledger": kinds})(insert)
