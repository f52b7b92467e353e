"""Run by `make test-spark`, in an environment of its own."""

import pytest

from support.consumer import Consumer
from support.engines import assert_engine_agrees, dl2019_with_awkward_ids, shop_with_every_setting
from support.eval_engines import assert_evals_agree
from support.nightly import assert_tables_are_rewritten_safely
from support.sql_judges import assert_a_sql_judge_is_called_once

pytestmark = pytest.mark.spark


@pytest.fixture(autouse=True)
def empty_schema(tmp_path_factory):
    """dbt joins the session that is running, whose files then stay out of each test's folder."""
    from pyspark.sql import SparkSession

    folder = tmp_path_factory.getbasetemp()
    settings = {
        "spark.sql.warehouse.dir": folder / "warehouse",
        "spark.driver.extraJavaOptions": f"-Dderby.system.home={folder}",
        "spark.driver.memory": "3g",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
    }
    builder = SparkSession.builder.config(map={k: str(v) for k, v in settings.items()})
    session = builder.enableHiveSupport().getOrCreate()
    for schema in ("analytics", "analytics_quality"):
        session.sql(f"drop schema if exists {schema} cascade")


def test_dl2019_with_a_recorded_panel(dl2019):
    assert_engine_agrees(Consumer("spark", bare=True), dl2019_with_awkward_ids(dl2019))


def test_sampling_languages_weights_and_live_judges():
    assert_engine_agrees(Consumer("spark", bare=True), shop_with_every_setting())


def test_a_bare_build_a_migration_and_pruning():
    assert_tables_are_rewritten_safely(Consumer("spark", bare=True))


def test_python_evals():
    assert_evals_agree(Consumer("spark", bare=True))


def test_a_sql_judge():
    assert_a_sql_judge_is_called_once("spark")
