"""What particular providers need, or do differently."""

import json
import sys
from types import SimpleNamespace

import pytest

from rankmart import SettingsError
from rankmart.judges import Document, Pair, cross_encoder
from rankmart.judges.endpoint import Endpoint
from rankmart.judges.specs import make_caller
from support.llm_server import USAGE, completion, failure

GOOD = {"reason": "Fits.", "grade": 2}


def test_headers_come_from_the_environment_and_are_not_stored(judging, server, monkeypatch):
    spec = server.spec(headers_env="JUDGE_HEADERS")
    with pytest.raises(SettingsError, match=r"JUDGE_HEADERS.*Name: value"):
        judging(judge=spec)
    monkeypatch.setenv(
        "JUDGE_HEADERS", "anthropic-workspace-id: wrkspc_01\nX-Gate: Bearer hunter22"
    )
    server.script(failure(400, "The token hunter22 has expired."))
    assert "hunter22" not in judging(judge=spec)["reason"].item()
    assert server.requests[0].headers["anthropic-workspace-id"] == "wrkspc_01"
    assert "hunter22" not in judging.journal.read_text()


def test_a_service_tier_is_sent_shares_the_cache_and_has_no_list_price(judging, server):
    flex = server.spec("gpt-4o-mini", service_tier="flex")
    assert judging(judge=flex)["cost_usd"].to_list() == [None]
    judging(judge=server.spec("gpt-4o-mini"))
    assert [request.body["service_tier"] for request in server.requests] == ["flex"]


def test_the_cost_that_a_gateway_reports_is_kept_and_counts_against_the_budget(judging, server):
    usage = USAGE | {"cost": 0.4, "prompt_tokens_details": {"cache_write_tokens": 150}}
    server.respond = lambda request: completion(GOOD, usage=usage)
    statuses = judging.statuses(5, judge=server.spec("gpt-4o-mini"), max_cost=0.7, concurrency=1)
    assert statuses == ["ok"] * 2 + ["over_budget"] * 3
    kept = judging.calls().select("cost_usd", "price_source", "cache_write_tokens")
    assert kept.unique().rows() == [(0.4, "the server", 150)]


def test_an_image_has_a_detail_and_no_token_count_unless_one_is_given(judging, server):
    pair = Pair("shoes", "en", Document("Shoe", fields={"photo": "https://shop.example/a.png"}))
    unknown = make_caller(server.spec(image="photo"), "pointwise")
    assert unknown.likely_usage(pair, None) is unknown.worst_usage(pair) is None
    spec = server.spec(image="photo", detail="low", image_tokens=2833)
    assert 2833 < make_caller(spec, "pointwise").likely_usage(pair, None).input_tokens < 3200
    fields = {"fields": json.dumps(pair.document.fields)}
    server.script(completion(GOOD))
    assert judging.statuses([fields], judge=spec, max_tokens=9000) == ["ok"]
    assert server.requests[0].prompt[1]["image_url"]["detail"] == "low"


def test_what_anthropic_ignores_buys_nothing_again(judging, server, monkeypatch):
    def on_this_machine(self, base_url, *variables, start=Endpoint.__init__):
        start(self, server.url, *variables)
        self.url = base_url

    monkeypatch.setattr(Endpoint, "__init__", on_this_machine)
    spec = "openai=claude,base_url=https://api.anthropic.com/v1"
    judging(judge=f"{spec},seed=1")
    judging(judge=f"{spec},seed=2,reasoning_effort=high")
    assert len(server.take()) == 1

    # An answer that is stored under the key with the seed in it is still found.
    with monkeypatch.context() as earlier:
        earlier.setattr("rankmart.judges.caller.Caller.cache_key", lambda c, s: c.full_key(s))
        judging(2, judge=f"{spec},seed=1")
    server.take()
    assert judging.statuses(2, judge=f"{spec},seed=1") == ["ok", "ok"]
    assert server.requests == []


def test_an_embedding_model_is_no_cross_encoder(judging, monkeypatch):
    config = SimpleNamespace(
        from_pretrained=lambda name: SimpleNamespace(architectures=["BertModel"])
    )
    monkeypatch.setattr(cross_encoder, "find_spec", lambda name: True)
    monkeypatch.setitem(sys.modules, "transformers", SimpleNamespace(AutoConfig=config))
    monkeypatch.setitem(sys.modules, "sentence_transformers", SimpleNamespace(CrossEncoder=None))
    monkeypatch.setitem(sys.modules, "torch.nn", SimpleNamespace(Identity=None))
    with pytest.raises(SettingsError, match="is not a reranker"):
        judging(judge="cross-encoder=sentence-transformers/all-MiniLM-L6-v2")
