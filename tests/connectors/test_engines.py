"""Each engine's own protocol, against stand-ins."""

import base64
from pathlib import Path

import pytest

from support import search_stand_ins as stand_ins
from support.fetching import fetch, fetch_api, ids, queries_file, records
from support.llm_server import Response
from support.search_stand_ins import KEY, StandIn

SECRETS = {
    "elasticsearch": "ELASTICSEARCH_API_KEY",
    "solr": "SOLR_PASSWORD",
    "typesense": "TYPESENSE_API_KEY",
    "algolia": "ALGOLIA_API_KEY",
}
each_engine = pytest.mark.parametrize("engine", SECRETS)


@pytest.fixture(autouse=True)
def credentials(own_surroundings, monkeypatch):
    for variable in SECRETS.values():
        monkeypatch.setenv(variable, KEY)
    monkeypatch.setenv("SOLR_USERNAME", "ann")
    monkeypatch.setenv("ALGOLIA_APP_ID", "APP")


def stand_in(engine, **options):
    return StandIn(getattr(stand_ins, engine), **options)


def search(engine, server, *flags, code=0):
    return fetch(engine, server.url, "--index", "shop", *flags, code=code)


def first(n):
    return [f"d{i}" for i in range(n)]


@each_engine
def test_a_hit_is_the_same_document_from_every_engine(engine):
    with stand_in(engine) as server:
        search(engine, server)
    (record,) = records().values()
    hit = record["results"][0]
    assert hit.pop("engine_score", None) == (None if engine == "algolia" else 1.5)
    assert hit == {"doc_id": "d0", "title": "Title 0", "doc_fields": {"brand": "Aurvo"}}
    assert record["latency_ms"] > 0
    assert KEY not in Path("run.jsonl").read_text()


@each_engine
@pytest.mark.parametrize(("k", "flags"), [(1001, ()), (20, ("--page-size", 7))])
def test_pages_are_joined_up_to_k(engine, k, flags):
    with stand_in(engine, n_documents=1100) as server:
        result = search(engine, server, "--k", k, *flags)
    assert ids() == first(k)
    assert "Note: 1 query" not in result.stderr


@pytest.mark.parametrize(
    ("engine", "limit", "setting"),
    [
        ("elasticsearch", 30, "max_result_window"),
        ("solr", 30, "rows"),
        ("typesense", 300, "limit_hits"),
        ("algolia", 30, "paginationLimitedTo"),
        ("algolia", 1000, "paginationLimitedTo"),
    ],
)
def test_a_list_that_a_limit_cuts_is_reported(engine, limit, setting):
    with stand_in(engine, n_documents=1100, limit=limit) as server:
        result = search(engine, server, "--k", 1050)
    assert ids() == first(limit)
    assert f"at {limit:,} results" in result.stderr
    assert setting in result.stderr


@pytest.mark.parametrize(
    ("engine", "sign"),
    [
        ("elasticsearch", {"timed_out": True}),
        ("elasticsearch", {"terminated_early": True}),
        ("elasticsearch", {"_shards": {"total": 2, "successful": 1, "failed": 1}}),
        ("elasticsearch", {"_shards": {"total": 2, "successful": 1, "failed": 0}}),
        ("elasticsearch", {"_clusters": {"total": 2, "successful": 1, "skipped": 1}}),
        ("solr", {"responseHeader": {"status": 0, "partialResults": True}}),
        ("solr", {"responseHeader": {"status": 0, "partialResults": "omitted"}}),
        ("solr", {"responseHeader": {"status": 0, "segmentTerminatedEarly": True}}),
        ("typesense", {"search_cutoff": True}),
        ("algolia", {"exhaustive": {"rulesMatch": False}}),
        ("algolia", {"timeoutHits": True}),
    ],
)
def test_a_partial_reply_is_a_failure(engine, sign):
    with stand_in(engine) as server:
        server.amend(**sign)
        assert "partial results" in search(engine, server, code=3).stderr
    assert records()["q1"]["status"] == "failed"
    assert "results" not in records()["q1"]


@each_engine
def test_a_wrong_index_or_key_stops_at_once(engine, monkeypatch):
    queries_file(*"abcdef")
    with stand_in(engine) as server:
        assert "the index" in fetch(engine, server.url, "--index", "shoq", code=2).stderr
        assert "names no index" in fetch(engine, server.url, code=2).stderr
        monkeypatch.setenv(SECRETS[engine], "" if engine == "solr" else "wrong-key")
        monkeypatch.delenv("SOLR_USERNAME")
        assert SECRETS[engine] in search(engine, server, code=2).stderr
        assert len(server.requests) == 2
    assert not Path("run.jsonl").exists()


def test_elasticsearch_pages_come_from_the_same_replicas():
    template = '{"query": {"match": {"title": {query}}}, "size": 1, "from": 2}'
    with stand_in("elasticsearch") as server:
        url = f"{server.url}/shop/_search?size=1&routing=eu"
        fetch("elasticsearch", url, "--template", template, "--page-size", 2)
    assert ids() == first(3)
    assert [r.parameters for r in server.requests] == [
        {"routing": "eu", "preference": "rankmart"}
    ] * 2


def test_solr_takes_a_query_as_words():
    queries_file('27" TV AND {!lucene}c++ ${x}')
    escaped = r"27\" TV \AND \{\!lucene\}c\+\+ $\{x\}"
    with stand_in("solr") as server:
        search("solr", server, "--query-by", "title^2,text")
        (request,) = server.take()
        assert (request.parameters["q"], request.parameters["qf"]) == (escaped, "title^2 text")
        assert base64.b64decode(request.headers["authorization"][6:]).decode() == f"ann:{KEY}"

        fetch("solr", server.url + "/solr/shop/select?q=title:({query})&fq=a:1&rows=1")
        assert server.take()[0].parameters["q"] == f"title:({escaped})"
        assert ids() == first(3)

        search("solr", server, "--template", '{"query": "{query}", "limit": 1}')
        assert server.take()[0].body == {"query": escaped}
        raw = search("solr", server, "--template", '{"q": "{raw_query}"}', code=2)
        assert "SyntaxError" in raw.stderr


def test_typesense_searches_the_text_fields_unless_told():
    with stand_in("typesense") as server:
        assert "Searched title, brand." in search("typesense", server).stderr
        search(
            "typesense", server, "--template", '{"q": "{query}", "query_by": ["brand", "title"]}'
        )
        assert server.take()[-1].parameters["query_by"] == "brand,title"

        groups = [{"hits": [{"document": {"id": i}} for i in pair]} for pair in ("ab", "cd")]
        server.fault = lambda request: Response({"found": 2, "grouped_hits": groups})
        search("typesense", server, "--query-by", "title")
    assert ids() == ["a", "c"]


def test_typesense_keeps_an_evaluation_out_of_analytics():
    with stand_in("typesense") as server:
        search("typesense", server, "--query-by", "title")
    assert server.requests[-1].parameters["enable_analytics"] == "false"


def test_algolia_keeps_an_evaluation_out_of_analytics_and_experiments():
    with stand_in("algolia") as server:
        server.amend(exhaustive={"typo": False})
        assert "approximate" in search("algolia", server).stderr
    body = server.requests[0].body
    assert (body["analytics"], body["enableABTest"], body["query"]) == (False, False, "sofa")


@pytest.mark.parametrize(
    ("path", "flags"),
    [
        ("/s?q={query}&from={offset}&n={size}", ()),
        ("/s?q={query}&page={page}&n={k}", ()),
        ("/s?q={query}&from={cursor}", ("--cursor-path", "next")),
        ("/s", ("--template", '{"q": "{query}", "from": {cursor}}', "--cursor-path", "next")),
    ],
)
@pytest.mark.parametrize("k", [9, 50])
def test_an_api_with_small_pages_is_read_to_the_end(api, path, flags, k):
    api.documents, api.limit = stand_ins.documents(11), 4
    fetch_api(api, "--k", k, *flags, path=path)
    assert ids() == first(min(k, 11))


def test_an_api_that_stops_short_is_reported(api):
    api.documents = stand_ins.documents(30)
    assert "No list is longer than 10" in fetch_api(api).stderr
    assert "no new results" in fetch_api(api, path="/s?q={query}&ignored={page}").stderr
    assert ids() == first(10)
