"""What users stored with a release opens, whole, in this one.

Each archive in stores/ is a folder that scripts/write_store.py wrote in a released format. Its
judge's server is long gone, so a reply that the ledger did not find would leave a gap.
"""

import json
import runpy
from pathlib import Path

import duckdb
import polars as pl
import pytest

import rankmart
from rankmart.warehouse.format_version import FORMAT_VERSION
from support.commands import ROOT, cli, refusal, values
from support.stores import KEPT_PER_QUERY, unpack

SCRIPT = runpy.run_path(str(ROOT / "scripts" / "write_store.py"))
# Wording may change and settings be added. The stores' audit validates a judge, and is too small
# to correct anything, which leaves the verdicts open.
MAY_CHANGE = {
    "rankmart__gate": ("reason", "settings", "verdict"),
    "rankmart__comparisons": ("verdict",),
    "rankmart__labels": ("is_unvalidated",),
}
# CHANGELOG.md lists these columns of the result tables as removed.
REMOVED = dict.fromkeys(
    ["rankmart__system_metrics", "rankmart__comparisons", "rankmart__reference_comparisons"],
    ("statistics_status",),
)
OF_THE_BUILD = ("evaluation_id", "as_of_date")
ONLY_THE_LEDGER = ("--max-judgments", 0)


def lacking(expected):
    """The expected rows that the tables do not have. A later release may add rows and columns."""
    missing = []
    for table, whole in expected.items():
        left_out = MAY_CHANGE.get(table, ()) + REMOVED.get(table, ())
        rows = [{k: v for k, v in row.items() if k not in left_out} for row in whole]
        found = json.loads(rankmart.sql(f"select {', '.join(rows[0])} from {table}").write_json())
        if table == "rankmart__system_metrics":
            # An interval of zero width is widened now.
            rows = [row for row in rows if row["ci_low"] != row["ci_high"]]
        missing += [(table, row) for row in rows if pytest.approx(row, abs=1e-12) not in found]
    return missing


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_released_store_opens_whole(version, tmp_path):
    expected = unpack(version, tmp_path)
    assert len(json.loads(cli("history", "--format", "json").stdout)) == 3
    assert lacking(expected["kept"]) == []

    for name in KEPT_PER_QUERY:
        expected["kept"].pop(name, None)
    cli("build", *ONLY_THE_LEDGER, code=3)
    results = {
        table: [{k: v for k, v in row.items() if k not in OF_THE_BUILD} for row in rows]
        for table, rows in expected["results"].items()
    }
    assert lacking(expected["kept"] | results) == []

    Path("rankmart.duckdb").unlink()
    Path("rankmart.yml").unlink()
    cli("run", *ONLY_THE_LEDGER)
    assert values("select n_cached_calls from rankmart__cases") == [(1,)] * 4
    assert lacking({"rankmart_ledger": expected["kept"]["rankmart_ledger"]}) == []


def test_the_script_fills_each_kept_table_in_the_layout_of_the_newest_archive(tmp_path):
    def layout(folder):
        query = (
            "select table_name, column_name, data_type from duckdb_columns()"
            f" where table_name similar to '{SCRIPT['KEPT']}' order by all"
        )
        return values(query, "--db", folder / "rankmart.duckdb")

    today, released = tmp_path / "today", tmp_path / "released"
    SCRIPT["write_store"](today)
    kept = json.loads((today / "expected.json").read_text(encoding="utf-8"))["kept"]
    assert [table for table, rows in kept.items() if not rows] == []
    unpack(FORMAT_VERSION, released)
    assert layout(today) == layout(released), "A new layout needs a migration: CONTRIBUTING.md."


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION))
def test_an_earlier_releases_result_tables_must_be_built_again(version, tmp_path):
    unpack(version, tmp_path)
    for command in (["gate"], ["report"], ["export", "--output", "tables"]):
        assert "An earlier release made the result tables" in refusal(*command)


def test_the_draws_of_format_2_still_weigh_the_grades():
    """Such a round listed every pair that it could draw, and its sheet had no codes."""
    queries, docs = [f"q{n}" for n in range(30)], ["old", "new"]
    human = {q: {"old": n % 2, "new": 3 * (n % 3 > 0)} for n, q in enumerate(queries)}
    inputs = {"runs": {doc: dict.fromkeys(queries, (doc,)) for doc in docs}, "metric": "dcg@1"}
    rankmart.evaluate(**inputs)
    # The first round draws half of the pairs, and the second all that are left.
    draws = pl.DataFrame(
        [(n, q, d, 0.5, (d == "old") == (n == 1)) for n in (1, 2) for q in queries for d in docs],
        ["round_number", "query_id", "doc_id", "chance", "is_drawn"],
        orient="row",
    ).with_columns(pl.col("round_number").cast(pl.Int32), suite=pl.lit("default"))
    with duckdb.connect("rankmart.duckdb") as client:
        client.register("draws", draws)
        client.execute("create table rankmart_store__draws as from draws")
    # Five queries have nothing relevant.
    found = rankmart.evaluate(**inputs, audit=human).comparisons
    assert found.select("delta", "verdict_basis").rows() == [
        (pytest.approx((20 * 7 - 15) / 25), "audit")
    ]
    assert values("select distinct round_number, chance from rankmart__audit_pairs order by 1") == [
        (1, 0.5),
        (2, 1),
    ]
