"""rankmart's own runner and a stock `dbt build` give the same public tables."""

import json
import re
import runpy
import shutil
from contextlib import chdir
from pathlib import Path

import duckdb
import polars as pl

from rankmart.warehouse.engine.graph import GRAPH_FILE, MODELS
from support.click_logs import simulated_log
from support.commands import ROOT, cli, dbt, values, write
from support.search_servers import demo_file

PUBLIC = [name for name, model in MODELS.items() if model.is_public]
# When a build ran and who started it.
VARYING = (
    "invocation_id evaluation_id evaluated_at decided_at read_at request"
    " git_commit git_branch git_dirty call_id called_at started_at latency_ms mean_latency_ms"
)

NEED_MANY_QUERIES = ("fusion_grid", "fusions", "history_changes", "loss_patterns", "repeats")


def public_tables(folder):
    """Each table's types and rows. A message spells a setting as its reader would."""
    tables = {}
    with duckdb.connect(f"{folder}/rankmart.duckdb", read_only=True) as client:
        for name in PUBLIC:
            table = client.table(name)
            kept = ", ".join(f'"{c}"' for c in table.columns if c not in VARYING.split())
            rows = [tuple(map(as_flags, row)) for row in table.select(kept).fetchall()]
            tables[name] = (
                list(zip(table.columns, table.types, strict=True)),
                sorted(rows, key=repr),
            )
    return tables


def as_flags(value):
    if not isinstance(value, str):
        return value
    if value.startswith("{"):
        return json.dumps(json.loads(value, strict=False), sort_keys=True)
    return re.sub(r"the var rankmart_(\w+):?", lambda m: "--" + m[1].replace("_", "-"), value)


def assert_private_tables_keep_their_grain():
    """These checks are not dbt tests, which would cost every consumer time at each build."""
    nodes = json.loads(Path("dbt/target/manifest.json").read_text())["nodes"]
    with duckdb.connect("dbt/rankmart.duckdb", read_only=True) as client:
        for name in MODELS.keys() - set(PUBLIC):
            meta = nodes[f"model.rankmart.{name}"]["config"]["meta"]
            if "not_null" in meta:
                faults = f"select * from {name} where {meta['not_null']} is null"
            else:
                key = ", ".join(meta["key"]) or "()"
                nulls = "".join(f" or {column} is null" for column in meta["key"])
                faults = f"select count(*) from {name} group by {key} having count(*) > 1{nulls}"
            assert client.execute(faults).fetchall() == [], name


def build_both(command, settings, code=0):
    """In two copies of the folder `start`. Returns the tables that have rows."""
    Path("start").mkdir(exist_ok=True)
    for host in ("runner", "dbt"):
        shutil.copytree("start", host)
    with chdir("runner"):
        write("rankmart.yml", json.dumps(settings))
        cli(command, *(["--fresh"] if command == "build" else []), code=code)
    with chdir("dbt"):
        variables = {f"rankmart_{name}": value for name, value in settings.items()}
        dbt("build", "--warn-error", variables=variables, ok=code == 0)

    assert_private_tables_keep_their_grain()
    ours, theirs = public_tables("runner"), public_tables("dbt")
    for name in PUBLIC:
        assert ours[name] == theirs[name], name
    return {name for name, (_, rows) in ours.items() if rows}


def test_on_relations_and_the_graph_is_that_of_dbt():
    assert "rankmart__comparisons" in build_both("demo", {})

    manifest = json.loads(Path("dbt/target/manifest.json").read_text())
    graph_of = runpy.run_path(str(ROOT / "scripts" / "write_graph.py"))["graph_of"]
    assert GRAPH_FILE.read_text() == graph_of(manifest), "Run `make graph`."

    nodes = manifest["nodes"].values()
    tested = {node["attached_node"] for node in nodes if node["resource_type"] == "test"}
    for model in (node for node in nodes if node["resource_type"] == "model"):
        assert model["description"], model["name"]
        if model["name"] in PUBLIC:
            assert model["unique_id"] in tested, model["name"]
            assert model["contract"]["enforced"] != (model["name"] == "rankmart__query_facts")
            assert all(column["description"] for column in model["columns"].values())


def test_on_a_released_store_and_history_with_every_feature():
    shutil.unpack_archive(ROOT / "tests" / "promises" / "stores" / "format-1.tar.xz", "start")
    Path("start/rankmart.yml").unlink()
    with chdir("start"):
        cli("run", "--max-judgments", 0)
        pages = {"old": {"q1": "ab"}, "new": {"q1": "ba"}}
        simulated_log(pages, {"q1": {"a": 3, "b": 2}}, 2000).write_csv("log.csv")
        cli("load", "--clicks", "log.csv", "--qrels", write("more.txt", "q1 0 missed 3"))
        cli("build", "--max-judgments", 0)
        cli("audit", "--budget", 1)
    settings = {
        "judge": ["mock", "mock=noise=0.5"],
        "pairwise_judge": "mock",
        "aggregate": "calibrated",
        "min_votes": 1,
        "holdout": "50%",
        "stratify": "shelf",
        "segment": {"short": "LENGTH(query_text) < 9"},
        "reference": "previous",
        "min": 0.99,
        "max_drop": ["0.01", "0.01,by=shelf"],
        "max_relative_drop": "5%",
        "significant_only": True,
        "min_kappa": 0.1,
        "min_win_rate": 0.5,
        "min_coverage": 0.5,
        "trust_judges": True,
    }
    empty = set(PUBLIC) - build_both("build", settings, code=3)
    # The last test below fills these, which need more queries than this store has.
    assert {name.removeprefix("rankmart__") for name in empty} == {*NEED_MANY_QUERIES}
    assert values("select count(*) from rankmart__evaluations", "--db", "dbt/rankmart.duckdb") == [
        (6,)
    ]


def test_the_features_that_the_runner_leaves_out_are_empty_under_dbt():
    with chdir(write("start/more.txt", "q 0 c 3\nr 0 c 3").parent):
        cli("load", "--qrels", "more.txt", "--run", write("new.run", "q Q0 a 1 2.0 x"))
        run = write("old.run", "q Q0 b 1 2.0 x\nq Q0 a 2 1.0 x")
        cli("evaluate", "--qrels", write("qrels.txt", "q 0 a 2\nq 0 b 0"), "--run", f"mine={run}")
    filled = build_both("build", {"metric": "map"})
    always_run = {None, "dashboard", "archive", "leaderboard", "pool", "query_history", "unknowns"}
    always_run.add("diagnosis")
    assert {MODELS[name].feature for name in filled} <= always_run
    with chdir("dbt"):
        assert values("select system_name, mean from rankmart__system_metrics") == [("mine", 0.5)]
        assert values("select count(*) from rankmart__evaluations") == [(2,)]


def test_on_a_fusion_a_diagnosis_and_a_change_since_the_day_before():
    Path("start").mkdir()
    inputs = [f"--{kind}={demo_file(kind)}" for kind in ("qrels", "queries", "docs")]
    runs = pl.read_csv(demo_file("runs"), infer_schema=False)
    with chdir("start"):
        runs.write_csv("runs.csv")
        cli("evaluate", "--run", "runs.csv", *inputs, "--as-of", "2026-01-05", "--accept")
        swapped = pl.col("system_name").replace({"bm25": "hybrid", "hybrid": "bm25"})
        runs.with_columns(swapped).write_csv("runs.csv")
        cli("load", "--run", "runs.csv", *inputs, "--as-of", "2026-01-06")
    settings = {
        "as_of": "2026-01-06",
        "reference": "previous",
        "metric": "ndcg@10",
        "fuse": "mix=best,of=bm25+hybrid",
        "repeats_by": "brand",
    }
    assert {f"rankmart__{name}" for name in NEED_MANY_QUERIES} <= build_both("build", settings)
