from unittest.mock import Mock

import genai_prices
import pytest

from rankmart import SettingsError
from rankmart.judges.caller import Usage
from rankmart.judges.prices import Prices
from support.commands import write
from support.llm_server import DROPPED, completion, failure, unsupported

DETAILED = {
    "prompt_tokens": 1000,
    "completion_tokens": 300,
    "total_tokens": 1300,
    "prompt_tokens_details": {"cached_tokens": 400},
    "completion_tokens_details": {"reasoning_tokens": 250},
}


@pytest.mark.parametrize(
    ("settings", "microdollars", "source"),
    [
        ({}, 600 * 0.15 + 400 * 0.075 + 300 * 0.6, "genai-prices"),
        ({"price_file": "prices.yml"}, 600 * 2 + 400 * 1 + 300 * 8, "prices.yml"),
        ({"price_file": "prices.yml", "price": "gpt-4o-mini=1,3"}, 1000 + 900, "price setting"),
    ],
)
def test_each_call_is_priced_from_the_nearest_source(
    judging, server, settings, microdollars, source
):
    write("prices.yml", "gpt-4o-mini: {input: 2, output: 8, cached_input: 1}")
    server.script(completion({"grade": 1}, usage=DETAILED))
    judging(judge=server.spec("gpt-4o-mini"), **settings)
    call = judging.calls().row(0, named=True)
    tokens = [call[f"{kind}_tokens"] for kind in ("input", "cached", "output", "reasoning")]
    assert tokens == [1000, 400, 300, 250]
    assert call["cost_usd"] == pytest.approx(microdollars / 1e6)
    assert call["price_source"].startswith(source)
    assert call["latency_ms"] > 0


@pytest.mark.parametrize("model", ["gpt-4o", "o3", "gemini-2.5-pro", "claude-sonnet-4-5"])
def test_bundled_prices_agree_with_their_library_at_any_size(server, model):
    caller = Mock(is_free=False, model=model, endpoint=server.url)
    for size in (700, 300_000):
        tokens = genai_prices.Usage(input_tokens=size, output_tokens=50, cache_read_tokens=90)
        expected = float(genai_prices.calc_price(tokens, model).total_price)
        assert Prices({}, None).cost(caller, Usage(size, 50, 90)) == pytest.approx(expected)


def test_a_known_host_is_not_given_the_price_of_the_models_maker():
    caller = Mock(is_free=False, model="gpt-4o-mini", endpoint="https://api.groq.com/openai/v1")
    assert Prices({}, None).cost(caller, Usage(10, 10)) is None


@pytest.mark.parametrize(
    ("usage", "price", "input_tokens"),
    [
        (DETAILED, None, 1000),
        (None, "judge=1,1", None),
        ({"prompt_tokens": 0, "completion_tokens": 0}, "judge=1,1", None),
        ({"prompt_tokens": "many", "completion_tokens": None}, "judge=1,1", None),
    ],
)
def test_an_unknown_price_or_usage_is_not_zero(judging, server, usage, price, input_tokens):
    server.script(completion({"grade": 1}, usage=usage))
    assert judging.statuses(price=price) == ["ok"]
    assert judging.calls().select("input_tokens", "cost_usd").rows() == [(input_tokens, None)]


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"max_cost": 5}, "price of judge is unknown"),
        ({"price": "judge=1"}, "must be IN,OUT"),
        ({"price": "judge=-1,nan"}, "must be IN,OUT"),
        ({"price_file": "missing.yml"}, "cannot be read"),
    ],
)
def test_a_cost_that_cannot_be_known_is_refused(judging, server, settings, complaint):
    with pytest.raises(SettingsError, match=complaint):
        judging(**settings)
    assert server.requests == []


def dearest(request):
    """A token for every byte, and a reply as long as it may be."""
    sent = sum(len(message["content"].encode()) for message in request.body["messages"])
    longest = request.body.get("max_tokens") or request.body["max_completion_tokens"]
    return {"prompt_tokens": sent, "completion_tokens": longest}


@pytest.mark.parametrize(
    ("setting", "limit", "worth"),
    [
        ("max_judgments", 45, lambda tokens_in, tokens_out: 1),
        ("max_tokens", 60_000, lambda tokens_in, tokens_out: tokens_in + tokens_out),
        ("max_cost", 0.2, lambda tokens_in, tokens_out: (2 * tokens_in + 8 * tokens_out) / 1e6),
    ],
)
def test_calls_in_flight_cannot_overshoot(judging, server, setting, limit, worth):
    server.delay = 0.2
    server.respond = lambda request: completion({"grade": 1}, usage=dearest(request))
    statuses = judging.statuses(200, concurrency=128, price="judge=2,8", **{setting: limit})

    spent = sum(worth(*dearest(request).values()) for request in server.requests)
    assert 0.95 * limit < spent <= limit
    assert server.most_in_flight > 1
    n_bought = len(server.requests)
    assert statuses == ["ok"] * n_bought + ["over_budget"] * (200 - n_bought)


@pytest.mark.parametrize("response", [completion({"grade": 1}, usage=None), DROPPED])
def test_a_call_of_unknown_use_counts_as_its_worst_case(judging, server, response):
    server.respond = lambda request: response
    judging(50, max_tokens=10_000)
    assert 5_000 < sum(sum(dearest(request).values()) for request in server.requests) <= 10_000


def test_a_budget_holds_when_adapting_makes_replies_longer(judging, server):
    def respond(request):
        if "max_tokens" in request.body:
            return unsupported("max_tokens")
        return completion({"grade": 1}, usage=dearest(request))

    server.respond = respond
    # This lets all the workers go before the parameter is known to be rejected.
    server.script(failure(429))
    judging(30, max_tokens=20_000, concurrency=16)
    calls = judging.calls()
    assert 14_000 < calls["input_tokens"].sum() + calls["output_tokens"].sum() <= 20_000


def test_a_server_that_takes_no_length_limit_is_not_paid_under_a_token_budget(judging, server):
    server.script(unsupported("max_tokens"), unsupported("max_completion_tokens"))
    answers = judging(3, max_tokens=10**6)
    assert "Use --max-judgments" in answers["reason"].unique().item()
    assert len(server.requests) == 2


def test_an_unbilled_fault_does_not_cost_a_pair_its_place(judging, server):
    server.script(failure(503), failure(503))
    assert judging.statuses(3, max_judgments=1) == ["ok", "over_budget", "over_budget"]


def test_a_short_budget_goes_to_the_top_ranks_and_whole_panels(judging, server):
    ranks = [3, None, 1, 2, 1, 2]
    pairs = [{"best_rank": rank, "query_id": f"q{n}"} for n, rank in enumerate(ranks)]
    panel = [server.spec("one"), server.spec("two")]
    answers = judging(pairs, judge=panel, max_judgments=4).filter(status="ok")
    assert answers["query_id"].to_list() == ["q2", "q2", "q4", "q4"]

    answers = judging(pairs, judge=panel, max_judgments=6).filter(status="over_budget")
    assert answers["query_id"].to_list() == ["q1", "q1"]
    assert len(server.requests) == 10


def test_cache_writes_are_priced_and_an_open_model_on_an_unknown_host_is_not(judging, server):
    details = {"cached_tokens": 100, "cache_write_tokens": 800}
    usage = {"prompt_tokens": 1000, "completion_tokens": 10, "prompt_tokens_details": details}
    server.respond = lambda request: completion({"grade": 1}, usage=usage)
    panel = [server.spec(model) for model in ("own", "claude-sonnet-4-5", "deepseek-r1")]
    judging(judge=panel, price={"own": "1,10,0.5,2"})
    assert dict(judging.calls()["model", "cost_usd"].rows()) == {
        "own": pytest.approx((100 + 100 + 50 + 1600) / 1e6),
        "claude-sonnet-4-5": pytest.approx((100 * 3 + 10 * 15 + 100 * 0.3 + 800 * 3.75) / 1e6),
        "deepseek-r1": None,
    }
