import asyncio
import json
import pickle
import random
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import numpy as np
import pytest

from rankmart import InputError, SettingsError
from rankmart.evals import Case, Score, llm, scorer, trace
from rankmart.evals._ranking import read_ranking
from rankmart.evals.scorers import exact, rubric


def test_what_fails_or_declines_has_no_value(run):
    def task(text):
        return {"in1": lambda: 1 / 0, "in2": sys.exit}.get(text, lambda: text)()

    async def moody(output):
        answers = {"in3": None, "in4": float("nan"), "in5": "1", "in6": np.True_}
        return (answers | {"in7": Score(-2.5, "why")})[output]

    dataset = run(task, 8, scorers=[moody]).evals[0].dataset
    assert dataset.scores.select("status", "value").rows() == [
        *[("task_failed", None)] * 2,
        ("declined", None),
        *[("error", None)] * 2,
        ("ok", 1.0),
        ("ok", -2.5),
        ("error", None),
    ]
    assert "ZeroDivisionError" in dataset.trials["error"][0]
    assert "test_runner.py, line" in dataset.trials["error"][0]
    assert dataset.lists["status"].to_list() == ["failed"] * 2 + ["ok"] * 6


def test_exactly_as_many_cases_run_at_once_as_were_asked_for(run):
    together, running, seen = threading.Barrier(3, timeout=60), set(), []

    def task(text):
        running.add(text)
        together.wait()
        seen.append(len(running))
        together.wait()
        running.remove(text)

    assert {trial.status for trial in run(task, 9, concurrency=3).trials} == {"ok"}
    assert max(seen) == 3


@pytest.mark.parametrize("kind", ["sync", "async", "blocking the loop"])
def test_a_hung_task_times_out(run, kind):
    release = threading.Event()

    async def hang(text):
        await asyncio.Event().wait() if kind == "async" else release.wait()

    (trial,) = run((lambda text: release.wait()) if kind == "sync" else hang, timeout=0.05).trials
    release.set()
    assert (trial.status, trial.error) == ("failed", "Timed out after 0.05 s.")


def test_a_function_that_edits_its_argument_spoils_nothing(run):
    def task(items):
        items.append(2)
        return iter(items)

    def greedy(output, expected):
        return output.pop() + expected.pop()

    cases = [Case(input=[1], expected=[1, 2])]
    trials = run(task, cases, scorers=[greedy, exact], repeats=3, concurrency=1).trials
    assert [[s.value for s in trial.scores] for trial in trials] == [[4, 1]] * 3


def test_scorers_and_columns_get_what_they_name(run):
    scorers = {
        "In Order": lambda a, b: (a, b) == ("OUT", "e"),
        "swapped": lambda expected, actual: (actual, expected) == ("OUT", "e"),
        "rest": lambda input, metadata, case, n=2: (
            (input, metadata, case.id, n) == ("out", {"k": 1}, "7", 2)
        ),
        "keywords": lambda **given: given["output"] == "OUT",
    }
    cases = [{"id": 7, "input": "out", "expected": "e", "metadata": {"k": 1}}]
    columns = {"size": len, "broken": lambda output: output.nothing}
    finished = run(str.upper, cases, scorers=scorers, columns=columns)
    (trial,) = finished.trials
    assert {s.scorer: s.value for s in trial.scores} == dict.fromkeys(
        ["in_order", "swapped", "rest", "keywords"], 1
    )
    assert finished.evals[0].dataset.trials["custom_columns"][0] == '{"size": 3, "broken": null}'
    assert list(trial.errors) == ["column broken"]


@pytest.mark.parametrize(
    ("declared", "message"),
    [
        ({"cases": [Case(id=1, input="a"), Case(id="1", input="b")]}, "1 and 2 have the same id"),
        ({"cases": [Case(input="a"), Case(input="a", expected=1)]}, "have the same id"),
        ({"cases": []}, "no cases"),
        ({"cases": None}, "list of Case"),
        ({"cases": [{"input": 1, "expect": 2}]}, "must be a Case"),
        ({"cases": [Case(id=1.0, input="a")]}, "has the id 1.0"),
        ({"cases": [Case(input="a", relevance={"d": 0.5})]}, "whole number"),
        ({"cases": [Case(input="a", metadata={"A b": 1, "a_b": 2})]}, "is reserved"),
        ({"scorers": [exact, exact]}, "two scorers are named exact"),
        ({"scorers": {"MRR": exact}}, "ranking metric"),
        ({"scorers": [lambda output: 1]}, "needs a name"),
        ({"scorers": [rubric]}, "needs its arguments"),
        ({"scorers": {"s": lambda a, b, c: 1}}, "parameter c"),
        ({"scorers": [], "ranking": False}, "needs a scorer"),
        ({"repeats": 0}, "repeats must be"),
    ],
)
def test_a_bad_declaration_is_refused(run, declared, message):
    with pytest.raises(InputError, match=f"In the eval it, .*{message}"):
        run(str, **declared)


def test_an_id_depends_on_the_input_alone(run):
    class Question:
        def __init__(self, tags):
            self.tags = tags

    def case_id(given, **rest):
        return run(bool, [Case(input=given, **rest)]).trials[0].query_id

    assert case_id("red shoes") == case_id("red shoes", expected=1) == "case-577b003f42"
    assert case_id(Question({8, 0})) == case_id(Question({0, 8})) != case_id(Question({0}))
    assert case_id("1") != case_id(1)


def test_k_picks_cases_and_trials_are_plain_data(run):
    seen = []
    trials = run(str, 12, {"patterns": ["IT/c2", "11"], "repeats": 2}, seen.append).trials
    assert [(t.query_id, t.repeat_number) for t in trials] == [
        (case, repeat) for case in ("c2", "c11") for repeat in (1, 2)
    ]
    assert len(seen) == 4
    assert all(pickle.loads(pickle.dumps(t)) in trials and json.dumps(asdict(t)) for t in seen)
    with pytest.raises(SettingsError, match="matches no case"):
        run(str, options={"patterns": ["nothing"]})


def test_a_ranking_keeps_its_order_and_each_good_repeat(run):
    answers = iter([["a", "a"], [("b", 0.1), ("a", 9.0)], [], [{"id": 7, "title": "T", "x": 1}]])
    cases = [Case(id="q", input="q", relevance={7: 2}, metadata={"Top N": 3, "gap": None})]
    finished = run(lambda _: next(answers), cases, repeats=4, concurrency=1)
    dataset = finished.evals[0].dataset
    assert "the document a 2 times" in finished.trials[0].error
    assert dataset.trials["n_results"].to_list() == [None, 2, 0, 1]
    assert dataset.results.rows() == [("q", "b", 1, None), ("q", "a", 2, None)]
    assert dataset.repeated_results.rows() == [("q", "7", 1, None, 4)]
    assert dataset.lists.select("n_results", "status").rows() == [(2, "ok")]
    assert dataset.docs.rows() == [("7", "T", None, '{"x": "1"}')]
    assert dataset.votes.rows() == [("q", "7", "", 2, False, 2.0, None)]
    assert dataset.query_fields.rows() == [("q", "top_n", "3", "integer")]


@pytest.mark.parametrize("output", ["abc", {"a", "b"}, {"a": 1.0}, None, [(3, 7)], [(0.5, "a")]])
def test_what_has_no_clear_order_or_ids_is_no_ranking(run, output):
    with pytest.raises(InputError, match="stopped at its first case"):
        run(lambda _: output, scorers=[])


def test_a_list_that_scorers_grade_is_a_ranking_only_when_asked(run):
    assert run(lambda _: ["a"]).trials[0].ranking is None
    assert len(run(lambda _: np.array([3, 1]), ranking=True).trials[0].ranking) == 2


def test_spans_nest_within_their_own_case(run):
    together = threading.Barrier(4, timeout=60)

    @trace
    def in_thread(text):
        return llm.call("mock", text).text

    @trace("branch")
    async def branch(text):
        await asyncio.sleep(0)
        return (await llm.acall("mock", text)).text

    async def fan_out(text):
        await asyncio.gather(branch(f"{text} a"), branch(f"{text} b"))

    with ThreadPoolExecutor(2) as shared:

        def task(text):
            # A seeded task must not make span ids collide.
            random.seed(0)
            with trace("outer", input=text) as span:
                together.wait()
                shared.submit(in_thread, f"{text} pool").result()
                thread = threading.Thread(target=in_thread, args=[f"{text} thread"])
                thread.start()
                thread.join()
                span.output = text
            return fan_out(text)

        trials = run(task, 4).trials

    for trial in trials:
        spans = trial.spans
        assert [(s.span_name, s.parent_number) for s in spans] == [
            *[("task", None), ("outer", 1), ("in_thread", 2), ("mock", 3), ("in_thread", 2)],
            *[("mock", 5), ("branch", 1), ("mock", 7), ("branch", 1), ("mock", 9)],
            ("always", None),
        ]
        calls = [span for span in spans if span.span_kind == "llm"]
        ends = ("pool", "thread", "a", "b")
        assert [call.output for call in calls] == [f"{trial.input} {end}" for end in ends]
        assert spans[0].input_tokens == trial.input_tokens == sum(c.input_tokens for c in calls)
        assert spans[1].input_tokens == calls[0].input_tokens + calls[1].input_tokens > 0


def test_less_can_be_better(run):
    scores = (
        run(str, scorers=[scorer(len, name="Size", higher_is_better=False)]).evals[0].dataset.scores
    )
    assert scores.select("scorer", "value", "higher_is_better").rows() == [("size", 3.0, False)]


def test_judges_see_a_hit_without_what_the_system_thought_of_it():
    hit = {"id": 7, "name": "Sofa", "Brand": "X", "similarity": 0.9, "embedding": [0.1, 0.2]}
    ((doc_id, title, text, fields),) = read_ranking([hit])
    assert (doc_id, title, text, json.loads(fields)) == ("7", "Sofa", None, {"brand": "X"})
