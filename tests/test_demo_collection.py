"""The demo seeds are consistent, and the runs are what the ranking script writes."""

import csv
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SEEDS = ROOT / "seeds"
SYSTEMS = ["bm25", "bm25_title", "hybrid"]
KEYS = {
    "docs": ["doc_id"],
    "queries": ["query_id"],
    "qrels": ["query_id", "doc_id"],
    "runs": ["system_name", "query_id", "doc_id"],
}


def seed(name):
    with (SEEDS / f"rankmart_demo_{name}.csv").open(encoding="utf-8", newline="") as file:
        # A run states a query without results by a row with no document.
        return [row for row in csv.DictReader(file) if row.get("doc_id") != ""]


def ids(name, column):
    return {row[column] for row in seed(name)}


@pytest.mark.parametrize(("name", "script"), [("runs", "rank_demo"), ("clicks", "simulate_clicks")])
def test_a_script_reproduces_its_seed(name, script, tmp_path):
    output = tmp_path / "seed.csv"
    subprocess.run(
        [sys.executable, ROOT / "scripts" / f"{script}.py", "--output", output], check=True
    )
    assert output.read_bytes() == (SEEDS / f"rankmart_demo_{name}.csv").read_bytes()


@pytest.mark.parametrize(
    ("name", "column", "total", "persian"),
    [("docs", "title", 200, 80), ("queries", "query_text", 64, 24)],
)
def test_sizes(name, column, total, persian):
    rows = seed(name)
    assert len(rows) >= total
    assert persian <= sum(bool(re.search("[ا-ی]", row[column])) for row in rows) < len(rows) / 2


@pytest.mark.parametrize("name", KEYS)
def test_keys_are_unique_and_no_cell_reads_as_null_or_boolean(name):
    rows = seed(name)
    assert len({tuple(row[column] for column in KEYS[name]) for row in rows}) == len(rows)
    cells = {cell.strip().lower() for row in rows for cell in row.values()}
    assert cells.isdisjoint({"", "null", "true", "false"})


@pytest.mark.parametrize("name", ["qrels", "runs"])
def test_ids_refer_to_real_rows(name):
    assert ids(name, "query_id") <= ids("queries", "query_id")
    assert ids(name, "doc_id") <= ids("docs", "doc_id")


def test_every_query_has_a_relevant_product():
    assert ids("qrels", "grade") == {"0", "1", "2", "3"}
    answerable = {row["query_id"] for row in seed("qrels") if int(row["grade"]) >= 2}
    assert answerable == ids("queries", "query_id")


def test_ranks_follow_score_then_doc_id_descending():
    rankings = defaultdict(list)
    for row in seed("runs"):
        rankings[row["system_name"], row["query_id"]].append(row)
    for rows in rankings.values():
        rows.sort(key=lambda row: (float(row["score"]), row["doc_id"]), reverse=True)
        assert [int(row["rank"]) for row in rows] == list(range(1, len(rows) + 1))
        assert len(rows) <= 20


@pytest.mark.parametrize("system", SYSTEMS)
def test_gold_has_gaps(system):
    gold = {(row["query_id"], row["doc_id"]) for row in seed("qrels")}
    top = {
        (row["query_id"], row["doc_id"])
        for row in seed("runs")
        if row["system_name"] == system and int(row["rank"]) <= 10
    }
    assert 0.1 < len(top - gold) / len(top) < 0.35


def test_the_baseline_misses_queries_that_hybrid_answers():
    answered = defaultdict(set)
    for row in seed("runs"):
        answered[row["system_name"]].add(row["query_id"])
    assert answered["bm25"] < answered["hybrid"]
