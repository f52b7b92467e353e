"""Whatever a file holds, it loads into well-formed frames or gets an InputError."""

import json
import random

import pytest

from rankmart.errors import InputError
from rankmart.inputs import dataset

SEEDS = range(20)
SCHEMAS = {
    "results": dataset.RESULTS,
    "lists": dataset.LISTS,
    "votes": dataset.VOTES,
    "queries": dataset.QUERIES,
    "query_fields": dataset.QUERY_FIELDS,
    "docs": dataset.DOCS,
}
KINDS = ["runs", "qrels", "judgments", "queries", "docs", "clicks"]
SAMPLES = [
    "search_id,query,doc_id,position,clicked,date\n1,sofa,a,1,true,2026-01-05\n2,lamp,,,0,\n",
    "q1 Q0 a 1 2.5 s\nq1 Q0 b 2 1 s\nq2 Q0 a 1 3 t\n",
    "q1 0 a 1\nq1 0 b 0\nq2 0 a 3\n",
    "q1\ta\t1\nq1\tb\t2\n",
    "q1,a,1\nq1,b,2\n",
    "q1\tred sofa\nq2\tlamp\n",
    'query,docid,title,rank,grade,status\n"a, b",d,T,1,2,ok\nc,e,,2,,\n',
    "qid;id;rater1;rater2;final;lang\nq;a;1;2,0;2;fa\nq;b;;0;;fa\n",
    '{"id": "q", "results": [{"id": "a", "score": 1, "grade": 2}]}\n{"id": "r", "error": "x"}\n',
    '{"q1": {"a": 1, "b": 2}, "q2": {}}',
    "<top><num>1<title>sofa</top>",
    "# qid:1: sofa*1\n2 qid:1 1:0.5 # a sofa\n0 qid:1 # b\n",
    'Team Name,Case Name,Case ID,Query Text,Doc ID,Rating\nT,C,1,9"" rug,a,2\nT,C,1,lamp\n',
    "qid,docid,docno,score,label\nq,1,a,2,1\n",
]
PIECES = [
    *(character.encode() for character in ' \t\n\r,;|"#{}[]:\\.-*^$e0۳\0\v\x1c\x85\u00a0\ufeff'),
    *(b"\xff", b"\xc7\xe1", b"nan", b"1e999", b"null", b"id", b"\n\n", b"\x1f\x8b", b"\\ud800"),
]
KEYS = [
    *("query_id", "query", "query_text", "id", "doc_id", "score", "scores", "rank", "grade"),
    *("results", "ratings", "status", "error", "title", "rater", "rater1", "system", "judge"),
    *("docs", "queries", "query_doc_pairs", "judgements", "document_fields", "metadata"),
    *("hits", "hit", "details", "failures", "candidates", "doc", "placeholders", "responses"),
    *("relevant_documents", "relevant_docs", "negative_ids", "grades", "gain", "_id", "_shards"),
    *("action_name", "user_query", "query_response_hit_ids", "timestamp", "position", "clicked"),
    *("columns", "data", "run", "latency_ms", "lang", "", "*", "^a$", "\0place", "\ud800"),
]


def check(reader, content):
    for kind in KINDS:
        try:
            datasets = reader.all(kind, content)
        except InputError as error:
            assert str(error).startswith(str(reader.path))
            continue
        assert datasets
        for loaded in datasets:
            for name, schema in SCHEMAS.items():
                frame = getattr(loaded, name)
                assert frame.schema == schema
                for ids in (frame[key] for key in ("query_id", "doc_id") if key in frame):
                    assert all(ids.to_list())
            assert loaded.lists["n_results"].sum() == loaded.results.height


def mutated(rng, content):
    for _ in range(rng.randint(1, 4)):
        at = rng.randint(0, len(content))
        content = content[:at] + rng.choice([b"", *PIECES]) + content[at + rng.choice([0, 1, 9]) :]
    return content


def random_json(rng, depth):
    shape = rng.random() if depth else 1
    if shape < 0.45:
        return {key: random_json(rng, depth - 1) for key in rng.sample(KEYS, rng.randint(0, 3))}
    if shape < 0.65:
        return [random_json(rng, depth - 1) for _ in range(rng.randint(0, 2))]
    return rng.choice([None, True, 1, 2, 0.5, "a", "b", "", "failed"])


@pytest.mark.parametrize("seed", SEEDS)
def test_damaged_files(reader, seed):
    rng = random.Random(seed)
    for sample in rng.sample(SAMPLES, 3):
        check(reader, mutated(rng, sample.encode()))


@pytest.mark.parametrize("seed", SEEDS)
def test_json_of_any_shape(reader, seed):
    rng = random.Random(seed)
    pair = {"query_text": "q", "doc_id": "a", "judgements": [{"rating": 1}]}
    starts = [{}, {"query_id": "q"}, {"query_id": "q", "doc_id": "a", "grade": 1}, pair]
    starts += [
        {"mteb_model_meta": {}},
        {"metric_score": 1, "details": random_json(rng, 4)},
        {"qid": "q", "hits": {"hits": [random_json(rng, 2)]}},
        {"query": {"qid": "q"}, "candidates": [random_json(rng, 2)]},
        {"placeholders": {"$q": "q"}, "relevant_documents": random_json(rng, 3)},
        {"qid": "q", "relevant_docs": [random_json(rng, 2)]},
        {"queries": {"q": "x"}, "relevant_docs": {"q": random_json(rng, 2)}},
    ]
    changes = [{key: random_json(rng, 3) for key in rng.sample(KEYS, 2)} for _ in range(2)]
    records = [rng.choice(starts) | change for change in changes]
    check(reader, json.dumps(records[0]))
    check(reader, "\n".join(map(json.dumps, records)))
    check(reader, json.dumps({"query_doc_pairs": [pair | changes[1]]}))
