"""Checks SQL that a user wrote, and puts it into the target's dialect."""

import logging

import sqlglot
from sqlglot import exp

from rankmart.common.macros import Macros
from rankmart.errors import SettingsError
from rankmart.warehouse.connection import Connection
from rankmart.warehouse.engine.graph import MODELS
from rankmart.warehouse.results import last_features

# Users write DuckDB's SQL, which is close to Postgres's, whatever the target.
_WRITTEN_IN = "duckdb"
_READING = (exp.Query, exp.Values, exp.Describe, exp.Show, exp.Summarize, exp.Pivot)
_WRITING = (exp.DML, exp.DDL, exp.Drop, exp.Alter, exp.Into, exp.Command, exp.Lock)

# It logs a warning for each statement that it does not know, which we refuse anyway.
logging.getLogger("sqlglot").setLevel(logging.ERROR)


def read_only_query(sql: str, connection: Connection) -> str:
    query = _parse(sql, "The SQL", connection.dialect)
    if not isinstance(query, _READING) or query.find(*_WRITING):
        raise SettingsError(
            "rankmart sql is read-only: give it one SELECT. To change data, use `rankmart load`"
            " or your warehouse's own client."
        )
    ctes = {cte.alias.lower() for cte in query.find_all(exp.CTE)}
    ours = [
        table
        for table in query.find_all(exp.Table)
        if "rankmart" in table.name.lower() and not table.db and table.name.lower() not in ctes
    ]
    if connection.dialect == _WRITTEN_IN and not connection.models:
        return sql
    # dbt leaves the old tables of a feature that has been switched off.
    features = last_features(connection) if ours else None
    for table in ours:
        model = MODELS.get(table.name.lower())
        if model and model.feature and features is not None:
            Macros({"rankmart_features": features}).require_feature(model.feature, model.name)
        if not table.alias:
            table.set("alias", exp.TableAlias(this=table.this.copy()))
        located = exp.to_table(connection.ref(table.name.lower()), dialect=connection.dialect)
        for part in ("this", "db", "catalog"):
            table.set(part, located.args.get(part))
    return query.sql(connection.dialect)


def segment_predicate(name: str, sql: str, dialect: str) -> str:
    what = f"The segment {name}"
    predicate = _parse(sql, what, dialect)
    if not isinstance(predicate, exp.Condition | exp.Paren) or predicate.find(
        exp.Query, exp.AggFunc, exp.Window, *_WRITING
    ):
        raise SettingsError(
            f"{what} must be a condition on one query's columns, such as \"language = 'fa'\","
            " with no subquery, aggregate or window."
        )
    return predicate.sql(dialect, comments=False)


def _parse(sql: str, what: str, dialect: str) -> exp.Expr:
    """Parses a query as DuckDB's dialect, or failing that as the target's own."""
    failures = []
    for written_in in dict.fromkeys([_WRITTEN_IN, dialect]):
        try:
            parsed = sqlglot.parse(sql, read=written_in)
        except (sqlglot.errors.SqlglotError, RecursionError) as error:
            failures.append(error)
            continue
        statements = [s for s in parsed if s is not None and not isinstance(s, exp.Semicolon)]
        if len(statements) != 1:
            raise SettingsError(f"{what} must be one statement, but it has {len(statements)}.")
        return statements[0]
    details = getattr(failures[0], "errors", None)
    cause = "{description} at line {line}, column {col}".format(**details[0]) if details else None
    raise SettingsError(f"{what} cannot be parsed: {cause or failures[0]}.")
