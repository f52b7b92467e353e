"""Live judges through the CLI and all of the models."""

import json
from pathlib import Path

import pytest

from support.commands import cli, refusal, rows, values, write
from support.llm_server import completion, failure


def test_a_panel_fills_only_the_gaps_and_survives_a_broken_member(shop, server):
    def respond(request):
        model = request.body["model"]
        if model == "broken":
            return failure(401, code="invalid_api_key")
        return completion({"reason": "Why not.", "grade": {"low": 1, "high": 3}[model]})

    server.respond = respond
    flags = [*shop(2, old="a b", new="c a lost"), "--price", "low=1,10"]
    flags += ["--qrels", write("qrels.txt", "q0 0 a 2\nq1 0 a 0")]
    flags += [f"--judge={server.spec(model)}" for model in ("low", "high", "broken")]
    write("docs.csv", Path("docs.csv").read_text().replace("lost,Item lost\n", ""))
    labels = "select doc_id, label_source, list(grade order by query_id) from rankmart__labels"
    labels += " group by all order by all"

    said = cli("evaluate", *flags, code=3).stderr
    assert said.count("The server refused the key") == 1
    assert "low skipped 2 pairs whose query or document has no text" in said
    assert {request.inside("document") for request in server.take()} == {"Item b", "Item c"}
    assert values(labels) == [("a", "gold", [2, 0]), ("b", "judge", [1, 1]), ("c", "judge", [1, 1])]
    costs = "select judge_name, n_calls, n_failed, input_tokens, cost_usd, price_source"
    assert values(f"{costs} from rankmart__judge_costs order by all") == [
        ("broken", 1, 1, 0, 0, None),
        ("high", 4, 0, 800, None, None),
        ("low", 4, 0, 800, pytest.approx(4 * 400 / 1e6), "price setting"),
    ]

    server.respond = lambda request: completion({"grade": 3}, model="judge-2026")
    said = cli("evaluate", *flags[:-1], "--aggregate", "max", "--calibrate", code=3).stderr
    assert [request.inside("document") for request in server.take()] == ["Item a"] * 4
    assert values(labels) == [("a", "gold", [2, 0]), ("b", "judge", [3, 3]), ("c", "judge", [3, 3])]
    assert "reported both judge-2025 and judge-2026" in said


def test_the_estimate_counts_the_calls_that_an_evaluation_then_makes(shop, server):
    flags = [*shop(3, old="a b c d", new="e f g a"), "--price", "judge=2,8"]
    flags += ["--qrels", write("qrels.txt", "q0 0 a 2\nq1 0 a 3\nq2 0 a 0")]
    flags += ["--judge", server.spec(), "--calibration-sample", 2]

    said = cli("evaluate", *flags, "--max-judgments", 9, code=3).stderr
    assert "skipped 11 pairs when the budget ran out" in said
    # The first of the new system, the second of both, and after every four a gold pair.
    asked = sorted(r.inside("document")[-1] for r in server.take())
    assert (asked[0], asked.count("e"), set(asked[1:])) == ("a", 3, {*"bef"})

    state = "select * from rankmart__settings, rankmart__inputs, rankmart__judge_costs order by all"
    before = rows(state), Path("rankmart.ledger.jsonl").read_bytes()
    flags += ["--pairwise-judge", server.spec(name="duel")]
    result = cli("estimate", *flags, "--format", "json", "--max-judgments", 16, code=1)
    estimate = json.loads(result.stdout)
    assert [(j["calls"], j["cached"]) for j in estimate["judges"]] == [(11, 9), (6, 0)]
    # Of the 24 results, 6 are gold.
    short = cli("estimate", *flags, "--format", "json", "--max-judgments", 3, code=1)
    assert (json.loads(short.stdout)["coverage"], estimate["coverage"]) == (
        pytest.approx(16 / 24),
        1,
    )
    assert estimate["judges"][0]["output_tokens"] == 11 * 20
    cost = (2 * estimate["input_tokens"] + 8 * estimate["output_tokens"]) / 1e6
    assert estimate["cost_usd"] == pytest.approx(cost)
    assert estimate["over_budget"] == ["max_judgments"]
    assert "price setting" in cli("estimate", *flags, "--max-judgments", 17).stdout
    assert server.requests == []
    assert (rows(state), Path("rankmart.ledger.jsonl").read_bytes()) == before

    cli("evaluate", *flags, "--max-judgments", 17)
    assert len(server.requests) == estimate["calls"] == 17


def test_only_verdicts_that_hold_in_both_orders_count(shop, server):
    def respond(request):
        if request.body["model"] == "biased":
            return completion({"winner": "first"})
        is_good_first = "Item good" in request.inside("first")
        better, worse = ("first", "second") if is_good_first else ("second", "first")
        verdicts = {"q0": better, "q1": better, "q2": worse, "q3": "tie", "q4": "neither"}
        verdicts["q5"] = better if is_good_first else "tie"
        return completion({"winner": verdicts[request.inside("query")[-2:]]})

    server.respond = respond
    flags = shop(6, old="a b beyond", new="good a", same="a b other")
    flags += [f"--pairwise-judge={server.spec(model)}" for model in ("fair", "biased")]
    said = cli("evaluate", *flags, "--pool-depth", 2, code=3).stderr
    assert "fair gave no usable answer for 1 matchup." in said

    assert len(server.requests) == 2 * 6 * 2
    assert not any("beyond" in request.prompt for request in server.requests)
    counts = "wins, ties, losses, inconsistent, n_unjudged, inconsistency_rate, win_rate, p_value"
    assert values(
        f"select judge_name, system_name, {counts} from rankmart__pairwise order by all"
    ) == [
        ("biased", "new", 0, 0, 0, 6, 0, 1, None, 1),
        ("biased", "same", 0, 6, 0, 0, 0, None, None, 1),
        ("fair", "new", 2, 1, 1, 1, 1, 0.2, pytest.approx(2 / 3), pytest.approx(1)),
        ("fair", "same", 0, 6, 0, 0, 0, None, None, 1),
    ]


@pytest.mark.parametrize("option", ["api_key=sk-hush", "api_key_env=gsk_hush4f9Zq81LmT0aB7cD2eF"])
def test_a_key_in_a_spec_is_refused_and_not_stored(shop, server, option):
    said = refusal("evaluate", *shop(1, old="a"), "--judge", f"{server.spec()},{option}")
    assert "holds a key or a password" in said
    assert "hush" not in said
    assert b"hush" not in Path("rankmart.duckdb").read_bytes()
