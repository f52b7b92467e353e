"""Order, ids and documents, from the reply to the store."""

import json
from pathlib import Path

import pytest
import pytrec_eval

from support.commands import cli, refusal, values, write
from support.consumer import Consumer
from support.fetching import fetch, fetch_api, ids, queries_file, records
from support.llm_server import Response

RESULTS = "select doc_id, score from rankmart_store__results order by rank"


@pytest.mark.parametrize("place", [("--name", "live"), ("-o", "run.jsonl"), ("-o", "live.run")])
def test_the_engine_s_order_outlives_its_scores(api, place):
    scored = [("a", 1.0), ("b", 1.0), ("z", None), ("c", 9.0)]
    api.documents = [{"id": doc_id, "score": score} for doc_id, score in scored]
    fetch_api(api, "--score-path", "score", *place)
    if place[0] == "-o":
        cli("load", "--run", place[1])
    if place[1] != "live.run":
        assert values(RESULTS) == scored
        return
    assert [doc_id for doc_id, _ in values(RESULTS)] == list("abzc")
    run = pytrec_eval.parse_run(Path("live.run").read_text().splitlines())
    for rank, doc_id in enumerate("abzc", start=1):
        trec_eval = pytrec_eval.RelevanceEvaluator({"q1": {doc_id: 1}}, {"recip_rank"})
        assert trec_eval.evaluate(run)["q1"]["recip_rank"] == 1 / rank


def test_ids_stay_as_the_engine_wrote_them(api):
    body = b'{"hits": [{"id": "007"}, {"id": 7}, {"id": 1.10}, 12345678901234567890123, "NA"]}'
    api.fault = lambda request: Response(body)
    fetch_api(api, "--name", "live")
    stored = [doc_id for doc_id, _ in values(RESULTS)]
    assert stored == ["007", "7", "1.10", "12345678901234567890123", "NA"]


def test_a_repeated_document_keeps_its_first_place(api):
    api.documents = [{"id": doc_id} for doc_id in "abacbd"]
    notes = fetch_api(api, "--page-size", 3, path="/s?q={query}&from={offset}&n={size}").stderr
    assert ids() == list("abcd")
    assert "1 query ('q1') listed a document twice" in notes
    assert "1 query ('q1') had a document on two pages" in notes


def test_judges_get_a_document_s_words_and_nothing_else(api):
    api.documents = [
        {
            "id": "d1",
            "name": "Sofa \ud83d",
            "description": "Soft. " * 9000,
            "status": "failed",
            "score": 3,
            "Price": 9.5,
            "sizes": [2, 3],
            "maker": {"city": "Tabriz", "certified": True},
            "reviews": "Good. " * 9000,
            "e5": [0.1] * 384,
            "tokens": {f"t{n}": 0.5 for n in range(40)},
            "title_vector": [0.1, 0.2],
            "image": "QUJD" * 500,
        }
    ]
    fetch_api(api, "--name", "live")
    ((title, text, fields),) = values("select title, text, fields from rankmart_store__docs")
    fields = json.loads(fields)
    assert (title, len(fields.pop("reviews"))) == ("Sofa \ufffd", 2000)
    assert 19_990 < len(text) <= 20_000
    assert fields == {
        "maker.certified": "true",
        "maker.city": "Tabriz",
        "price": "9.5",
        "sizes": "2, 3",
        "status": "failed",
    }

    chosen = fetch_api(api, "--title-path", "maker.city", "--text-path", "txet", "--field", "Price")
    assert records()["q1"]["results"] == [
        {"doc_id": "d1", "title": "Tabriz", "doc_fields": {"price": "9.5"}}
    ]
    assert "No hit has a value for --text-path txet" in chosen.stderr


def test_doc_fields_must_be_an_object():
    write("run.jsonl", '{"query_id": "q1", "results": [{"doc_id": "d1", "doc_fields": "red"}]}')
    assert "record 1: doc_fields must be an object" in refusal("load", "--run", "run.jsonl")


def test_a_wrong_path_names_the_keys_that_are_there(api):
    assert "its keys are 'hits', 'next'" in fetch("http", api.url + "?q={query}", code=2).stderr
    assert "its keys are 'id', 'title'" in fetch_api(api, "--id-path", "sku", code=2).stderr


def test_trec_refuses_an_id_that_it_would_split(api):
    api.documents = [{"id": "red sofa"}]
    assert "'red sofa'" in fetch_api(api, "-o", "live.run", code=2).stderr
    assert not Path("live.run").exists()


def test_a_run_lands_with_its_queries_and_no_lock_is_held_meanwhile(api):
    def load_meanwhile(request):
        cli("load", "--qrels", write("qrels.txt", "7 0 d0 1"))

    api.fault = load_meanwhile
    write("top.csv", "nr,query,weight\n7,sofa,40")
    fetch_api(api, "--queries", "top.csv", "--column", "query_id=nr", "--name", "live")
    assert values(
        "select input_kind, input_name, source_file from rankmart_store__selections"
        " where generation = 2 order by input_position"
    ) == [
        ("qrels", "qrels", "qrels.txt"),
        ("runs", "live", f"http {api.url}/s"),
        ("queries", "top", "top.csv"),
    ]
    assert values("select query_id, status, latency_ms > 0 from rankmart_store__lists") == [
        ("7", "ok", True)
    ]


def test_a_run_lands_in_a_dbt_project(api):
    queries_file("sofa", "lamp")
    project = Consumer("duckdb", bare=True)
    fetch_api(api, "--name", "live", *project.location)
    assert project.values("select count(*) from rankmart_store__results") == [(6,)]
    assert not Path("rankmart.duckdb").exists()


def test_an_engine_that_ignores_the_query_is_reported(api):
    queries_file("sofa", "lamp", "desk")
    assert "Every query got the same list" in fetch_api(api).stderr
    api.fault = lambda request: Response({"hits": [request.parameters["q"]]})
    assert "Every query got the same list" not in fetch_api(api).stderr
