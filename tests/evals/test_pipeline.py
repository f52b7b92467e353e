"""What SQL makes of evals, against values worked out by hand."""

import json
import math

import pytest

from support.commands import cli, rows, values, write

EVALS = """
import itertools
import os

from rankmart.evals import Case, evaluate

turns = {}


def alternating(query):
    lists = [["good", "dull"], ["dull", "other", "good"], []]
    if query == "flaky":
        lists[0] = None
    found = next(turns.setdefault(query, itertools.cycle(lists)))
    if found is None:
        raise ConnectionError
    return ["good"] if os.environ.get("MENDED") else found


def size(output):
    return None if output == "skip" else len(output)


def cases(*inputs):
    return [Case(id=f"c{n}", input=text) for n, text in enumerate(inputs)]


evaluate(
    name="ranker",
    cases=[Case(id=q, input=q, relevance={"good": 3}) for q in ("steady", "flaky")],
    task=alternating,
    repeats=3,
    concurrency=1,
)
evaluate(name="first", cases=cases("a", "bb", "skip", "x"), task=str, scorers=[size])
evaluate(name="second", cases=cases("a", "bb", "skip", "yyy"), task=lambda t: t * 2, scorers=[size])
"""


def test_repeats_unlike_cases_and_scorers_through_the_gate_and_the_history(monkeypatch):
    write("all_eval.py", EVALS)
    arguments = ["--metric", "mrr,ndcg@10", "--baseline", "first", "--min", "size=1"]
    result = cli("run", *arguments, code=3)

    per_case = values("select query_id, metric, value from rankmart__query_metrics order by all")
    assert per_case[-4:] == [
        ("flaky", "mrr", pytest.approx((1 / 3 + 0) / 2)),
        ("flaky", "ndcg@10", pytest.approx((1 / math.log2(4) + 0) / 2)),
        ("steady", "mrr", pytest.approx((1 + 1 / 3 + 0) / 3)),
        ("steady", "ndcg@10", pytest.approx((1 + 1 / math.log2(4) + 0) / 3)),
    ]
    # Every repeat's results are pooled, so that a judge would grade them.
    assert ("steady", "other") in values("select query_id, doc_id from rankmart__pool")
    # Each eval has its own cases and metrics, and no zeros for the others'.
    assert values(
        "select system_name, metric, n_queries from rankmart__system_metrics order by all"
    ) == [
        ("first", "size", 3),
        ("ranker", "mrr", 2),
        ("ranker", "ndcg@10", 2),
        ("second", "size", 4),
    ]
    # c2 has a score on one side only, and c3 is another input under the same id.
    assert values("select system_name, delta, n_queries from rankmart__comparisons") == [
        ("second", 1.5, 2)
    ]
    assert "1 cases of second have the id of one of the baseline" in result.stderr
    # The baseline is on trial too, and 3 of its 4 cases are too few to pass on.
    assert values("select system_name, verdict from rankmart__gate order by all") == [
        ("first", "inconclusive"),
        ("second", "pass"),
    ]

    cli("export", "--output", "before.duckdb")
    monkeypatch.setenv("MENDED", "1")
    gated = ["--reference", "before.duckdb", "--max-drop", "size=0", "--min-coverage", "0.5"]
    cli("run", "--db", "after.duckdb", *arguments[:4], *gated)
    compared = rows(
        "select system_name, metric, reference_mean, mean from rankmart__reference_comparisons",
        *("--db", "after.duckdb"),
    )
    assert sorted(tuple(row.values()) for row in compared if row["metric"] != "ndcg@10") == [
        ("first", "size", pytest.approx(4 / 3), pytest.approx(4 / 3)),
        ("ranker", "mrr", pytest.approx((1 / 6 + 4 / 9) / 2), 1),
        ("second", "size", 5, 5),
    ]
    only = cli("compare", "1", "2", "--db", "after.duckdb", "--metric", "size", "--format", "json")
    assert {row["metric"] for row in json.loads(only.stdout)["comparisons"]} == {"size"}


def test_tasks_and_judges_share_one_budget():
    write(
        "rank_eval.py",
        """
from rankmart.evals import Case, evaluate, llm

def rank(query):
    llm.call("mock", query)
    return [{"id": name, "title": name} for name in ("red shoes", "blue hat")]

evaluate(name="ranker", cases=[Case(input="shoes"), Case(input="hat")], task=rank)
""",
    )
    cli("run", "--judge", "mock", "--max-judgments", "3", code=3)
    assert values("select purpose, count(*) from rankmart_ledger group by all order by all") == [
        ("eval", 2),
        ("pointwise", 1),
    ]
