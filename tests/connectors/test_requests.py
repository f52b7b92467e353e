"""Placeholders, credentials, and settings that cannot work."""

import json
from pathlib import Path
from urllib.parse import unquote

import pytest

import rankmart
from support.commands import write
from support.fetching import fetch, fetch_api, queries_file
from support.llm_server import Response
from support.search_stand_ins import KEY, StandIn, shop_api

AWKWARD = ['27" a&b=c #1 50% +x/y?', "کفش\u200cها", "{k} {lang} ${HOME} \\1 \\", "..", "a\nb"]


@pytest.mark.parametrize("text", AWKWARD)
def test_a_query_arrives_as_written_wherever_it_lands(api, text):
    queries_file(text, language="fa")
    template = '{"in": "<{query}>", "bare": {query}, "t_{lang}": [{k}, "{k}", "top {{k}}"]}'
    fetch_api(api, "--template", template, "--k", 7, path="/s/{query}/x?q={query}&id={query_id}")
    (request,) = api.requests
    assert [unquote(part) for part in request.path.split("/")] == ["", "s", text, "x"]
    assert request.parameters == {"q": text, "id": "q1"}
    assert request.body == {"in": f"<{text}>", "bare": text, "t_fa": [7, 7, "top 7"]}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_template_may_be_saved_by_windows(api, encoding):
    Path("t.json").write_text('{\r\n"q": "کفش {query}"\r\n}\r\n', encoding=encoding)
    fetch_api(api, "--template", "t.json", path="/s")
    assert api.requests[0].body == {"q": "کفش sofa"}


@pytest.mark.parametrize(
    ("path", "flags", "message"),
    [
        ("/s?q=sofa", (), "every query would get the same results"),
        ("/s?q={query}&l={language}", (), "{language} is not a placeholder"),
        ("/s?q={query}&l={lang}", (), "has no language"),
        ("/s?q={query}&api_key=hunter22", (), "environment variable"),
        ("/s?q={query}&c=#fff", (), "%23"),
        ("/s?q={query}&c={cursor}", (), "--cursor-path"),
        ("/s", ("--template", '{"q": "{query}",}'), "not valid JSON"),
        ("/s", ("--template", '{"q": "{query}", "q": 1}'), "twice"),
        ("/s", ("--template", "absent.json"), "cannot be read"),
        (None, ("--header", "Authorization: Bearer hunter22"), "environment variable"),
        (None, ("--header", "Bearer hunter22"), "Name: value"),
        (None, ("--header", "X-Key: ${ABSENT_KEY}"), "ABSENT_KEY is not set"),
        (None, ("--header", "X-City: تهران"), "outside ASCII"),
        (None, ("--id-path", "$.id"), "JMESPath"),
        (None, ("--k", 0), "from 1 up"),
        (None, ("--page-size", 5), "{offset}"),
        (None, ("--output", "run.csv"), ".jsonl"),
        (None, ("--output", "queries.jsonl"), "the file of queries"),
    ],
)
def test_settings_that_cannot_work_are_refused_before_any_request(api, path, flags, message):
    refusal = fetch_api(api, *flags, path=path or "/s?q={query}", code=2).stderr
    assert message in refusal
    assert "hunter22" not in refusal
    assert api.requests == []


def test_a_url_must_be_whole_and_hold_no_password(api):
    assert "whole address" in fetch("solr", api.url.removeprefix("http://"), code=2).stderr
    refusal = fetch("solr", api.url.replace("//", "//ann:hunter22@"), code=2).stderr
    assert "environment" in refusal
    assert "hunter22" not in refusal


def test_a_query_without_text_is_not_sent_as_a_blank(api):
    write("queries.csv", "query_id,query_text\nq1,sofa\nq2,")
    assert "'q2' has no text" in fetch_api(api, "--queries", "queries.csv", code=2).stderr


def test_a_secret_that_the_server_echoes_is_kept_nowhere(api, monkeypatch):
    monkeypatch.setenv("TOKEN", KEY)
    queries_file("sofa", "echo")
    api.fault = lambda r: r.parameters["q"] == "echo" and Response({"error": repr(r)}, 500)
    secret = ("--header", "Authorization: Bearer ${TOKEN}")
    for place in (("--name", "live"), ("--output", "run.jsonl")):
        result = fetch_api(api, *secret, *place, path="/s?q={query}&key=${TOKEN}", code=3)
        assert "'key': '***'" in result.stderr
        assert "s3cret" not in result.output
    assert api.requests[0].headers["authorization"] == f"Bearer {KEY}"
    assert api.requests[0].parameters["key"] == KEY
    files = [path for path in Path().rglob("*") if path.is_file()]
    assert {path.suffix for path in files} == {".jsonl", ".duckdb"}
    assert [path for path in files if b"s3cret" in path.read_bytes()] == []


def test_a_redirect_is_not_followed(api):
    with StandIn(shop_api) as other:
        api.fault = lambda request: Response(b"", 307, {"Location": f"{other.url}/s?key=abcd"})
        assert f"a redirect to {other.url}/s," in fetch_api(api, code=2).stderr
    assert other.requests == []


def test_the_function_takes_python_values(api):
    arguments = {"queries": "queries.jsonl", "url": api.url, "results_path": "hits"}
    template = {"q": "{query}", "n": "{k}"}
    fetched = rankmart.fetch(
        "http", **arguments, template=template, headers={"X-Arm": "b"}, k=2, output=Path("a.jsonl")
    )
    assert (fetched.name, fetched.n_results, fetched.is_complete) == ("a", 2, True)
    assert api.requests[0].headers["x-arm"] == "b"
    assert json.loads(Path("a.jsonl").read_text())["query_text"] == "sofa"
    with pytest.raises(rankmart.SettingsError, match="no setting dept"):
        rankmart.fetch("http", **arguments, template=template, name="a", dept=3)
    with pytest.raises(rankmart.SettingsError, match="--name"):
        rankmart.fetch("http", **arguments, template=template)
