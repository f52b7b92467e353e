import asyncio
import json
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from rankmart import SettingsError
from rankmart.evals import Case, llm
from rankmart.evals._models import Prompt, make_model
from support.commands import values
from support.llm_server import DROPPED, completion, failure, unsupported

JOURNAL = Path("rankmart.ledger.jsonl")
PRICED = {"price": {"judge": "1000,2000"}}
# 200 tokens in and 20 out, at that price.
COST = 0.24


def asking(server, prompt="{}", **parameters):
    return lambda text: llm.call(server.spec(), prompt.format(text), **parameters).text


def outputs(finished):
    return [trial.output for trial in finished.trials]


def test_only_what_changed_is_bought(run, server):
    def chain(second):
        return lambda text: asking(server, second)(asking(server)(text))

    first = run(chain("A {}"), 3, settings=PRICED)
    assert (len(server.take()), first.spend.cost_usd) == (6, pytest.approx(6 * COST))

    again = run(chain("A {}"), 3, settings=PRICED)
    assert (server.take(), again.spend.cost_usd, outputs(again)) == ([], 0, outputs(first))
    assert [(t.n_calls, t.n_cached_calls, t.cost_usd) for t in again.trials] == [
        (2, 2, pytest.approx(2 * COST))
    ] * 3

    run(chain("B {}"), 3)
    assert [request.prompt[0] for request in server.take()] == ["B"] * 3


def test_the_cache_key_never_changes():
    request = Prompt(
        messages=[{"role": "user", "content": "کفش"}],
        parameters={"temperature": 0},
        repeat_number=1,
        sample=1,
        mock_reply=None,
    )
    keys = {
        make_model(spec).cache_key(request)
        for spec in ("gpt-4o", "openai=gpt-4o,name=x", "gpt-4o,temperature=1")
    }
    assert keys == {"a0cf2e6ce310c93aa29b868b703330c30d7c21991322caf962480f1e8cf8f100"}


def test_repeats_and_samples_have_replies_of_their_own(run, server):
    def task(text):
        return [asking(server, sample=n)(text) for n in (1, 2, 1)]

    first = run(task, repeats=2)
    replies = list(map(json.loads, outputs(first)))
    assert len(server.take()) == len({*replies[0], *replies[1]}) == 4
    assert outputs(run(task, repeats=3))[:2] == outputs(first)
    assert len(server.take()) == 2


def test_identical_calls_at_once_are_bought_once(run, server):
    server.delay = 0.05

    async def task(text):
        return (await asyncio.gather(*(llm.acall(server.spec(), "same") for _ in range(3))))[0].text

    finished = run(task, 6, options={"uses_cache": False})
    assert len(server.requests) == finished.spend.n_calls == 1
    assert sum(trial.n_cached_calls for trial in finished.trials) == 17


def test_no_cache_asks_again_and_its_replies_are_kept(run, server):
    old = outputs(run(asking(server)))
    new = outputs(run(asking(server), options={"uses_cache": False}))
    assert old != new == outputs(run(asking(server)))
    assert values("select purpose, count(*) from rankmart_ledger group by 1") == [("eval", 2)]


def test_the_journal_and_the_table_restore_each_other(run, server):
    first = outputs(run(asking(server), 2))
    for lost in (JOURNAL, Path("rankmart.duckdb")):
        lost.unlink()
        assert outputs(run(asking(server), 2)) == first
    assert len(server.requests) == 2


def test_an_unknown_cost_is_not_zero(run, server):
    finished = run(asking(server))
    (trial,) = finished.trials
    assert (trial.input_tokens, trial.cost_usd, finished.spend.cost_usd) == (200, None, None)
    server.script(completion("no usage", usage=None))
    (trial,) = run(asking(server, "other"), settings=PRICED).trials
    assert (trial.input_tokens, trial.cost_usd, trial.spans[0].cost_usd) == (None, None, None)


@pytest.mark.parametrize(
    ("limit", "n_bought"),
    [({"max_judgments": 3}, 3), ({"max_tokens": 700}, 5), ({"max_cost": 0.7}, 4)],
)
def test_a_budget_holds_and_a_fallback_is_not_scored(run, server, limit, n_bought):
    def forgiving(text):
        try:
            return asking(server, max_tokens=20)(text)
        except llm.CallError:
            return "fallback"

    usage = {"prompt_tokens": 100, "completion_tokens": 20}
    server.respond = lambda request: completion("fine", usage=usage)
    finished = run(forgiving, 8, settings=PRICED | limit)
    # A call reserves 159 tokens or $0.179, and then uses 120 or $0.14.
    assert len(server.take()) == n_bought == 8 - finished.spend.n_over_budget
    assert sorted(outputs(finished), key=str) == [None] * (8 - n_bought) + ["fine"] * n_bought
    assert outputs(run(forgiving, 8)) == ["fine"] * 8
    assert len(server.take()) == 8 - n_bought


def test_faults_are_retried_and_rejections_remembered(run, server):
    server.script(failure(503), DROPPED, unsupported("max_tokens"))
    finished = run(asking(server, max_tokens=9))
    assert (finished.trials[0].status, finished.spend.n_calls) == ("ok", 2)
    server.take()
    run(asking(server, "other", max_tokens=9))
    (request,) = server.take()
    assert set(request.body) == {"model", "messages", "max_completion_tokens"}


def test_a_refused_key_costs_one_request(run, server):
    server.respond = lambda request: failure(401)
    trials = run(asking(server), 20).trials
    assert len(server.requests) == 1
    assert all("refused the key" in trial.error for trial in trials)


def test_a_reply_is_cut_off_only_at_the_callers_own_limit(run, server):
    server.respond = lambda request: completion("par", finish_reason="length")
    assert "cut off" in run(asking(server)).trials[0].error
    for _ in range(2):
        limited = run(lambda text: llm.call(server.spec(), text, max_tokens=1).is_cut_off)
        assert outputs(limited) == ["true"]
    assert len(server.requests) == 2


def test_a_mended_check_gets_the_reply_that_was_paid_for(run, server):
    assert "cannot be used" in run(asking(server, check=int)).trials[0].error
    assert outputs(run(asking(server, check=str))) == ["in1 #1"]


@pytest.mark.parametrize(
    ("spec", "settings", "message"),
    [
        ("{},api_key_env=NOT_SET_ANYWHERE", {}, "needs a key"),
        ("{}", {"max_cost": 1}, "price of judge is unknown"),
        ("{},prompt=product", {}, "bad option prompt"),
    ],
)
def test_a_bad_setting_ends_the_run(run, server, spec, settings, message):
    with pytest.raises(SettingsError, match=message):
        run(lambda text: llm.call(spec.format(server.spec()), text), 5, settings=settings)
    assert server.requests == []


def test_a_reply_that_outlasts_its_case_is_kept(run, server):
    ended = threading.Event()
    server.respond = lambda request: ended.wait(60) and completion("late")

    async def impatient(text):
        call = asyncio.create_task(llm.acall(server.spec(), text))
        await asyncio.to_thread(server.wait_for, 1)
        call.cancel()
        await call

    (trial,) = run(impatient, on_trial=lambda trial: ended.set()).trials
    assert (trial.status, trial.input_tokens) == ("failed", None)
    assert outputs(run(asking(server))) == ["late"]
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("failing", "settings", "is_complete"),
    [(["in1"], {}, True), (["in1", "in2"], {}, False), ([], {"max_judgments": 1}, False)],
)
def test_a_run_is_incomplete_without_replies_or_any_score(run, failing, settings, is_complete):
    finished = run(lambda t: 1 / 0 if t in failing else llm.call("mock", t), 2, settings=settings)
    assert finished.is_complete == is_complete


def test_a_name_goes_to_the_default_endpoint_also_outside_a_run(server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    first = llm.call("gpt-4o-mini", "hello", top_p=0.5)
    second = asyncio.run(llm.acall("gpt-4o-mini", "hello", top_p=0.5))
    assert (first.is_cached, second.is_cached, second.text) == (False, True, "hello #1")
    assert first.cost_usd == pytest.approx((200 * 0.15 + 20 * 0.6) / 1e6)
    assert server.requests[0].body["top_p"] == 0.5


def test_the_mock_picks_a_line_and_its_noise_differs_by_repeat(run):
    def task(spec):
        return llm.call(spec, "red shoes\nblue hat\ngreen sock\nwhich hat?").text

    cases = [Case(input="mock"), Case(input="mock=noise=1")]
    replies = outputs(run(task, cases, repeats=8))
    assert set(replies[:8]) == {"blue hat"}
    assert len(set(replies[8:])) > 1


def test_another_process_can_write_to_the_database_meanwhile(run):
    def task(text):
        llm.call("mock", text)
        code = "import duckdb; duckdb.connect('rankmart.duckdb').execute('create table t (n int)')"
        return subprocess.run([sys.executable, "-c", code]).returncode

    assert outputs(run(task)) == ["0"]
