"""Each server is started once, so all that is asked of it is in one test."""

import json
from collections import defaultdict

import pytest

from support.commands import cli, rows, values, write
from support.fetching import fetch, ids, queries_file, records
from support.search_servers import (
    MASTER_KEY,
    demo_file,
    demo_rows,
    finish_task,
    running_meilisearch,
    running_opensearch,
)

DEMO_QUERIES = ("--queries", demo_file("queries"))
TEXTS = {row["query_id"]: row["query_text"] for row in demo_rows("queries")}
# With a quote, with an ampersand, and in Persian.
AWKWARD = ("q12", "q20", "q56")


def stored_lists(name):
    lists = defaultdict(list)
    for query_id, doc_id in values(
        "select query_id, doc_id from rankmart_store__selections"
        " join rankmart_store__lists using (load_id)"
        " join rankmart_store__results using (load_id, list_number)"
        f" where input_name = '{name}' group by all order by min(rank)"
    ):
        lists[query_id].append(doc_id)
    return lists


@pytest.mark.server
def test_opensearch():
    def request(text):
        return {"query": {"multi_match": {"query": text, "fields": ["title^3", "text"]}}}

    template = write("boosted.json", json.dumps(request("{query}")))
    with running_opensearch() as server:
        url = str(server.base_url.join("/shop"))
        fetch("opensearch", url, *DEMO_QUERIES, "--name", "plain", "--k", 20)
        boosted = ("--name", "boosted", "--template", template, "--k", 20, "--page-size", 3)
        fetch("opensearch", url, *DEMO_QUERIES, *boosted)

        lists, n_ties = stored_lists("boosted"), 0
        for query_id, text in TEXTS.items():
            reply = server.post("/shop/_search", json=request(text) | {"size": 20}).json()
            hits = reply["hits"]["hits"]
            assert lists[query_id] == [hit["_id"] for hit in hits]
            n_ties += len(hits) - len({hit["_score"] for hit in hits})
        assert n_ties > 0
        assert all(lists[query_id] for query_id in AWKWARD)

        cli("load", "--qrels", demo_file("qrels"))
        cli("build", "--judge", "mock", "--metric", "ndcg@10", "--metric", "dcg@10")
        _check_against_rank_eval(server, {q: request(text) for q, text in TEXTS.items()})
        (comparison,) = rows("select * from rankmart__comparisons where metric = 'ndcg@10'")
        assert (comparison["system_name"], comparison["baseline_name"]) == ("boosted", "plain")
        assert comparison["delta"] != 0
        assert 0 < comparison["p_value"] <= 1
        assert values("select distinct fields from rankmart_store__docs where doc_id = 'p001'") == [
            ('{"brand": "Aurvo", "category": "audio"}',)
        ]
        _check_faults_of_opensearch(server, url)


def _check_against_rank_eval(server, requests):
    ratings = defaultdict(list)
    labels = values("select query_id, doc_id, grade, label_source from rankmart__labels")
    assert {source for *_, source in labels} == {"gold", "judge"}
    for query_id, doc_id, grade, _ in labels:
        ratings[query_id].append({"_index": "shop", "_id": doc_id, "rating": grade})
    rated = [{"id": q, "request": requests[q], "ratings": ratings[q]} for q in ratings]
    body = {"requests": rated, "metric": {"dcg": {"k": 10, "normalize": True}}}
    details = server.post("/shop/_rank_eval", json=body).raise_for_status().json()["details"]
    query = "select query_id, metric, value from rankmart__query_metrics where system_name = "
    ours = {(q, metric): value for q, metric, value in values(query + "'boosted'")}
    n_alike = 0
    for query_id, theirs in details.items():
        dcg = theirs["metric_details"]["dcg"]["dcg"]
        assert ours[query_id, "dcg@10"] == pytest.approx(dcg, abs=1e-12)
        # OpenSearch cuts the ideal ranking to the length of the list, and trec_eval does not.
        n_with_gain = sum(rating["rating"] > 0 for rating in ratings[query_id])
        if len(theirs["hits"]) >= min(n_with_gain, 10) or dcg == 0:
            assert ours[query_id, "ndcg@10"] == pytest.approx(theirs["metric_score"], abs=1e-12)
            n_alike += 1
        else:
            assert ours[query_id, "ndcg@10"] < theirs["metric_score"]
    assert len(details) == len(TEXTS)
    assert n_alike > 50


def _check_faults_of_opensearch(server, url):
    queries_file('27" monitor AND (stand', "salt & pepper")
    syntax = '{"query": {"query_string": {"query": "{query}"}}}'
    fetch("opensearch", url, "--template", syntax)
    assert ids("q1")
    fetch("opensearch", url, "--template", syntax.replace("{query}", "{raw_query}"), code=3)
    assert "Failed to parse query" in records()["q1"]["error"]

    source = {"query": {"match": {"text": "{{words}} with"}}, "size": "{{size}}"}
    server.put("/_scripts/live", json={"script": {"lang": "mustache", "source": source}})
    stored = '{"id": "live", "params": {"words": "{query}"}}'
    fetch("opensearch", url + "/_search/template", "--template", stored, "--k", 12)
    assert len(ids("q1")) == 12

    cut_off = '{"query": {"match": {"text": "{query} with and"}}, "terminate_after": 1}'
    assert "terminate_after" in fetch("opensearch", url, "--template", cut_off, code=3).stderr
    assert "no such index" in fetch("opensearch", url + "s", code=2).stderr
    assert "no index matches" in fetch("opensearch", url + "s*", code=2).stderr

    # Words fail on this index's shard, so a search of both indexes is a 200 with a part missing.
    server.put("/sizes", json={"mappings": {"properties": {"title": {"type": "long"}}}})
    strict = '{"query": {"match": {"title": "{query}"}}}'
    partial = fetch("opensearch", url + ",sizes", "--template", strict, code=3)
    assert "2 of 3 shards answered" in partial.stderr

    server.put("/shop/_settings", json={"max_result_window": 2}).raise_for_status()
    assert "Raise index.max_result_window" in fetch("opensearch", url).stderr
    assert len(ids("q1")) == 2


@pytest.mark.server
def test_meilisearch(monkeypatch):
    with running_meilisearch() as server:
        url = str(server.base_url.join("/indexes/shop"))
        assert "MEILISEARCH_API_KEY" in fetch("meilisearch", url, code=2).stderr
        monkeypatch.setenv("MEILISEARCH_API_KEY", "not-the-key")
        assert "MEILISEARCH_API_KEY" in fetch("meilisearch", url, code=2).stderr
        monkeypatch.setenv("MEILISEARCH_API_KEY", MASTER_KEY)
        assert "not found" in fetch("meilisearch", url + "s", code=2).stderr

        fetch("meilisearch", url, *DEMO_QUERIES, "--output", "all.jsonl", "--page-size", 7)
        fetch("meilisearch", url, *DEMO_QUERIES, "--output", "titles.jsonl", "--query-by", "title")
        for query_id, text in TEXTS.items():
            reply = server.post("/indexes/shop/search", json={"q": text, "limit": 100}).json()
            assert ids(query_id, "all.jsonl") == [hit["doc_id"] for hit in reply["hits"]]
        assert all(ids(query_id, "all.jsonl") for query_id in AWKWARD)

        limit = server.patch("/indexes/shop/settings/pagination", json={"maxTotalHits": 2})
        finish_task(server, limit)
        queries_file("headphones")
        assert "Raise pagination.maxTotalHits" in fetch("meilisearch", url).stderr

        rights = {"actions": ["search"], "indexes": ["shop"], "expiresAt": None}
        monkeypatch.setenv("MEILISEARCH_API_KEY", server.post("/keys", json=rights).json()["key"])
        assert "no id at --id-path id" in fetch("meilisearch", url, code=2).stderr
        noted = fetch("meilisearch", url, "--id-path", "doc_id").stderr
        assert "Raise pagination.maxTotalHits" in noted

    # The files alone: no labels, queries or catalogue.
    cli("evaluate", "--run", "all.jsonl", "--run", "titles.jsonl", "--judge", "mock")
    (comparison,) = rows("select * from rankmart__comparisons where metric = 'ndcg@10'")
    assert comparison["delta"] != pytest.approx(0)
    assert 0 < comparison["p_value"] <= 1
    judged = {query_id for (query_id,) in values("select query_id from rankmart__labels")}
    assert judged >= set(AWKWARD)
    assert stored_lists("all") == {q: found for q in TEXTS if (found := ids(q, "all.jsonl"))}
