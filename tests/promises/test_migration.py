"""A store of format 1 gains the columns of format 2, on each warehouse and under each host."""

import pytest

from rankmart.warehouse.engine.context import Relation, macros_on
from rankmart.warehouse.format_version import FORMAT_VERSION, MIGRATIONS
from rankmart.warehouse.location import find_target
from support.commands import cli, everything, values
from support.consumer import Consumer
from support.stores import (
    assert_no_row_is_lost,
    kept_tables,
    unpack,
    with_only_runs_and_qrels_current,
)

SUITES = (
    "select distinct suite, as_of_date = cast(evaluated_at as date) from rankmart__evaluations"
    " union select distinct suite, as_of_date = cast(evaluated_at as date) from rankmart__history"
    " union select distinct suite, true from rankmart_store__selections"
)
VERSIONS = "select format_version from rankmart_store__versions order by 1"
MIGRATED = f"Migrated the stored data to format {FORMAT_VERSION}."


@pytest.fixture
def released(tmp_path):
    unpack(1, tmp_path)
    return kept_tables()


def test_the_versions_follow_each_other():
    assert [migration["version"] for migration in MIGRATIONS] == list(range(2, FORMAT_VERSION + 1))


def test_reading_changes_nothing(released):
    before = everything()
    assert "imported" in cli("history").stdout
    cli("prune", 1)
    assert everything() == before


def test_the_first_write_says_what_it_migrated(released):
    said = cli("compare", "export.duckdb", "last").stderr
    (line,) = (line for line in said.splitlines() if MIGRATED in line)
    assert "rankmart__history (suite, as_of_date, test_method" in line
    assert "rankmart_store__votes (exact_grade" in line
    assert MIGRATED not in cli("compare", "export.duckdb", "last").stderr


@pytest.mark.parametrize("n_done", [1, 2, 3, 4, 5])
def test_a_migration_that_was_cut_off_is_finished_later(released, n_done):
    """As on a warehouse without transactions."""
    with find_target()._connect(read_only=False) as connection:
        for name in MIGRATIONS[0]["columns"]:
            table = Relation(*connection.table(name), connection)
            for sql in macros_on(connection).migration_plan({name: table})["statements"][:n_done]:
                connection.execute(sql)
    assert cli("history").stdout.count("\n") == 5
    assert_no_row_is_lost(released)

    cli("compare", "export.duckdb", "last")
    assert values(SUITES) == [("default", True)]
    assert values(VERSIONS) == [(1,), (FORMAT_VERSION,)]
    assert_no_row_is_lost(released)


@pytest.mark.parametrize("target", ["postgres", "duckdb"], indirect=True)
def test_under_a_bare_dbt_build(released, target):
    shop = Consumer(target, bare=True)
    shop.set_vars(rankmart_metric="mrr")
    released = with_only_runs_and_qrels_current(released)
    shop.add_tables(**released)

    assert shop.dbt("build").count(MIGRATED) == 1
    assert shop.values(SUITES) == [("default", True)]
    assert shop.values(VERSIONS) == [(1,), (FORMAT_VERSION,)]
    assert shop.values("select count(*) from rankmart__evaluations") == [(4,)]
    assert shop.values("select count(distinct as_of_date) > 0 from rankmart__trend") == [(True,)]
    assert_no_row_is_lost(released, **shop.keywords)
    assert MIGRATED not in shop.dbt("run", "--select", "stg_rankmart__inputs")


def test_a_clone_of_an_older_history_is_migrated_as_a_copy(released, postgres):
    shop = Consumer("postgres", bare=True)
    shop.set_vars(rankmart_metric="mrr")
    released = with_only_runs_and_qrels_current(released)
    shop.add_tables(**released)
    cursor = postgres.cursor()
    cursor.execute("create schema production")
    for name in released:
        schema = "analytics_quality" if name.startswith("rankmart__") else "analytics"
        cursor.execute(f"alter table {schema}.{name} set schema production")
        cursor.execute(f"create view {schema}.{name} as select * from production.{name}")

    shop.dbt("run")
    assert shop.values(SUITES) == [("default", True)]
    assert shop.values("select count(*) from rankmart__evaluations") == [(4,)]
    for name, rows in released.items():
        cursor.execute(f"select * from production.{name}")
        assert (cursor.rowcount, len(cursor.description)) == rows.shape, name
