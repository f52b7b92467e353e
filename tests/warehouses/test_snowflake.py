"""Run by `make test-snowflake`. fakesnow runs on DuckDB, so this checks syntax and little more."""

import json

import pytest

from support.commands import write
from support.consumer import Consumer

pytestmark = pytest.mark.snowflake

# fakesnow lacks the format argument of Snowflake's TO_NUMBER.
HEX_WITHOUT_A_FORMAT = """
{% macro snowflake__rankmart_hex_to_number(hex) %}
    {{ return(rankmart.default__rankmart_hex_to_number(hex)) }}
{% endmacro %}
"""

# fakesnow has no AI_COMPLETE, so another function of a text stands in. No reply is a grade.
SETTINGS = {"min": 0.1, "min_coverage": 0, "judge": "sql=lower", "max_judgments": 2}
SETTINGS = {f"rankmart_{name}": value for name, value in SETTINGS.items()}


@pytest.fixture
def backslashes_read_once(monkeypatch):
    """fakesnow halves the backslashes of a pattern, which its parser has already done."""
    from fakesnow import transforms
    from sqlglot import exp

    def without_halving(transform, kind):
        def keeping(node):
            if isinstance(node, kind) and isinstance(node.expression, exp.Literal):
                node.expression.set("this", node.expression.this.replace("\\" * 2, "\\" * 4))
            return transform(node)

        return keeping

    for name, kind in [("regex_replace", exp.RegexpReplace), ("regex_substr", exp.RegexpExtract)]:
        monkeypatch.setattr(transforms, name, without_halving(getattr(transforms, name), kind))


def test_the_consumer_builds_under_fakesnow(backslashes_read_once):
    import fakesnow
    import snowflake.connector
    from dbt.cli.main import dbtRunner

    folder = str(Consumer("snowflake").folder)
    write(f"{folder}/macros/fakesnow.sql", HEX_WITHOUT_A_FORMAT)
    location = ["--project-dir", folder, "--profiles-dir", folder, "--target", "snowflake"]
    with fakesnow.patch():
        client = snowflake.connector.connect(database="SHOP", schema="ANALYTICS")
        outcome = dbtRunner().invoke(["build", *location, "--vars", json.dumps(SETTINGS)])
        assert outcome.success, outcome.exception
        means = client.cursor().execute(
            "select system_name, mean from analytics_quality.rankmart__system_metrics"
            " where metric = 'mrr' order by 1"
        )
        assert means.fetchall() == [("live", 0.5), ("next", 1)]
        calls = client.cursor().execute(
            "select status from analytics_quality.rankmart__judge_calls"
        )
        assert calls.fetchall() == [("failed",)] * 2
