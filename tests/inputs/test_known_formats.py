"""The formats of the field's tools, in each of the shapes that those write."""

import json

import polars as pl
import pytest

RANKING = {"red sofa": ["b", "a"], "lamp": []}
LABELS = [("red sofa", "a", 2), ("red sofa", "b", 0)]


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def response(*hits, **others):
    return {"took": 3, "hits": {"hits": [{"_id": d, "_score": s} for d, s in hits]}} | others


def request(query_id, *ids):
    found = [{"docid": d, "score": n, "doc": {"segment": f"On {d}"}} for n, d in enumerate(ids)]
    return {"query": {"qid": query_id, "text": "words"}, "candidates": found}


SORTED = response(("b", 1), ("a", 2))
DETAILED = "Team Name,Case Name,Case ID,Query Text,Doc ID"
RUNS = {
    "pyterrier": pl.DataFrame(
        {
            "qid": ["red sofa", "red sofa", "lamp"],
            "docid": [5, 6, None],
            "docno": ["b", "a", None],
            "score": [2.0, 1.0, None],
        }
    ),
    "quepid detailed": f"{DETAILED},Doc Position,Title,Rating,score,id,status,rank\r\n"
    'T,"C, v2",1,red sofa,a,2,"A, ""new""",2,9,x,failed,1\r\n'
    'T,"C, v2",1,red sofa,b,1,""B"" 9"",0,1,y,failed,2\r\nT,"C, v2",1,lamp\r\n',
    "quepid without positions": f"{DETAILED},Title,Rating,score\nT,C,1,red sofa,b,B,0,1\n"
    "T,C,1,red sofa,a,A,2,9\nT,C,1,lamp\n",
    "quepid saved again": f"{DETAILED},Doc Position,score\nT,C,1,red sofa,b,1,1\n"
    "T,C,1,red sofa,a,2,9\nT,C,1,lamp,,,\n".replace(",", ";"),
    "quepid below a title": f"Export\n{DETAILED.upper()};Title\nT,C,1,red sofa,b,B\n"
    "T,C,1,red sofa,a,A\nT,C,1,lamp\n".replace(",", ";"),
    "mteb": json.dumps(
        {
            "mteb_model_meta": {"model_name": "m"},
            "en": {"dev": {"red sofa": {"a": 1, "b": 2}}, "test": {"lamp": {}}},
        }
    ),
    "responses on lines": lines(
        {"query_id": "red sofa", "response": SORTED}, {"query_id": "lamp", "response": response()}
    ),
    "responses with the query added": json.dumps(
        [SORTED | {"query": "red sofa"}, response(query="lamp")]
    ),
    "responses by query": json.dumps({"red sofa": SORTED, "lamp": response()}),
    "msearch with ids": json.dumps(
        {"responses": [SORTED | {"qid": "red sofa", "status": 200}, response(qid="lamp")]}
    ),
    "rank_eval": json.dumps(
        {
            "metric_score": 0.5,
            "details": {
                "red sofa": {"hits": [{"hit": hit} for hit in SORTED["hits"]["hits"]]},
                "lamp": {"hits": []},
            },
        }
    ),
    "rank_llm lines": lines(request("red sofa", "b", "a"), request("lamp")),
    "rank_llm array": json.dumps([request("red sofa", "b", "a"), request("lamp")]),
    "dict of scores": {"red sofa": {"a": 1, "b": 2.5}, "lamp": {}},
    "dict of lists": {"red sofa": ["b", "a"], "lamp": []},
}


@pytest.mark.parametrize("form", RUNS)
def test_every_tool_gives_the_same_ranking(reader, form):
    assert reader.ranking(RUNS[form]) == RANKING
    assert reader.one("runs", RUNS[form]).lists["status"].to_list() == ["ok", "ok"]


def rre(documents):
    return {"placeholders": {"$query": "red sofa"}, "relevant_documents": documents}


GROUP = {
    "queries": [{"placeholders": {"$q": "red sofa"}}],
    "relevant_documents": {"a": {"gain": 2}, "b": {"rating": 0}},
}
QRELS = {
    "rre by document": json.dumps({"queries": [rre({"a": {"gain": 2}, "b": {"gain": 0}})]}),
    "rre by grade": json.dumps({"queries": [rre({"0.0": ["b"], "2.0": ["a"], "": ["c"]})]}),
    "rre in groups": json.dumps({"topics": [{"query_groups": [GROUP]}]}),
    "quepid detailed": f"{DETAILED},Title,Rating,rating\nT,C,1,red sofa,a,A,2,4.5\n"
    "T,C,1,red sofa,b,B,0,4.9\nT,C,1,red sofa,c,C,,3\nT,C,1,lamp\n",
    "quepid case": json.dumps(
        {
            "case_name": "C",
            "queries": [
                {
                    "query_text": "red sofa",
                    "ratings": [{"doc_id": "a", "rating": 2.0}, {"doc_id": "b", "rating": 0.0}],
                },
                {"query_text": "lamp", "ratings": []},
            ],
        }
    ),
    "parallel lists": lines({"query": "red sofa", "doc_ids": ["a", "b"], "grades": [2, 0]}),
    "a grade for each list": lines(
        {"query": "red sofa", "doc_ids": ["a"], "grade": 2},
        {"query": "red sofa", "doc_ids": ["b"], "grade": 0},
    ),
    "labels beside ids": lines({"query": "red sofa", "doc_ids": ["a", "b"], "labels": [2, 0]}),
    "marks beside ids": lines({"query": "red sofa", "doc_ids": ["a", "b"], "relevant": [2, 0]}),
    "dict": {"red sofa": {"a": 2, "b": 0}, "lamp": {}},
}


@pytest.mark.parametrize("form", QRELS)
def test_every_tool_gives_the_same_labels(reader, form):
    assert reader.grades(QRELS[form]) == LABELS


@pytest.mark.parametrize(
    "content",
    [
        lines({"id": "q", "relevant_docs": ["a", 7]}, {"id": "r", "relevant_docs": []}),
        json.dumps({"queries": [{"qid": "q", "tags": ["x"], "expected_ids": ["a", "7"]}]}),
        json.dumps({"q": ["a", "7"]}),
        json.dumps({"queries": {"q": "Why?"}, "corpus": {}, "relevant_docs": {"q": ["a", "7"]}}),
        lines({"query_id": "q", "positive_passages": [{"docid": "a"}, {"docid": "7"}]}),
        pl.DataFrame({"query_id": ["q"], "relevant_ids": [["a", "7"]]}),
        {"q": {"a", 7}},
    ],
)
def test_each_listed_id_has_grade_one(reader, content):
    gold = reader.one("qrels", content)
    assert gold.votes.select("query_id", "doc_id", "grade").rows() == [("q", "7", 1), ("q", "a", 1)]
    assert "grade 1" in gold.notes[0]


def test_listed_negatives_have_grade_zero(reader):
    content = lines({"qid": "q", "positive_ids": ["a"], "hard_negative_ids": ["b"]})
    assert reader.grades(content) == [("q", "a", 1), ("q", "b", 0)]


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("# qid:4: red sofa*2\n2\tqid:4\t # a\tsofa\n0\tqid:4\t # b\tsofa\n", "red sofa"),
        ('2.0 qid:4 # a "red sofa"\n0.0 qid:4 # b "red sofa"\n', "red sofa"),
        ("2 qid:4 1:0.5 2:1 #docid = a inc = 1\n0 qid:4 1:0 2:3 #docid = b inc = 1\n", None),
        ("4 0 a 2.0\n4 0 c \n4 0 b 0.0\n", None),
    ],
)
def test_ranklib_and_quepids_text_exports(reader, content, text):
    gold = reader.one("qrels", content)
    assert gold.votes.select("query_id", "doc_id", "grade").rows() == [("4", "a", 2), ("4", "b", 0)]
    assert gold.queries.rows() == ([("4", text)] if text else [])


@pytest.mark.parametrize(
    "content",
    [
        "<top>\n<head> Tipster\n<num> Number: 4\n<title> Topic: sofas & rugs\n<desc> Why\n</top>",
        "<top><num> Number: 4\n<desc> Description:\nsofas & rugs\n</top>",
        "<topics><topic><number>4</number><query>sofas &amp; rugs</query></topic></topics>",
        "<?xml version='1.0'?><t><topic number='4'><query><![CDATA[sofas & rugs]]></query>"
        "<subtopic number='1'>Red</subtopic></topic><!-- <topic number='5'/> --></t>",
        '<topics task="x"><topic number="4">\nsofas &amp; rugs\n</topic></topics>',
        "<top><num>4</num><EN-title>sofas & rugs</EN-title></top>",
        "<top><num>4</num><title><b>sofas</b> & <i>rugs</i></title></top>",
        "<DOC>\n<DOCNO> 4 </DOCNO>\n sofas\n & rugs\n</DOC>",
        "<parameters><query><number>4</number><text>sofas & rugs</text></query></parameters>",
    ],
)
def test_topics(reader, content):
    assert reader.one("queries", content).queries.rows() == [("4", "sofas & rugs")]


def test_partial_and_failed_responses_are_failures(reader):
    content = lines(
        {"qid": "a", "error": {"type": "boom"}, "status": 500},
        {"qid": "b", "response": response(("d", 1), timed_out=True)},
        {"qid": "c", "response": response(("d", 1), _shards={"failed": 1})},
        {"qid": "d", "response": response(("d", 1.5), _shards={"failed": 0})},
    )
    run = reader.one("runs", content)
    assert run.lists["status"].to_list() == ["failed", "failed", "failed", "ok"]
    assert (run.results["score"][0], run.lists["latency_ms"][3]) == (1.5, 3)
    stated = lines({"qid": "q", "status": "failed", "response": response()})
    assert reader.one("runs", stated).lists["status"].to_list() == ["failed"]
    failed = json.dumps({"metric_score": 0, "details": {}, "failures": {"q": {"error": {}}}})
    assert reader.one("runs", failed).lists["status"].to_list() == ["failed"]


def test_quepid_doubles_quotes_that_it_does_not_wrap(reader):
    content = f'{DETAILED}\nT,C,1,27"" screen,a\nT,C,1,""oak"" desk,a\nT,C,1,"9"", red",a\n'
    assert list(reader.ranking(content)) == ['"oak" desk', '27" screen', '9", red']


def test_a_format_also_serves_as_queries_and_carries_texts(reader):
    content = RUNS["rank_llm lines"]
    assert reader.one("queries", content).queries.rows() == [
        ("lamp", "words"),
        ("red sofa", "words"),
    ]
    assert reader.one("runs", content).docs["text"].to_list() == ["On a", "On b"]
    assert reader.one("queries", QRELS["rre in groups"]).queries.rows() == [("red sofa",) * 2]
    assert reader.one("queries", RUNS["quepid detailed"]).queries.height == 2


@pytest.mark.parametrize(
    ("kind", "content", "words"),
    [
        ("runs", json.dumps(SORTED), "which query it answers"),
        ("runs", json.dumps({"responses": [SORTED]}), "which query it answers"),
        ("runs", '{"mteb_model_meta": {}, "de": {"t": {"1": {}}}, "fr": {"t": {"1": {}}}}', "de/t"),
        ("runs", "Team Name,Case Name,Case ID,Query Text,Score\nT,C,1,sofa,1\n", "general export"),
        ("runs", {"q": {"a", "b"}}, "a set has no order"),
        ("runs", {"q": {"a": float("nan")}}, "is not a number"),
        ("qrels", "2 qid:1 1:0.5 2:0.1\n", "line 1: is not a judgment of a named document"),
        ("qrels", lines({"qid": "q", "doc_ids": ["a"], "grades": [1, 2]}), "differ in length"),
        ("qrels", "5 1 a 1\n5 2 a 0\n", "subtopics"),
        ("qrels", "q 0 a 1\nq 0 part 2 of 9 1\n", "line 2: has 7 fields"),
        ("qrels", "q 0 a 1\nq 0 figure 2 b 0\n", "line 2: has 6 fields"),
        ("qrels", "qid,did,note,mark\nq,a,the query finds a document of relevance,1\n", "'mark'"),
        ("qrels", lines({"qid": "q", "documents": [{"id": "a", "gain": 0}]}), "grade=gain"),
        ("qrels", lines({"qid": "q", "relevant": ["a"], "partly_relevant": ["b"]}), "no known"),
        ("qrels", lines({"qid": "q", "relevant": ["a"]}, {"qid": "r", "relevant": "b"}), "a list"),
        ("runs", lines({"qid": "q", "old": SORTED, "new": SORTED}), "several responses"),
        ("runs", {"q": [("a", 1.5)]}, "use dict()"),
        ("queries", "<list><item>sofa</item></list>", "markup"),
    ],
)
def test_refusals(reader, kind, content, words):
    assert words in reader.refusal(kind, content)


def test_remarks_after_a_grade_and_rounds_of_judging_still_load(reader):
    content = "q 1 a 1 # seen by 2\nq 2 b 0 checked in 2024\nq 2 a 1\n"
    assert reader.grades(content) == [("q", "a", 1), ("q", "b", 0)]


def test_what_differs_is_not_merged(reader):
    queries = [
        {"placeholders": {"$query": "sofa", "$shop": shop}, "relevant_documents": {grade: ["a"]}}
        for shop, grade in [("de", "0"), ("fr", "2")]
    ]
    assert reader.grades(json.dumps({"queries": queries})) == [
        ("sofa | de", "a", 0),
        ("sofa | fr", "a", 2),
    ]
    snapshots = "Snapshot Name,Snapshot Time,Case ID,Query Text,Doc ID,Doc Position\n"
    snapshots += "S,May,1,sofa,a,1\nS,June,1,sofa,b,1\n"
    assert {run.part for run in reader.all("runs", snapshots)} == {"S May", "S June"}


def test_files_that_only_resemble_a_format_load(reader):
    assert reader.one("queries", "<b>bold</b> shoes\nred <i>hat</i>\n").queries.height == 2
    assert reader.grades("query,docid,rater_1,rater_2,position\nq,a,2,2,1\n") == [("q", "a", 2)] * 2
    assert len(reader.grades("qid,docid,grade\nq,a,1\nr,a,1\ntotal,b,3\n")) == 3
    assert "total" in reader.refusal("qrels", "qid,docid,grade\nq,a,1\nr,a,2\ntotal,b,3\n")
    assert reader.ranking(RUNS["pyterrier"], columns=["doc_id=another_files"]) == RANKING
    llama_index = {"queries": {"q": "Why?"}, "corpus": {}, "relevant_docs": {"q": ["a"]}}
    assert reader.one("queries", json.dumps(llama_index)).queries.rows() == [("q", "Why?")]


def test_scores_that_are_set_aside_say_when_the_rows_do_not_follow_them(reader):
    def notes(*scores):
        run = {"q": dict(zip("abc", scores, strict=True))}
        return " ".join(reader.one("runs", run, columns=["engine_score=score"]).notes)

    assert "order of the rows" in notes(2, 3, 1)
    assert notes(1, 2, 3) == notes(3, 2, 1) == ""
