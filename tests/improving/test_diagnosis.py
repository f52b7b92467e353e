"""The diagnosis, against plain loops and on planted faults."""

import json
import random
from pathlib import Path

import polars as pl
import pytest

import rankmart
from support.collections import random_collection
from support.commands import cli, refusal, values, write
from support.plain_metrics import in_order, plain_metric

COLUMNS = "query_id, value, ranking_loss, retrieval_loss"


@pytest.mark.parametrize(
    ("metric", "depth"), [("ndcg@5", None), ("ndcg@10", 4), ("map", None), ("precision@5", 20)]
)
def test_the_losses_equal_a_plain_loop(metric, depth):
    runs, qrels = random_collection(5, n_queries=80, n_systems=1)
    rankmart.evaluate(runs=runs, qrels=qrels, metric=metric, depth=depth)
    expected = {}
    for query, labels in qrels.items():
        returned = in_order(runs["s0"].get(query, {}))[:depth]
        value, reordered, ideal = (
            plain_metric(metric, docs, labels)
            for docs in (
                returned,
                sorted(returned, key=lambda doc: -labels.get(doc, 0)),
                sorted(labels, key=lambda doc: -labels[doc]),
            )
        )
        losses = (None, None) if value is None else (reordered - value, ideal - reordered)
        expected[query] = pytest.approx((value, *losses), abs=1e-9)
    found = values(f"select {COLUMNS} from rankmart__diagnosis")
    assert {row[0]: row[1:] for row in found} == expected
    if metric.startswith("ndcg"):
        assert {round(sum(row[1:]), 9) for row in found if row[1] is not None} == {1}


@pytest.fixture
def planted():
    lists = {
        "fine": "best poor",
        "empty": "",
        "mediocre": "fair poor",
        "missed": "poor bad",
        "buried": "poor bad best",
        "doubtful": "new poor best",
    }
    labels = {query: {"best": 3, "poor": 0, "bad": 0} for query in lists}
    labels["mediocre"] = {"fair": 1, "poor": 0}
    searches = {"fine": 900, "empty": 5, "mediocre": 50, "missed": 20, "buried": 60, "doubtful": 1}
    rows = (f"{query},{query} query,{n},{1000 // n}" for query, n in searches.items())
    write("queries.csv", "\n".join(["query_id,query_text,weight,revenue", *rows]))
    write(
        "docs.csv",
        "doc_id,title,family\nbest,Oak table,tables\npoor,Red Lamp,lamps\nbad,red  lamp,lights\n"
        "fair,Pine shelf,lamps\nnew,Rug,",
    )
    write("qrels.json", json.dumps(labels))
    write("live.json", json.dumps({query: docs.split() for query, docs in lists.items()}))
    inputs = ("--qrels", "qrels.json", "--queries", "queries.csv", "--docs", "docs.csv")
    return ("evaluate", "--run", "live.json", *inputs)


def test_planted_causes_are_found_and_ordered_by_traffic(planted):
    printed = cli(*planted, "--output", "report").stdout
    columns = "query_id, cause, is_unsure, value, loss, title, doc_rank"
    assert values(f"select {columns} from rankmart__opportunities order by place") == [
        ("mediocre", "nothing good known", False, 1, 1, None, None),
        ("buried", "ranked too low", False, 0.5, 0.5, "Oak table", 3),
        ("missed", "not returned", False, 0, 1, "Oak table", None),
        ("empty", "no results", False, 0, 1, "Oak table", None),
        ("doubtful", "ranked too low", True, 0.5, 0.5, "Oak table", 3),
    ]
    assert values("select cause, loss from rankmart__diagnosis where query_id = 'fine'") == [
        (None, 0)
    ]
    low = "select n_queries, n_unsure, loss_share from rankmart__causes where cause like 'ranked%'"
    assert values(low) == [(2, 1, pytest.approx(30.5 / 105.5))]
    assert values("select distinct title from rankmart__missed_documents") == [("Oak table",)]

    page, markdown, summary = (
        Path(f"report/report.{x}").read_text() for x in ("html", "md", "json")
    )
    for shown in (printed, page):
        assert "ranked too low (rank 3), unsure" in shown and "buried query" in shown
    assert "No good document is known" in markdown
    assert json.loads(summary)["diagnosis"]["causes"][0]["cause"] == "nothing good known"
    assert "buried" not in markdown + summary


def test_a_value_column_takes_the_place_of_traffic(planted):
    cli(*planted, "--query-value", "revenue")
    first = "select query_id, stake from rankmart__opportunities where place <= 2 order by place"
    assert values(first) == [("doubtful", 1000), ("empty", 200)]
    assert "names no column of the queries" in refusal(*planted, "--query-value", "profit")


def test_repeats_of_a_title_and_of_a_named_column(planted):
    assert "2 queries have the same title" in cli(*planted, "--repeats-by", "family").stdout
    assert values(
        "select query_id, field, field_value, n_results from rankmart__repeats order by 1"
    ) == [
        ("buried", "title", "Red Lamp", 2),
        ("mediocre", "family", "lamps", 2),
        ("missed", "title", "Red Lamp", 2),
    ]
    assert values("select distinct fields from rankmart__docs") == [(None,)]
    assert "names no column of the documents" in refusal(*planted, "--repeats-by", "colour")


def test_with_several_systems_the_command_shows_it(planted):
    assert "Why" not in cli(*planted, "--run", "other=live.json").stdout
    assert cli("diagnose").stdout.count("loses on ndcg@10") == 2
    printed = cli("diagnose", "other", "--top", 1).stdout
    assert "mediocre query" in printed and "buried query" not in printed and "live" not in printed
    assert "Choose from live, other" in refusal("diagnose", "nobody")


def test_a_planted_word_is_found_and_shuffled_losses_show_few_patterns():
    draw = random.Random(3)
    words = [f"w{n}" for n in range(40)]
    texts = [" ".join(draw.sample(words, draw.randint(1, 5))) for _ in range(300)]
    texts[:12] = [f"Cordless, {text}" for text in texts[:12]]
    ranks = [draw.randint(4, 8) for _ in range(12)] + draw.choices([1, 2, 8], [16, 3, 1], k=288)
    orders = {"planted": ranks} | {f"s{n}": draw.sample(ranks, len(ranks)) for n in range(20)}
    # The table of patterns does not depend on the other systems, so each is one trial.
    rankmart.evaluate(
        runs={
            name: {f"q{n}": [*"abcdefg"[: rank - 1], "good"] for n, rank in enumerate(order)}
            for name, order in orders.items()
        },
        qrels={f"q{n}": dict.fromkeys("abcdefg", 0) | {"good": 3} for n in range(300)},
        queries=pl.DataFrame({"query_id": [f"q{n}" for n in range(300)], "query_text": texts}),
        metric="ndcg@10",
        test="t",
    )
    found = values("select system_name, pattern from rankmart__loss_patterns where is_significant")
    assert [pattern for name, pattern in found if name == "planted"] == ["cordless"]
    assert len({name for name, _ in found if name != "planted"}) <= 2
