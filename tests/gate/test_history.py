import json
import subprocess

import pytest

from support.commands import cli, refusal, values, write

QUERIES = [f"q{n}" for n in range(8)]


def write_inputs(queries=QUERIES, lost=(), best="a"):
    order = {query: "ba" if query in lost else "ab" for query in queries}
    write(
        "s.run", "\n".join(f"{q} Q0 {d} 0 {-i} x" for q in queries for i, d in enumerate(order[q]))
    )
    write("qrels.txt", "\n".join(f"{q} 0 {d} {3 * (d == best)}" for q in queries for d in "ab"))


def evaluate(*more, code=0):
    cli("evaluate", "--qrels", "qrels.txt", "--run", "s.run", "--metric", "mrr", *more, code=code)


def compared(*names):
    result = json.loads(cli("compare", *names, "--format", "json").stdout)
    return result["comparisons"][0], result["moved"]


def git(*arguments):
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.com")
    command = ["git", *identity, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def test_history_and_compare():
    write_inputs()
    for command in (["init"], ["add", "s.run"], ["commit", "-m", "First"]):
        git(*command)
    evaluate()
    write_inputs(["first", *QUERIES], lost=["q3"])
    evaluate()
    write_inputs(["first", *QUERIES], lost=["q3"], best="b")
    evaluate()

    listed = json.loads(cli("history", "--format", "json").stdout)
    assert [(e["evaluation_number"], e["git_dirty"], e["means"]["s"]) for e in listed] == [
        (1, False, 1),
        (2, True, pytest.approx(8.5 / 9)),
        (3, True, pytest.approx(5 / 9)),
    ]
    assert git("rev-parse", "HEAD")[:8] + " (dirty)" in cli("history").stdout
    # The third run is the second again, and is kept once.
    cli("export", "--output", "copy.duckdb")
    kept = values("select count(*) from rankmart__history_rankings", "--db", "copy.duckdb")
    assert kept == [(16 + 18,)]

    # A query inserted at the top shifts nothing.
    row, moved = compared("1", "2")
    assert (row["delta"], row["label_delta"], row["n_changed_rankings"]) == (-0.5 / 8, 0, 1)
    assert (row["n_reference_queries"], row["n_own_queries"], row["n_queries"]) == (8, 9, 8)
    assert [(m["query_id"], m["delta"]) for m in moved] == [("q3", -0.5)]

    output = cli("compare").stdout
    assert "s: no change of ranking. The labels moved mrr by -0.3889." in output
    assert values("select mean from rankmart__system_metrics") == [(pytest.approx(5 / 9),)]
    assert "no evaluation 9" in refusal("compare", "9", "1")

    # Only the labels changed, so the gate sees no drop, although the mean has fallen.
    cli("gate", "--reference", "previous", "--max-drop", 0)
    # The commit means its clean evaluation, the first.
    cli("gate", "--reference", git("rev-parse", "HEAD"), "--min", 0)
    assert values("select reference_number from rankmart__reference_comparisons") == [(1,)]
    assert (
        "no such earlier evaluation"
        in cli("gate", "--reference", 9, "--max-drop", 0, code=3).stdout
    )


def test_gating_against_the_export_of_another_build():
    write_inputs()
    evaluate("--db", "main.duckdb")
    cli("export", "--db", "main.duckdb", "--output", "exported.duckdb")

    write_inputs(lost=QUERIES[:7])
    evaluate("--reference", "exported.duckdb", "--max-drop", 0.1, "--significant-only", code=1)
    assert values("select value, verdict from rankmart__gate") == [(3.5 / 8, "fail")]
    assert values("select p_value from rankmart__reference_comparisons") == [(2 / 2**7,)]
    cli("gate", "--reference", "exported.duckdb", "--max-drop", 0.5)
    assert values("select is_imported from rankmart__evaluations order by evaluation_number") == [
        (True,),
        (False,),
    ]
    assert "no file absent.duckdb" in refusal("gate", "--reference", "absent.duckdb")

    # The two queries that are left lost nothing.
    write_inputs(QUERIES[:2])
    evaluate("--reference", 1, "--max-drop", 0, code=3)
    assert "of the reference were run" in values("select reason from rankmart__gate")[0][0]

    shallow = ("--metric", "mrr@2", "--history-depth", 1, "--reference", 1)
    evaluate(*shallow, "--max-drop", "mrr@2=1", code=3)
    assert "looks deeper than the 1 results" in values("select reason from rankmart__gate")[0][0]
