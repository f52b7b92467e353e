"""The stores that past releases wrote, and the tables in them that outlive a build."""

import json
import shutil

import polars as pl

import rankmart
from rankmart.warehouse.location import find_target
from support.commands import ROOT

STORES = ROOT / "tests" / "promises" / "stores"
KEPT = "rankmart(_store__.*|_ledger|__evaluations|__history.*)"
# In these, a build replaces the rows of its own date and removes those that have expired.
KEPT_PER_QUERY = (
    "rankmart__history_query_metrics",
    "rankmart__history_query_fields",
    "rankmart__history_query_segments",
    "rankmart__history_changes",
)


def unpack(version, folder):
    """Returns the rows that the release wrote down as expected."""
    shutil.unpack_archive(STORES / f"format-{version}.tar.xz", folder)
    return json.loads((folder / "expected.json").read_text(encoding="utf-8"))


def kept_tables():
    """The rows of each kept table in ./rankmart.duckdb."""
    names = rankmart.sql(
        f"select table_name from duckdb_tables() where table_name similar to '{KEPT}'"
    )
    return {name: rankmart.sql(f"select * from {name}") for name in names["table_name"]}


def with_only_runs_and_qrels_current(tables):
    """So that the core can build on them, without the features for judges and audits."""
    selections = tables["rankmart_store__selections"]
    current = selections.filter(pl.col("input_kind").is_in(["runs", "qrels"]))
    return tables | {"rankmart_store__selections": current}


def assert_no_row_is_lost(tables, **location):
    """It connects without the check of the format, so that it can read a made-up later one too."""
    with find_target(**location)._connect(read_only=True) as connection:
        for name, rows in tables.items():
            if name in KEPT_PER_QUERY:
                continue
            found = connection.frame(f"select * from {connection.ref(name)}")
            found = found.select(rows.columns).cast(rows.schema)
            assert rows.join(found, rows.columns, how="anti", nulls_equal=True).is_empty(), name
