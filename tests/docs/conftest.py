"""The files and servers that the docs' examples name, made from the demo collection."""

import json
import shutil
import sys
from pathlib import Path

import polars as pl
import pytest

from support.commands import ROOT, write
from support.llm_server import LLMServer, Response
from support.manual import Reader
from support.search_servers import demo_file
from support.search_stand_ins import StandIn

RUNS = (
    pl.read_csv(demo_file("runs"))
    .filter(pl.col("system_name") != "bm25_title", pl.col("doc_id").is_not_null())
    .with_columns(pl.col("system_name").replace({"bm25": "live", "hybrid": "candidate"}))
)
# Every result has a grade. The gold leaves some out, for judges to fill.
GRADES = pl.concat(
    [pl.read_csv(demo_file("qrels")), RUNS.select("query_id", "doc_id", grade=pl.lit(0, pl.Int64))]
).unique(["query_id", "doc_id"], keep="first", maintain_order=True)
GOLD = GRADES.head(-10).filter(pl.int_range(pl.len()) % 20 > 0)
CALL = {
    "call_id": "1",
    "cache_key": "1",
    "called_at": "2026-01-01T00:00:00",
    "purpose": "pointwise",
}


def write_trec(name, *columns, rows):
    rows.select(*columns).write_csv(name, include_header=False, separator=" ")


def search_engine(server, request):
    hits = [{"sku": f"p00{n}", "title": f"Product {n}"} for n in (1, 2)]
    if request.path == "/s":
        return Response({"data": {"hits": [] if int(request.parameters["from"]) else hits}})
    return Response({"hits": {"hits": [{"_id": hit["sku"], "_source": hit} for hit in hits]}})


def grade_the_audit(name):
    sheet = pl.read_excel("sheet.xlsx").drop("grade")
    sheet.join(GRADES, on=["query_id", "doc_id"]).write_excel(name)


def score_the_review(name):
    pl.read_csv("review.csv").with_columns(human_score=1).write_csv(name)


@pytest.fixture
def reader(own_folder, monkeypatch):
    for (system,), run in RUNS.group_by("system_name"):
        columns = ("query_id", pl.lit("Q0"), "doc_id", "rank", "score", "system_name")
        write_trec(f"{system}.run", *columns, rows=run)
        run.drop("system_name").write_parquet(f"{system}.parquet")
    for name, labels in (("qrels.txt", GOLD), ("votes.txt", GRADES)):
        write_trec(name, "query_id", pl.lit(0), "doc_id", "grade", rows=labels)
    for kind in ("queries", "docs"):
        shutil.copy(demo_file(kind), f"{kind}.csv")
    log = pl.read_csv(demo_file("clicks"))
    log.filter(system_name="bm25").drop("system_name").write_csv("log.csv")
    for name in ("ci.jsonl", "ann.jsonl", "ci/ledger.jsonl"):
        write(name, json.dumps({"format": 1, **CALL, "status": "ok"}))
    write("boosted.json", '{"query": {"match": {"title": "{query}"}}}')
    Path("examples").symlink_to(ROOT / "examples")

    # A page's own modules must not be those of the page before.
    monkeypatch.delitem(sys.modules, "my_judges", raising=False)
    monkeypatch.setattr(sys, "path", list(sys.path))
    with LLMServer() as model, StandIn(search_engine) as engine:
        monkeypatch.setenv("OPENAI_BASE_URL", model.url)
        monkeypatch.setenv("OPENAI_API_KEY", "unused")
        addresses = {f"http://localhost:{port}": engine.url for port in (9200, 8000)}
        addresses["http://localhost:8080/v1"] = model.url
        yield Reader(addresses, {"audit.xlsx": grade_the_audit, "scored.csv": score_the_review})


@pytest.fixture
def project():
    """A dbt project on DuckDB that has yet to hear of rankmart."""
    write(
        "dbt_project.yml", "name: shop\nprofile: shop\nflags: {send_anonymous_usage_stats: false}"
    )
    shutil.copy(ROOT / "tests" / "consumer" / "profiles.yml", ".")
    Path("seeds").mkdir()
    GOLD.write_csv("seeds/relevance_labels.csv")
    names = {"system_name": "ranker", "query_id": "search_id", "doc_id": "product_id"}
    RUNS.filter(pl.col("rank") <= 10).rename(names).write_csv("seeds/raw_results.csv")
    Path("models").mkdir()
    shutil.copy(ROOT / "tests" / "consumer" / "models" / "search_results.sql", "models")
