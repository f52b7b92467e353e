"""A store of format 1 gains the columns of format 2, on each warehouse and under each host."""

import shutil
from pathlib import Path

import polars as pl
import pytest

import rankmart
from rankmart.common.macros import Macros
from rankmart.warehouse.engine.context import Relation, macros_on
from rankmart.warehouse.location import find_target
from support.commands import cli, everything, values
from support.consumer import Consumer

ARCHIVE = Path(__file__).with_name("stores") / "format-1.tar.xz"
ADDED = Macros().added_columns()
KEPT = "rankmart(_store__.*|_ledger|__evaluations|__history.*)"
SUITES = (
    "select distinct suite, as_of_date = cast(evaluated_at as date) from rankmart__evaluations"
    " union select distinct suite, as_of_date = cast(evaluated_at as date) from rankmart__history"
    " union select distinct suite, true from rankmart_store__selections"
)


@pytest.fixture
def released():
    """The kept tables, by name."""
    shutil.unpack_archive(ARCHIVE, ".")
    names = rankmart.sql(
        f"select table_name from duckdb_tables() where table_name similar to '{KEPT}'"
    )
    return {name: rankmart.sql(f"select * from {name}") for name in names["table_name"]}


def assert_whole(released, read):
    for name, rows in released.items():
        found = read(name).select(rows.columns).cast(rows.schema)
        assert rows.join(found, rows.columns, how="anti", nulls_equal=True).is_empty(), name


def test_reading_changes_nothing(released):
    before = everything()
    assert "imported" in cli("history").stdout
    cli("export", "--output", "tables")
    cli("prune", 1)
    assert everything() == before


@pytest.mark.parametrize(
    "n_done", [1, *(pytest.param(n, marks=pytest.mark.slow) for n in (2, 3)), 4]
)
def test_a_migration_that_was_cut_off_is_finished_later(released, n_done):
    """As on a warehouse without transactions."""
    with find_target()._connect(read_only=False) as connection:
        for name in ADDED:
            table = Relation(*connection.table(name), connection)
            for sql in macros_on(connection).before_writing(table, name)[:n_done]:
                connection.execute(sql)
    assert cli("history").stdout.count("\n") == 5
    assert_whole(released, lambda name: rankmart.sql(f"select * from {name}"))

    cli("compare", "export.duckdb", "last")
    assert values(SUITES) == [("default", True)]
    assert values("select format_version from rankmart_store__versions order by 1") == [(1,), (2,)]
    assert_whole(released, lambda name: rankmart.sql(f"select * from {name}"))


@pytest.mark.slow
@pytest.mark.parametrize("target", ["postgres", "duckdb"], indirect=True)
def test_under_a_bare_dbt_build(released, target):
    shop = Consumer(target, bare=True)
    shop.set_vars(rankmart_features=["gate"], rankmart_metric="mrr")
    # Only the runs and gold labels stay current, so that the core is enough.
    selections = released["rankmart_store__selections"]
    released["rankmart_store__selections"] = selections.filter(
        pl.col("input_kind").is_in(["runs", "qrels"])
    )
    shop.add_tables(**released)

    shop.dbt("build")
    assert shop.values(SUITES) == [("default", True)]
    assert shop.values("select max(format_version) from rankmart_store__versions") == [(2,)]
    assert shop.values("select count(*) from rankmart__evaluations") == [(4,)]
    assert shop.values("select count(distinct as_of_date) > 0 from rankmart__trend") == [(True,)]
    with find_target(**shop.keywords).connect(read_only=True) as connection:
        assert_whole(
            released, lambda name: connection.frame(f"select * from {connection.ref(name)}")
        )
