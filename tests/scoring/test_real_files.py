"""Whole evaluations of the files that teams have, and of those that have tripped other tools."""

import json

import polars as pl
import pytest

import rankmart
from support.collections import long_frame, per_query
from support.commands import cli, refusal, values
from support.plain_metrics import in_order, plain_metric
from support.shared import SHARED

CASES = sorted(
    f"{folder.parent.name}/{folder.name}"
    for kind in ("cases", "formats")
    for folder in SHARED.glob(f"{kind}/*/")
) or ["none found"]


@pytest.mark.parametrize("case", CASES)
def test_case(shared, case):
    folder = shared / case
    expected = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    files = [*expected.get("args", [])]
    for name in ("qrels", "run", "queries"):
        files += [word for file in folder.glob(f"{name}.*") for word in (f"--{name}", file)]
    if "error_mentions" in expected:
        for message in (refusal("evaluate", *files), cli("validate", *files, code=2).stderr):
            assert all(word in message for word in expected["error_mentions"]), message
        return
    if "warning_mentions" in expected:
        lines = cli("evaluate", *files).stderr.splitlines()
        warnings = " ".join(line for line in lines if line.startswith("Warning"))
        assert all(word in warnings for word in expected["warning_mentions"]), lines
        return
    wanted = {(q, m): v for q, row in expected["per_query"].items() for m, v in row.items()}
    result = cli(
        *("evaluate", *files, "--gain", expected["gain"], "--threshold", expected["threshold"]),
        *("--metric", ",".join(metric for _, metric in wanted)),
    )
    found = values("select query_id, metric, value from rankmart__query_metrics")
    assert {(q, m): v for q, m, v in found} == pytest.approx(wanted, abs=1e-6)
    assert ("No query id of" in result.stderr) == (case == "cases/no-query-overlap")


def test_a_quepid_book_scores_its_snapshots(shared):
    folder = shared / "data" / "product-search"
    result = cli(
        *("evaluate", "--qrels", folder / "quepid-book.json"),
        *("--run", folder / "quepid-snapshot-no-vector.json"),
        *("--run", folder / "quepid-snapshot-with-vector.json"),
    )
    assert "+0.0950, which the results without a label could explain" in result.stdout
    assert values(
        "select round(mean, 4), n_queries from rankmart__system_metrics"
        " where metric = 'ndcg@10' order by system_name"
    ) == [(0.4749, 130), (0.5699, 130)]


def chorus(path, column):
    rows = pl.read_csv(path, infer_schema=False).select("query", "docid", column).rows()
    return [(query.strip(), doc, int(grade)) for query, doc, grade in rows if (grade or "").strip()]


def esci(path):
    scale = {0: 0, 1: 1, 10: 2, 100: 3}
    return [
        (entry["query"].strip(), rating["docId"], scale[float(rating["rating"])])
        for entry in json.loads(path.read_text(encoding="utf-8"))["judgmentRatings"]
        for rating in entry["ratings"]
    ]


@pytest.mark.parametrize(
    ("file", "read", "settings"),
    [
        ("chorus-ratings.csv", lambda path: chorus(path, "rating"), {}),
        ("chorus-three-raters.csv", lambda path: chorus(path, "final_rating"), {}),
        ("opensearch-esci-judgments.json", esci, {"grade_map": "0=0,1=1,10=2,100=3"}),
    ],
)
def test_product_labels_score_a_run(shared, file, read, settings):
    path = shared / "data" / "product-search" / file
    qrels = {}
    for query, doc, grade in read(path):
        qrels.setdefault(query, {})[doc] = grade
    run = {query: {doc: i % 7 for i, doc in enumerate(docs)} for query, docs in qrels.items()}

    evaluation = rankmart.evaluate(
        qrels=path, runs={"s": long_frame(run, "score")}, metric="ndcg@10", **settings
    )
    expected = {
        ("s", query, "ndcg@10"): value
        for query, labels in qrels.items()
        if (value := plain_metric("ndcg@10", in_order(run[query]), labels)) is not None
    }
    assert per_query(evaluation) == pytest.approx(expected)
