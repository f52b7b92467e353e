"""Renders the models for another warehouse, with the answers that DuckDB gives to their checks."""

from contextlib import chdir
from types import SimpleNamespace

import rankmart
from rankmart.common.settings import checked_settings
from rankmart.warehouse.connection import Connection
from rankmart.warehouse.engine.context import macros_on
from rankmart.warehouse.engine.graph import MODELS
from rankmart.warehouse.engine.runner import drafted, in_memory
from rankmart.warehouse.location import find_target
from support.commands import cli, write
from support.eval_engines import EVALS
from support.plain_metrics import FAMILIES

EVERY_FEATURE = {
    "metric": [*(f"{family}@5" for family in FAMILIES), "err", "map"],
    "judge": ["mock", "sql=lower,fields=title+brand"],
    "max_judgments": 30,
    "guidelines": "It's a \\ \n guideline.",
    "pairwise_judge": "mock",
    "aggregate": "median",
    "calibration_sample": 9,
    "sample": "50%",
    "depth": 20,
    "clip_grades": True,
    "max_drop": "0.01,system=it's a \\ \r name",
    "significant_only": True,
    "reference": "previous",
    "min": 0.1,
    "min_kappa": 0.1,
    "min_win_rate": 0.5,
    "test": "t",
}
FOR_THE_STORE = {"doc_column": ["title", "brand"]}
FOR_RELATIONS = {
    "as_of": "2026-01-05",
    "sample_weight": "weight",
    "grade_map": "E=3,0=0,1=1,2=2,3=3",
}


class Spy(Connection):
    """Notes the queries of a rendering on DuckDB, and gives another dialect's the same answers."""

    execute = listing = frame = append = create_schema = None

    def __init__(self, real, adapter_type, answers):
        super().__init__(real.database, real.schema, real.models)
        self.real, self.adapter_type, self.answers, self.asked = real, adapter_type, answers, []

    def render(self, table):
        return self.real.render(table) if self.adapter_type == "duckdb" else table.name

    def exists(self, table):
        return self.real.exists(table)

    def is_view(self, table):
        return False

    def rows(self, sql):
        if self.adapter_type == "duckdb":
            self.answers.append(self.real.rows(sql))
        self.asked.append(sql)
        return self.answers[len(self.asked) - 1]


def sql_judge_statements(dialect, spec):
    """The statements for one batch, with the ledger and the batch under their plain names."""
    connection = Spy(SimpleNamespace(database=None, schema="shop", models={}), dialect, [])
    macros = macros_on(connection, request={"flags": {"judge": [spec]}, "demo": False})
    statements = macros.batch_statements(macros.sql_judges()[0], "'evaluation'")
    return [statements["check"], *statements["steps"], statements["outcome"]]


def _render_all(connection, request, variables, dialects):
    """By dialect, each model's name and SQL, and each query that its checks run."""
    found, answers = {}, []
    for dialect in ("duckdb", *dialects):
        spy = Spy(connection, dialect, answers)
        macros = macros_on(spy, variables, request)
        sql = [(n, macros.render_model(m.path)) for n, m in MODELS.items() if not m.is_python]
        found[dialect] = sql + [("a check", query) for query in spy.asked]
    return found


def renderings(folder, dialects):
    """Yields the connection and the SQL: once on relations, and once on a store with an eval."""
    with chdir(folder):
        rankmart.demo()
        cli("run", write("all_eval.py", EVALS))
        for is_demo in (True, False):
            flags = checked_settings(EVERY_FEATURE | (FOR_RELATIONS if is_demo else FOR_THE_STORE))
            request = {"flags": flags, "demo": is_demo}
            variables = {"rankmart_demo": is_demo, "rankmart_python_models": False}
            variables["rankmart_features"] = "all"
            with find_target().connect() as connection:
                connection.execute(
                    "alter table rankmart_demo_runs add column if not exists data_date date"
                    " default '2026-01-05'"
                )
                # A selection by tag leaves no feature out as idle.
                everything = ["tag:", *(f"+{name}" for name in MODELS)]
                with drafted(connection, everything, request, variables, in_memory):
                    yield connection, _render_all(connection, request, variables, dialects)
