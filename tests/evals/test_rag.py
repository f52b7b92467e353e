"""A task that both retrieves and answers."""

import json
import subprocess
from pathlib import Path

import pytest

from rankmart import InputError
from rankmart.evals import Answer, Case, evaluate
from rankmart.evals.scorers import faithfulness
from support.commands import BIN, ROOT, cli, values, write

CASES = [Case(id=name, input=name, relevance={"b": 2}) for name in ("sofa", "lamp")]


def test_the_results_are_a_run_and_scorers_see_them():
    def task(query):
        sources = [{"id": "a", "text": "A red sofa."}, {"id": "b", "text": "A rug."}]
        return Answer(f"red {query}", sources)

    def n_sources(output, context):
        return len(context) + len(output) / 100

    means = evaluate(
        name="rag",
        cases=CASES,
        task=task,
        scorers=[n_sources, faithfulness(model="mock")],
        settings={"metric": "mrr"},
    ).system_metrics
    assert dict(means["metric", "mean"].rows()) == pytest.approx(
        {"mrr": 0.5, "n_sources": 2.08, "faithfulness": 0.75}
    )
    assert values("select output from rankmart__cases order by 1") == [("red lamp",), ("red sofa",)]


def test_a_wrong_shape_stops_at_the_first_case():
    asked = []
    with pytest.raises(InputError, match=r"first case.*Answer\(answer, results\)"):
        evaluate(name="rag", cases=CASES, task=lambda query: asked.append(query) or {"answer": "x"})
    assert asked == ["sofa"]


def test_the_example_and_its_earlier_answers(monkeypatch):
    example = ROOT / "examples" / "rag_eval.py"
    cli("run", example)
    before = dict(values("select query_id, output from rankmart__cases"))
    monkeypatch.setenv("N_SOURCES", "1")
    cli("run", example, "--output", "out")
    after = dict(values("select query_id, output from rankmart__cases"))
    flipped = json.loads(cli("compare", "--format", "json").stdout)["flipped"]
    assert flipped[0]["scores"]["contains"] == [1, 0]
    for case in flipped:
        assert (case["reference_output"], case["output"]) == (
            before[case["query_id"]],
            after[case["query_id"]],
        )
    assert f"before {flipped[0]['reference_output'][:40]}" in cli("compare").stdout
    shown = json.dumps(
        [flipped[0]["output"], None, flipped[0]["reference_output"]],
        ensure_ascii=False,
        separators=(",", ":"),
    )
    assert shown[1:] in Path("out/report.html").read_text(encoding="utf-8")


def test_each_case_is_a_test_of_pytest():
    write(
        "shout_eval.py",
        """
from rankmart.evals import Case, evaluate
from rankmart.evals.scorers import exact
def task(text):
    open("asked.txt", "a").write(text)
    return text.upper()
evaluate(name="shout", task=task, scorers=[exact],
         cases=[Case(id=text, input=text, expected=wanted) for text, wanted in ["aA", "bX", "cC"]])
""",
    )
    command = [BIN / "pytest", "-p", "rankmart.evals.pytest_plugin", "shout_eval.py"]
    done = subprocess.run(
        [*command, "--deselect", "shout_eval.py::shout[c]"], capture_output=True, text=True
    )
    assert done.returncode == 1
    for words in ("1 failed, 1 passed, 1 deselected", "shout[b]", "exact is 0", "output: B"):
        assert words in done.stdout
    assert sorted(Path("asked.txt").read_text()) == ["a", "b"]


@pytest.mark.parametrize(
    ("results", "rules", "summary"),
    [
        ("[]", "", "2 failed"),
        ("['a']", "", "2 passed"),
        ("['x', 'y', 'z', 'a']", "min: 0.9\nmin_coverage: 0", "1 failed, 2 passed"),
        ("['x', 'y', 'z', 'a']", "min: 0.4\nmin_coverage: 0", "3 passed"),
    ],
)
def test_pytest_scores_rankings_and_applies_the_rules(results, rules, summary):
    write("rankmart.yml", rules)
    write(
        "ranker_eval.py",
        f"""
from rankmart.evals import Case, evaluate
evaluate(name="ranker", task=lambda text: {results},
         cases=[Case(id=text, input=text, relevance={{"a": 3}}) for text in "xy"])
""",
    )
    command = [BIN / "pytest", "-p", "rankmart.evals.pytest_plugin", "ranker_eval.py"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert f"= {summary} in" in done.stdout
    assert done.returncode == ("failed" in summary)
