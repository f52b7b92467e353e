import itertools
import json
import socket
import threading
from email.utils import formatdate

import pytest

from rankmart.judges import pacing
from rankmart.judges.answers import read_answer
from rankmart.judges.completions import read_failure
from support.llm_server import (
    DROPPED,
    SILENCE,
    USAGE,
    Response,
    completion,
    failure,
)

GOOD = '{"reason": "Fits.", "grade": 2}'


@pytest.mark.parametrize(
    ("text", "grade"),
    [
        (GOOD, 2),
        ('{"reason": "No.", "grade": 0}', 0),
        (f"```json\n{GOOD}\n```", 2),
        (f"Sure {{:}} here it is: {GOOD} Anything else?", 2),
        ('{"grade": "2"}', 2),
        ('{"grade": 2.0}', 2),
        ('{"reason": "Fits.", "grade": 2,}', 2),
        ("{'reason': 'It says {\"grade\": 3}.', 'grade': 0}", 0),
        ("{'reason': 'It's {'grade': 3}', 'grade': 0}", None),
        (f'<think>Maybe {{"grade": 0}} or {{"gra</think>{GOOD}', 2),
        (f'{{"grade": 0}}, or no.</think>\n{GOOD}', 2),
        ('```json\n{"reason": "It is about <think> tags.", "grade": 2}\n```', 2),
        ('{"reason": "It ends in </think>.", "grade": 2}', 2),
        (f"<think>{GOOD}</think>", None),
        (f"<think>{GOOD}", None),
        (f"{GOOD} or not?</think> I would say {{2}}", None),
        ('{"reason": "It says {"grade": 3}, a trick.", "grade": 0}', None),
        ('{"reason": "Fits.", "gra', None),
        (f'{GOOD} {{"grade": 1}}', None),
        ('{"answer": {"grade": 2}}', None),
        ('{"grade": 1.5}', None),
        ('{"grade": true}', None),
        ('{"grade": null}', None),
        ('{"grade": NaN}', None),
        ("2", None),
    ],
)
def test_only_a_clear_answer_is_a_grade(text, grade):
    answer = read_answer(text, "pointwise")
    assert answer.grade == grade
    assert (answer.error is None) == (grade is not None)


def test_only_first_second_or_tie_is_a_verdict():
    assert read_answer('{"winner": "Second"}', "pairwise").winner == "second"
    assert read_answer('{"winner": "both"}', "pairwise").winner is None


@pytest.mark.parametrize(
    ("response", "status", "cause"),
    [
        (completion("I like it."), "failed", "no readable JSON"),
        (completion(GOOD, finish_reason="length"), "failed", "cut off"),
        (completion(GOOD, finish_reason="content_filter"), "failed", "content filter"),
        (completion(GOOD, finish_reason="error"), "failed", "part of the way"),
        (completion(None, refusal="I cannot help."), "failed", "refused: I cannot help."),
        (completion(None, reasoning_content=GOOD), "failed", "empty"),
        (completion("\x00\ud83d"), "failed", "no readable JSON"),
        (completion({"grade": 7}), "out_of_range", "7 is outside 0-3"),
        (Response({"choices": []}), "failed", "no choices"),
        (Response({"error": {"message": "Upstream broke."}}), "failed", "Upstream broke."),
        (failure(400, "The prompt was filtered.", "content_filter"), "failed", "filtered"),
        (failure(403, "Your input was flagged by moderation."), "failed", "flagged"),
        (failure(403, "Request blocked: prompt injection detected."), "failed", "injection"),
        (failure(404, "Could not fetch the image.", "image_not_found"), "failed", "the image"),
        (
            Response({"choices": [{"error": {"message": "Too vague.", "code": 400}}]}),
            "failed",
            "vague",
        ),
        (failure(400, "max_tokens is beyond the context length."), "failed", "context length"),
        (failure(429, "Request too large for judge on tokens per min."), "failed", "too large"),
    ],
)
def test_a_bad_reply_is_a_failed_vote_that_the_next_run_asks_for(
    judging, server, response, status, cause
):
    server.script(response)
    bad, good = judging(2).to_dicts()
    assert (bad["status"], bad["grade"], good["status"]) == (status, None, "ok")
    assert cause in bad["reason"]
    assert len(server.take()) == 2

    assert judging.statuses(2) == ["ok", "ok"]
    assert [request.inside("document") for request in server.take()] == ["Shoe 0001"]


def test_clipping_uses_an_out_of_range_grade_that_is_already_paid_for(judging, server):
    server.script(completion({"grade": 7}))
    judging()
    assert judging(clip_grades=True).select("status", "grade").rows() == [("ok", 7)]
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("fault", "billed"),
    [
        (failure(500), []),
        (failure(503), []),
        (failure(429), []),
        (failure(504), [None]),
        (DROPPED, [None]),
        (
            Response({"error": {"metadata": {"limit_source": "openrouter_in_flight_budget"}}}, 402),
            [],
        ),
        (Response({"choices": [{"finish_reason": "error", "error": {"code": 502}}]}), [None]),
        (Response(b"<html>Busy</html>"), [None]),
        (Response({"error": {"message": "Upstream broke.", "code": 502}}), [None]),
        (Response({"error": {"message": "Upstream broke.", "code": 502}, "usage": USAGE}), [200]),
    ],
)
def test_a_passing_fault_is_retried_and_recorded_if_it_may_be_billed(
    judging, server, fault, billed
):
    server.script(fault, fault)
    assert judging.statuses() == ["ok"]
    assert len(server.requests) == 3
    assert judging.calls()["input_tokens"].to_list() == [*billed, *billed, 200]


def test_a_timeout_is_retried_and_its_cost_is_unknown(judging, server):
    server.script(SILENCE)
    assert judging.statuses(timeout=0.5, price="judge=1,1") == ["ok"]
    first = judging.calls().row(0, named=True)
    assert (first["cost_usd"], first["error"]) == (None, "No reply came: timed out")


class Clock:
    """It moves only while all of the workers sleep."""

    def __init__(self, n_workers):
        self.now = 0.0
        self._asleep = threading.Barrier(n_workers, action=self._tick, timeout=30)

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self._asleep.wait()

    def _tick(self):
        self.now += 0.125


@pytest.fixture
def moments(server, monkeypatch):
    def watch(n_workers, respond):
        clock, seen = Clock(n_workers), []
        monkeypatch.setattr(pacing, "time", clock)
        server.respond = lambda request: seen.append(clock.now) or respond(request)
        return seen

    return watch


def test_retries_back_off_and_end(judging, moments):
    seen = moments(1, lambda request: failure(500))
    assert judging.statuses(retries=3, max_retry_wait=30) == ["failed"]
    first, second, third = (later - earlier for earlier, later in itertools.pairwise(seen))
    assert 0.25 <= first <= 0.5 <= second <= 1 <= third <= 2


@pytest.mark.parametrize(("asked", "waited"), [(2, 2), (86400, 5)])
def test_retry_after_holds_back_every_worker_up_to_the_cap(judging, moments, asked, waited):
    throttle = failure(429, headers={"Retry-After": asked})
    seen = moments(4, lambda request: throttle if request.number == 1 else None)
    assert judging.statuses(4, max_retry_wait=5) == ["ok"] * 4
    assert seen == [0] + [waited] * 4


def test_retry_after_in_its_other_forms():
    assert read_failure(429, "", {"retry-after-ms": "250", "retry-after": "1"}).retry_after == 0.25
    assert read_failure(429, "", {"retry-after": formatdate(2**32, usegmt=True)}).retry_after > 1e6
    for nonsense in ("soon", "nan", ""):
        assert read_failure(429, "", {"retry-after": nonsense}).retry_after is None


def test_a_throttled_pair_keeps_trying_while_others_get_through(judging, server):
    tries = itertools.count()
    server.delay = 0.02
    server.respond = lambda r: failure(429) if "0002" in r.prompt and next(tries) < 6 else None
    assert set(judging.statuses(40, retries=3, concurrency=4)) == {"ok"}


@pytest.mark.parametrize(
    ("fault", "advice"),
    [
        (failure(401, code="invalid_api_key"), "refused the key"),
        (failure(404, code="model_not_found"), "does not know this model"),
        (failure(429, code="insufficient_quota"), "out of credit"),
        (Response({"error": {"message": "Pay first.", "code": 402}}), "out of credit"),
        (failure(403, "Key limit exceeded (total limit)."), "out of credit"),
        (failure(400, "You have reached your specified API usage limits."), "out of credit"),
        (failure(400, "image URLs are not currently supported"), "data: addresses"),
    ],
)
def test_a_lasting_fault_stops_that_judge_at_once(judging, server, other_server, fault, advice):
    server.respond = lambda request: fault
    answers = judging(20, judge=[server.spec("broken"), other_server.spec("sound")])
    broken, sound = answers.partition_by("judge_name")
    assert len(server.requests) == 1
    assert set(broken["status"]) == {"stopped"}
    assert advice in broken["reason"].unique().item()
    assert set(sound["status"]) == {"ok"}


@pytest.mark.parametrize(("status", "advice"), [(403, "check the key"), (404, "check the model")])
def test_refusals_stop_a_judge_only_if_it_has_never_answered(judging, server, status, advice):
    server.respond = lambda request: failure(status)
    answers = judging(20, concurrency=1)
    assert answers["status"].to_list() == ["failed"] * 3 + ["stopped"] * 17
    assert advice in answers["reason"][-1]

    server.respond = lambda r: failure(status) if r.inside("document")[-1] in "123" else None
    assert judging.statuses(20, concurrency=1).count("ok") == 14


@pytest.mark.parametrize(
    ("word", "n_read", "status"),
    [("long ", 400, "failed"), ("long ", 1000, "ok"), ("طولانی" * 4, 1026, "failed")],
)
def test_a_prompt_that_the_server_cut_gives_no_vote(judging, server, word, n_read, status):
    server.script(completion(GOOD, usage={"prompt_tokens": n_read, "completion_tokens": 9}))
    answer = judging([{"text": word * 790}]).row(0, named=True)
    assert (answer["status"], "context length" in answer["reason"]) == (status, status == "failed")


def test_a_rate_limit_that_never_lifts_stops_the_judge(judging, server):
    server.respond = lambda request: failure(429)
    answers = judging(30, rate_limit_wait=0.2)
    assert "--rate-limit-wait" in answers["reason"].unique().item()


def test_a_server_that_is_down_stops_its_judge(judging):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        answers = judging(30, judge=f"openai=m,base_url=http://127.0.0.1:{deaf.getsockname()[1]}")
    assert set(answers["status"]) == {"stopped"}
    assert "cannot be reached" in answers["reason"].unique().item()


def test_a_judge_that_only_fails_is_stopped_and_does_not_block_the_next_run(judging, server):
    server.respond = lambda r: completion("No.") if r.inside("document") <= "Shoe 0050" else None
    assert judging.statuses(60, concurrency=1) == ["failed"] * 50 + ["stopped"] * 10
    assert judging.statuses(60, concurrency=1) == ["failed"] * 50 + ["ok"] * 10


def test_a_minute_of_rate_limits_is_waited_out(judging, moments):
    seen = moments(1, lambda request: failure(429) if pacing.time.now < 60 else None)
    assert judging.statuses(1, retries=0, max_retry_wait=30, concurrency=1) == ["ok"]
    assert len(seen) < 12 and 60 <= seen[-1] <= 91


def test_after_a_rate_limit_fewer_calls_are_in_flight(judging, server):
    def respond(request):
        if request.number == 60:
            server.most_in_flight = 0
        return failure(429) if 1 < request.number <= 60 else None

    server.respond, server.delay = respond, 0.002
    assert set(judging.statuses(9, concurrency=8, max_retry_wait=0)) == {"ok"}
    assert server.most_in_flight <= 5


def test_the_errors_of_gemini_openrouter_and_openai():
    def read(status, body):
        return read_failure(status, json.dumps(body), {})

    details = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "37s"}]
    assert read(429, [{"error": {"message": "Quota.", "details": details}}]).retry_after == 37
    assert read(400, [{"error": {"message": "Please pass a valid API key"}}]).remedy == "stop"
    routed = {"message": "Provider returned error", "metadata": {"raw": "Invalid API key: k"}}
    assert "Invalid API key: k" in read(400, {"error": routed}).error
    assert read(400, {"error": routed}).remedy == "stop"
    assert read(400, {"error": {"message": "Could not finish the message because"}}).usage is None
