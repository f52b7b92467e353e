import importlib
import json
import sys
from pathlib import Path
from types import ModuleType

import pytest

from rankmart import SettingsError
from rankmart.judges.specs import make_caller
from support.commands import cli, values, write
from support.llm_server import Response, completion, failure

KEY = "gsk_4f9Zq/81LmT0aB7cD2eF"
OWN_JUDGE = """
import numpy
from rankmart.judges import Judge, Vote

class Lengths(Judge):
    def __init__(self, grade="1"):
        self.given = numpy.int64(grade)

    def grade(self, pair):
        if pair.document.title == "boom":
            raise RuntimeError("no luck")
        return Vote(self.given, f"{pair.query}|{pair.language}|{dict(pair.document.fields)}")
"""


@pytest.fixture
def own_judge(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield write("own_judge.py", OWN_JUDGE)
    sys.modules.pop("own_judge", None)


def test_the_options_of_a_spec_reach_the_server(judging, server):
    spec = server.spec("org/model:7b", name="big", temperature=0.5, seed=3, max_tokens=99)
    server.script(completion({"reason": "Red, and shoes.", "grade": 3}))
    answer = judging(judge=spec).select("judge_name", "grade", "reason", "model_version")
    assert answer.rows() == [("big", 3, "Red, and shoes.", "judge-2025")]

    body = server.requests[0].body
    sent = [body[name] for name in ("model", "temperature", "seed", "max_tokens")]
    assert sent == ["org/model:7b", 0.5, 3, 99]
    schema = body["response_format"]["json_schema"]
    assert schema["strict"]
    assert schema["schema"]["required"] == ["reason", "grade"]


def test_the_query_of_a_base_url_is_sent_and_not_stored(judging, server):
    judging(judge=f"{server.spec()}/?api-version=2025-01")
    (request,) = server.requests
    assert request.path == "/v1/chat/completions?api-version=2025-01"
    assert request.headers["content-type"] == "application/json"
    assert judging.calls()["endpoint"].item() == server.url


@pytest.mark.parametrize(
    ("specs", "complaint"),
    [
        ("openai", "names no model"),
        ("openai=base_url=URL", "names no model"),
        ("openai=m,base_url=URL,colour=red", "bad option colour"),
        ("openai=m,base_url=URL,temperature=hot", "bad option temperature"),
        ("openai=m,base_url=URL,seed=1,seed=2", "write seed=2 once"),
        ("openai=m,base_url=127.0.0.1", "must look like"),
        ("openai=m,base_url=URL,prompt=missing.txt", "nor a UTF-8 file"),
        ("openai=m,base_url=URL,api_key_env=UNSET_KEY", r"\(UNSET_KEY\), which is not set"),
        ("openai=m,base_url=URL openai=m,base_url=URL/,name=again", "the same judge"),
        ("openai=m,base_url=URL openai=m,base_url=URL,seed=1", "both named m"),
        ("gpt-4o", "no judge called gpt-4o"),
        ("no_such_module:Judge", "cannot be imported"),
        ("json:JSONDecoder", "must be a subclass"),
        ("mock=noise=2", "cannot start"),
    ],
)
def test_a_bad_spec_is_refused_before_any_judge_is_called(judging, server, specs, complaint):
    with pytest.raises(SettingsError, match=complaint):
        judging(judge=[server.spec(), *specs.replace("URL", server.url).split()])
    assert server.requests == []


def test_a_class_of_your_own(judging, own_judge):
    pairs = [{"fields": '{"brand": "Aurvo"}'}, {"title": "boom"}]
    answers = judging(pairs, judge="own_judge:Lengths,grade=2", doc_column=["title", "brand"])
    assert answers.select("judge_name", "status", "grade", "reason").rows() == [
        ("Lengths(grade=2)", "ok", 2, "red shoes|en|{'brand': 'Aurvo'}"),
        ("Lengths(grade=2)", "failed", None, "RuntimeError: no luck (own_judge.py, line 10)"),
    ]
    assert judging(judge="own_judge:Lengths,grade=3")["grade"].to_list() == [3]
    assert judging.statuses(2, is_cli=False, judge="own_judge:Lengths") == ["no_budget"] * 2
    with pytest.raises(SettingsError, match="reports no usage"):
        judging(judge="own_judge:Lengths", max_tokens=1000)
    with pytest.raises(SettingsError, match=r"needs a compare\(\) method"):
        make_caller("own_judge:Lengths", "pairwise")


EDITED = """
from rankmart.judges import Judge, Vote

class Paid(Judge):
    def grade(self, pair):
        return Vote(GRADE)

class Free(Paid):
    is_free = True

class Bare(Judge):
    def grade(self, pair):
        return 1
"""


def test_after_an_edit_a_free_judge_is_asked_again_and_a_paid_one_is_flagged(shop, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.syspath_prepend(Path.cwd())
    judges = [flag for name in ("Paid", "Free", "Bare") for flag in ("--judge", f"edited:{name}")]
    for grade in ("1", "1 + 1"):
        write("edited.py", EDITED.replace("GRADE", grade))
        said = cli("evaluate", *shop(1, old="a"), *judges, code=3).stderr
        del sys.modules["edited"]
        assert ("The file of the judge Paid has changed" in said) == (grade != "1")
    assert "must return a Vote, and returned 1" in said
    votes = "select judge_name, grade from rankmart__votes order by 1"
    assert values(votes) == [("Bare", None), ("Free", 2), ("Paid", 1)]
    exported = cli("export", "--judge", "Bare", "--output", "bare.txt", code=3)
    assert "lacks the pairs that Bare did not grade: 1." in exported.stderr


def test_a_free_judge_is_known_by_the_code_that_runs(monkeypatch):
    def identity(spec):
        return make_caller(spec, "pointwise").identity()

    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.syspath_prepend(Path.cwd())
    write("stale.py", EDITED.replace("GRADE", "0"))
    import stale

    write("stale.py", EDITED.replace("GRADE", "1 + 2"))
    before_reloading = identity("stale:Free")
    importlib.reload(stale)
    assert identity("stale:Free") != before_reloading

    monkeypatch.setitem(sys.modules, "notebook", notebook := ModuleType("notebook"))
    defined = []
    for grade in "03":
        exec(EDITED.replace("GRADE", grade), vars(notebook))
        defined.append((identity("notebook:Free"), identity("notebook:Paid")))
    assert [first == second for first, second in zip(*defined, strict=True)] == [False, True]


def test_an_entry_point(judging, own_judge, monkeypatch):
    write("own-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: own\nVersion: 1")
    write("own-1.dist-info/entry_points.txt", "[rankmart.judges]\nlengths = own_judge:Lengths")
    monkeypatch.syspath_prepend(Path.cwd())
    assert judging(judge="lengths").select("judge_name", "grade").rows() == [("lengths", 1)]


def test_a_key_goes_only_to_the_server_that_it_is_meant_for(
    judging, server, other_server, monkeypatch
):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", "secret-of-the-default")
    monkeypatch.setenv("OPENAI_ORG_ID", "secret-organisation")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway-Key: secret-header")
    monkeypatch.setenv("OTHER_KEY", KEY)
    keyed = other_server.spec("keyed", api_key_env="OTHER_KEY")
    judging(judge=["openai=default", other_server.spec("local"), keyed])

    headers = server.requests[0].headers
    assert headers["authorization"] == "Bearer secret-of-the-default"
    assert headers["x-gateway-key"] == "secret-header"
    sent = {request.body["model"]: request.headers for request in other_server.requests}
    assert "secret" not in str(sent)
    assert sent["keyed"]["authorization"] == f"Bearer {KEY}"
    assert sent["local"]["authorization"] == "Bearer none"


def test_a_key_that_the_server_quotes_back_is_not_stored(judging, server, monkeypatch):
    monkeypatch.setenv("JUDGE_KEY", KEY)
    escaped = json.dumps(failure(400, f"Odd key {KEY}").body).replace("/", r"\/")
    server.script(
        completion({"reason": f"You sent {KEY}", "grade": 1}),
        Response(escaped.encode(), 400),
        failure(401, "Incorrect API key provided: sk-proj-****wxyz."),
    )
    answers = judging(3, judge=server.spec(api_key_env="JUDGE_KEY"), concurrency=1)
    assert all("[key]" in reason for reason in answers["reason"])
    for stored in (judging.journal.read_text(), judging.calls().write_json()):
        assert KEY[-10:] not in stored
        assert "wxyz" not in stored


def test_a_cached_run_needs_no_key(judging, server, monkeypatch):
    spec = server.spec(api_key_env="JUDGE_KEY")
    monkeypatch.setenv("JUDGE_KEY", KEY)
    judging(judge=spec)
    monkeypatch.delenv("JUDGE_KEY")
    assert judging.statuses(judge=spec) == ["ok"]
    assert judging.statuses(2, judge=spec, max_judgments=0) == ["ok", "over_budget"]
