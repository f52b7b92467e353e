"""Python evals on another warehouse, against the same on DuckDB."""

import pytest

from support.commands import cli, values, write

EVALS = """
import itertools

from rankmart.evals import Case, evaluate, llm

turns = itertools.count()
cases = [Case(id=f"q{n}", input=f"it's {n}", relevance={"a": 3, "b": 1}) for n in range(5)]


def rank(query):
    return [["a", "b"], ["c", "b", "a"], []][next(turns) % 3]


def length(output):
    return None if output.endswith("4") else len(llm.call("mock", output).text)


evaluate(name="ranker", cases=cases, task=rank, repeats=2, concurrency=1)
evaluate(name="plain", cases=cases, task=str, scorers=[length], ranking=False)
evaluate(name="longer", cases=cases, task=lambda t: t * 2, scorers=[length], ranking=False)
"""
TABLES = {
    "query_metrics": "system_name, query_id, metric, value",
    "comparisons": "system_name, metric, delta, p_value",
    "scorers": "system_name, scorer, mean, n_scored, n_declined, is_validated",
    "evals": "system_name, n_cases, n_repeats, n_calls, input_tokens",
    "reference_comparisons": "system_name, metric, mean, reference_mean, n_queries",
    "gate": "system_name, rule, verdict, reason",
    "cautions": "code, message",
}


def assert_evals_agree(shop):
    write("all_eval.py", EVALS)
    shop.set_vars(rankmart_features=["gate", "reference", "evals"])
    command = ["run", "all_eval.py", "--baseline", "plain", "--metric", "ndcg@10,mrr"]
    for location in ((), shop.location):
        cli(*command, *location)
        cli(*command, "--reference", "previous", "--max-drop", "length=0", *location)
    for table, columns in TABLES.items():
        query = f"select {columns} from rankmart__{table}"
        expected = sorted(values(query))
        assert expected
        assert sorted(shop.values(query)) == [pytest.approx(row, abs=1e-9) for row in expected]
    assert "llm mock" in cli("show", "plain", "q1", *shop.location).stdout
