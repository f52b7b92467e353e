"""Why a metric moved, and how far two rankings differ, against plain loops."""

from pathlib import Path

import polars as pl
import pytest

import rankmart
from support.collections import random_collection
from support.commands import cli, refusal, values, write
from support.consumer import Consumer
from support.plain_metrics import in_order


def plain_overlap(first, second, p=0.9):
    """Jaccard, and the extrapolated RBO of Webber, Moffat and Zobel."""
    depth = max(len(first), len(second))
    if not depth:
        return 1, 1
    shared = [len(set(first[:d]) & set(second[:d])) for d in range(1, depth + 1)]
    total = sum(n / d * p**d for d, n in enumerate(shared, 1))
    return shared[-1] / len({*first, *second}), shared[-1] / depth * p**depth + (1 - p) / p * total


def read_run(file):
    run = {}
    for query, _, doc, _, score, _ in map(str.split, file.read_text().splitlines()):
        run.setdefault(query, {})[doc] = float(score)
    return run


@pytest.mark.parametrize("target", ["duckdb", "postgres"], indirect=True)
def test_overlap_on_dl2019_needs_no_labels(dl2019, target):
    location = {}
    if target == "postgres":
        location = Consumer(target, bare=True).keywords | {"vars": "rankmart_features: changes"}
    files = sorted((dl2019 / "runs").iterdir())[::4]
    evaluation = rankmart.evaluate(runs=files, **location)
    baseline, *others = ({q: in_order(d)[:10] for q, d in read_run(f).items()} for f in files)
    expected = {
        (file.stem, query): pytest.approx(plain_overlap(run.get(query, []), top), abs=1e-9)
        for file, run in zip(files[1:], others, strict=True)
        for query, top in baseline.items()
    }
    table = "select system_name, query_id, jaccard, rbo from rankmart__query_overlap"
    assert {row[:2]: row[2:] for row in rankmart.sql(table, **location).rows()} == expected
    assert evaluation.overlap["system_name"].to_list() == [file.stem for file in files[1:]]


def test_changes_agree_with_plain_loops_under_weights():
    runs, qrels = random_collection(41, n_queries=60)
    weights = {query: n * n for n, query in enumerate(qrels)}
    queries = pl.DataFrame({"query_id": list(weights), "visits": list(weights.values())})
    evaluation = rankmart.evaluate(
        runs=runs,
        qrels=qrels,
        queries=queries.with_columns(band=pl.col("visits") % 3),
        weight="visits",
        stratify="band",
        metric=["ndcg@10", "mrr"],
    )
    deltas = pytest.approx(dict(evaluation.comparisons["metric", "delta"].rows()), abs=1e-12)
    for table in ("query_contributions", "segment_comparisons"):
        assert (
            dict(values(f"select metric, sum(contribution) from rankmart__{table} group by 1"))
            == deltas
        )

    old, new = ({q: in_order(run.get(q, {}))[:10] for q in qrels} for run in runs.values())
    moves = set()
    for query, labels in qrels.items():
        before, after = ({doc: n for n, doc in enumerate(top[query], 1)} for top in (old, new))
        for doc in before | after:
            was, now = before.get(doc), after.get(doc)
            movement = (
                "entered" if not was else "left" if not now else "up" if now < was else "down"
            )
            moves |= {(query, doc, movement, now, was, labels.get(doc))} if was != now else set()
    columns = "query_id, doc_id, movement, rank, baseline_rank, grade"
    assert set(values(f"select {columns} from rankmart__result_changes")) == moves
    assert set(values("select query_id, doc_id, grade from rankmart__missed_documents")) == {
        (query, doc, grade)
        for query, labels in qrels.items()
        for doc, grade in labels.items()
        if grade >= 2 and doc not in old[query] + new[query]
    }

    def weighted(value):
        return pytest.approx(sum(w * value(q) for q, w in weights.items()) / sum(weights.values()))

    assert evaluation.coverage["weighted_zero_result_rate"][1] == weighted(lambda q: not new[q])
    assert evaluation.overlap["rbo"][0] == weighted(lambda q: plain_overlap(old[q], new[q])[1])


def test_without_labels_the_terminal_lists_what_changed_and_nothing_passes():
    write("old.jsonl", '{"query": "rug", "hits": [1, 2]}\n{"query": "lamp", "hits": []}')
    write("new.jsonl", '{"query": "rug", "hits": [2, 1]}\n{"query": "lamp", "hits": []}')
    runs = ("--run", "old.jsonl", "--run", "new.jsonl")
    result = cli("evaluate", *runs, "--output", "report")
    assert (
        "rug new 1.0000 0.9000" in " ".join(result.stdout.split()) and "lamp" not in result.stdout
    )
    assert result.stderr.startswith("Note: There are no labels") and "Warning" not in result.stderr
    assert "new ranks 1 of 2 queries differently from old" in Path("report/report.md").read_text()
    cli("gate", "--max-drop", 0.01, code=3)
    for given in (runs[:2], (*runs, "--max-drop", 0.01)):
        assert "There are no labels to score with" in refusal("evaluate", *given)
