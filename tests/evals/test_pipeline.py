"""What SQL makes of evals, against values worked out by hand."""

import json
import math

import pytest

from support.commands import cli, refusal, rows, values, write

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
    assert "1 cases of second share an id with a case of the baseline" in result.stderr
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


RANKING = """
from rankmart.evals import Case, evaluate

for name, text in {inputs}.items():
    case = Case(id="{id}", input=text, relevance={{"d": 3}})
    evaluate(name=name, cases=[case], task=lambda query: ["d"])
"""


def test_a_ranked_case_shares_labels_only_with_its_own_query():
    write("rank_eval.py", RANKING.format(inputs={"one": "shoes", "two": "hats"}, id="q1"))
    assert "give one id to different inputs" in refusal("run")

    write("rank_eval.py", RANKING.format(inputs={"one": "shoes"}, id="q1"))
    queries = write("queries.csv", "query_id,query_text\nq1,laptop bag")
    assert "input shoes, query_text laptop bag" in refusal("run", "--queries", queries)

    write("rank_eval.py", RANKING.format(inputs={"one": "shoes"}, id="own"))
    run, qrels = write("live.run", "q1 Q0 bag 1 1 s"), write("qrels.txt", "q1 0 bag 3")
    cli("run", "--run", run, "--qrels", qrels, "--metric", "mrr")
    assert values(
        "select system_name, query_id, value from rankmart__query_metrics order by all"
    ) == [
        ("live", "q1", 1),
        ("one", "own", 1),
    ]


FLAKY = """
import itertools

from rankmart.evals import Case, evaluate
from rankmart.evals.scorers import contains, exact

cases = [Case(id=f"c{n}", input=str(n), expected=str(n)) for n in range(5)]
turns = itertools.count()


def only_at_first(text):
    assert next(turns) < 5
    return text


evaluate(name="steady", cases=cases, task=str, scorers=[exact])
evaluate(name="flaky", cases=cases, task=only_at_first, scorers=[exact], repeats=3, concurrency=1)
evaluate(name="other", cases=cases, task=str, scorers=[contains])
"""


def test_the_gate_does_not_pass_on_lost_repeats_dropped_cases_or_another_scorer():
    write("flaky_eval.py", FLAKY)
    verdicts = "select system_name, verdict, reason from rankmart__gate order by all"

    assert "flaky failed on 10 of its 15 repeats" in cli("run", "--min", "0.9", code=3).stderr
    flaky, other, steady = values(verdicts)
    assert (flaky[1], other[1], steady[1]) == ("inconclusive", "inconclusive", "pass")
    assert flaky[2].startswith("10 of 15 repeats failed")
    assert other[2].startswith("other is not scored on exact")

    cli("gate", "--accept")
    cli("run", "-k", "steady/c1", "--max-drop", "0", "--reference", "previous", code=3)
    assert values(verdicts)[0][2].startswith("Only 1 of the 5 queries or cases of the reference")
