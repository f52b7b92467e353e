import json
from pathlib import Path

from support.commands import cli, dbt, rows

RESULT_TABLES = "labels query_metrics system_metrics segment_metrics comparisons coverage"


def test_a_bare_dbt_build_gives_the_numbers_of_the_demo():
    result = cli("demo", "--db", "demo.duckdb")
    assert "hybrid is better than bm25 on ndcg@10" in result.stdout
    assert "bm25_title shows no detectable difference from bm25" in result.stdout
    assert "no signal of quality" in result.stdout
    assert "language: fa" in result.stdout
    assert "dbt" not in result.output

    dbt("build", "--warn-error", is_stock=True)
    for table in RESULT_TABLES.split():
        query = f"select * from rankmart__{table} order by all"
        assert rows(query) == rows(query, "--db", "demo.duckdb") != []

    nodes = json.loads(Path("target/manifest.json").read_text())["nodes"].values()
    tested = {node["attached_node"] for node in nodes if node["resource_type"] == "test"}
    for model in (node for node in nodes if node["resource_type"] == "model"):
        assert model["description"], model["name"]
        assert model["unique_id"] in tested, model["name"]
        if model["name"].startswith("rankmart__"):
            assert model["contract"]["enforced"]
            assert all(column["description"] for column in model["columns"].values())
