"""Failed queries, stopping early, and going on from where a fetch ended."""

import json
import signal
import socket
import threading
import time
from pathlib import Path

import pytest

from support.commands import cli, values, write
from support.fetching import fetch, fetch_api, ids, queries_file, records
from support.llm_server import DROPPED, SILENCE, Response

OUTAGE = Response({"message": "Try later."}, 503, {"Retry-After": "0"})
STATUSES = (
    "select query_id, status from rankmart_store__lists join rankmart_store__selections"
    " using (load_id) qualify generation = max(generation) over () order by query_id"
)


@pytest.fixture(autouse=True)
def three_queries(own_surroundings):
    queries_file("sofa", "lamp", "desk")


def failing(text, response=OUTAGE):
    return lambda request: request.parameters["q"] == text and response


def asked(api):
    return sorted(request.parameters["q"] for request in api.take())


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (OUTAGE, "HTTP 503: Try later."),
        (Response(b"Blocked", 403), "HTTP 403: Blocked"),
        (DROPPED, "the connection broke"),
        (Response(b'{"hits": [{"id"'), "not JSON"),
        (Response({"hits": None}), "no list at --results-path hits"),
        (Response({"hits": [{"id": "a"}, {"id": None}]}), "no id"),
        (Response({"hits": [], "error": "backend down"}), "backend down"),
    ],
)
def test_a_failure_is_not_an_empty_list(api, response, cause):
    api.fault = lambda r: failing("sofa", response)(r) or failing("lamp", Response({"hits": []}))(r)
    result = fetch_api(api, code=3)
    assert cause in result.stderr
    assert cause in records()["q1"]["error"]
    cli("load", "--run", "run.jsonl")
    assert values(STATUSES) == [("q1", "failed"), ("q2", "ok"), ("q3", "ok")]


def test_a_silent_server_times_out(api):
    queries_file("sofa")
    api.fault = lambda request: SILENCE
    assert "within 0.2 s" in fetch_api(api, "--timeout", 0.2, code=3).stderr


def test_a_later_page_that_fails_fails_the_query(api):
    api.fault = lambda request: request.parameters["from"] != "0" and OUTAGE
    fetch_api(api, path="/s?q={query}&from={offset}&n=2", code=3)
    assert {record["status"] for record in records().values()} == {"failed"}


def test_the_user_can_name_the_sign_of_a_partial_reply(api):
    api.amend(meta={"degraded": True})
    assert "meta.degraded is true" in fetch_api(api, "--error-path", "meta.degraded", code=3).stderr


def test_only_what_may_pass_is_tried_again(api):
    script = {"sofa": [OUTAGE] * 2, "lamp": [OUTAGE] * 3, "desk": [Response({}, 400)]}
    api.fault = lambda request: (left := script[request.parameters["q"]]) and left.pop()
    fetch_api(api, "--retries", 2, code=3)
    assert asked(api) == ["desk"] + ["lamp"] * 3 + ["sofa"] * 3
    assert [record["status"] for record in records().values()] == ["ok", "failed", "failed"]


def test_concurrency_is_reached_and_not_passed(api):
    queries_file("first", *"abcdef")
    together, seats = threading.Barrier(3), threading.Semaphore(3)

    def meet(request):
        if not seats.acquire(blocking=False):
            return OUTAGE
        if request.parameters["q"] != "first":
            together.wait(timeout=60)
        return seats.release()

    api.fault = meet
    fetch_api(api, "--concurrency", 3)


def test_a_rerun_fetches_only_the_failed_queries_and_then_all(api):
    api.fault = failing("lamp")
    fetch_api(api, "--name", "live", code=3)
    assert values(STATUSES) == [("q1", "ok"), ("q2", "failed"), ("q3", "ok")]
    api.take()
    api.fault = lambda request: None
    assert "Kept 2 of 3 lists" in fetch_api(api, "--name", "live").stderr
    assert asked(api) == ["lamp"]
    assert values(STATUSES) == [("q1", "ok"), ("q2", "ok"), ("q3", "ok")]
    fetch_api(api, "--name", "live")
    assert asked(api) == ["desk", "lamp", "sofa"]
    assert list(Path("journals").iterdir()) == []


@pytest.mark.parametrize("change", ["k", "url", "template", "variable", "text", "age", "flag"])
def test_a_rerun_keeps_nothing_that_could_differ(api, change, monkeypatch):
    def run(*flags, path="/s?q={query}"):
        api.take()
        fetch_api(api, "--template", "t.json", "--header", "A: ${ARM}", *flags, path=path, code=3)

    monkeypatch.setenv("ARM", "a")
    Path("t.json").write_text('{"boost": 1}')
    api.fault = failing("lamp")
    run()
    if change == "template":
        Path("t.json").write_text('{"boost": 2}')
    elif change == "variable":
        monkeypatch.setenv("ARM", "b")
    elif change == "text":
        queries_file("couch", "lamp", "table")
    elif change == "age":
        tomorrow = time.time() + 25 * 3600
        monkeypatch.setattr(time, "time", lambda: tomorrow)
    flags = {"k": ("--k", 5), "flag": ("--refetch",)}.get(change, ())
    run(*flags, path="/s?q={query}" + "&v=2" * (change == "url"))
    assert len(api.take()) == 3


@pytest.fixture
def ctrl_c():
    """With system calls restarted after the signal, as polars leaves them."""
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.siginterrupt(signal.SIGINT, False)
    yield lambda: signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
    signal.signal(signal.SIGINT, earlier)


def test_an_interrupted_fetch_goes_on_even_from_a_torn_journal(api, ctrl_c):
    def hang_and_interrupt(request):
        if len(api.requests) == 2:
            ctrl_c()
            return SILENCE
        return None

    api.fault = hang_and_interrupt
    result = fetch_api(api, "--concurrency", 1, "--retries", 1, code=130)
    assert "only what is missing" in result.stderr
    # It did not wait for the request to time out and be tried again.
    assert asked(api) == ["lamp", "sofa"]
    api.fault = lambda request: None
    assert not Path("run.jsonl").exists()
    (journal,) = Path("journals").iterdir()
    journal.write_bytes(journal.read_bytes() + b'\n{"search": "')
    fetch_api(api)
    assert asked(api) == ["desk", "lamp"]
    assert ids("q1") == ids("q3") == ["d0", "d1", "d2"]


def test_trec_is_written_only_when_the_run_is_whole(api):
    api.fault = failing("lamp")
    assert "TREC format cannot mark" in fetch_api(api, "-o", "live.run", code=3).stderr
    assert not Path("live.run").exists()
    api.fault = lambda request: None
    fetch_api(api, "-o", "live.run")
    assert asked(api) == ["desk", "lamp", "lamp", "sofa"]
    assert len(Path("live.run").read_text().splitlines()) == 9


def test_a_fetch_that_cannot_work_leaves_the_good_run(api):
    fetch_api(api, "--name", "live")
    fetch_api(api)
    good = Path("run.jsonl").read_bytes()
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unheard.getsockname()[1]}/shop"
        assert "server is running" in fetch("opensearch", url, "--name", "live", code=2).stderr
    for fault, code, message in [
        (failing("desk", Response({}, 401)), 2, "Send a valid key"),
        (lambda request: Response({}, 404), 2, "Check --url"),
        (lambda request: DROPPED, 2, "Check the scheme"),
        (lambda request: OUTAGE, 3, "left as it was"),
    ]:
        api.fault = fault
        assert message in fetch_api(api, "--name", "live", "--refetch", code=code).stderr
        assert message in fetch_api(api, "--refetch", code=code).stderr
    assert values("select max(generation) from rankmart_store__selections") == [(1,)]
    assert Path("run.jsonl").read_bytes() == good


def test_an_outage_ends_the_fetch_and_a_rerun_starts_with_the_queries_not_tried(api):
    write("queries.jsonl", json.dumps({f"q{n:02}": "bad" for n in range(20)} | {"q21": "sofa"}))
    api.fault = lambda request: request.parameters["q"] != "sofa" and OUTAGE
    assert "given up after 20" in fetch_api(api, "--concurrency", 1, code=3).stderr
    assert records()["q21"]["status"] == "failed"
    fetch_api(api, "--concurrency", 1, code=3)
    assert ids("q21")
