"""What labelling tools export, and labels that are ids alone."""

import json

import polars as pl
import pytest

from support.commands import cli, refusal, values, write
from support.relations import built_on


def votes(reader, content, **options):
    found = reader.one("qrels", content, **options).votes
    return found.select("doc_id", "rater", "grade", "is_final").rows()


def test_label_studio(reader):
    def annotation(rater, stars, **marks):
        results = [
            ("stars", {"rating": stars}),
            ("doubt", {"choices": ["No"]}),
            ("why", {"text": ["x"]}),
        ]
        results = [{"from_name": name, "value": value} for name, value in results]
        return {"completed_by": rater, "result": results, **marks}

    given = [annotation({"id": 4, "email": "a@x"}, 1), annotation(5, 3, ground_truth=True)]
    given += [annotation(6, 2, was_cancelled=True)]
    tasks = [
        {"id": 1, "data": {"search": "rug", "sku": "A"}, "annotations": given},
        {"id": 2, "data": {"search": "rug", "sku": "B"}, "annotations": []},
    ]
    assert "'doubt', 'stars', and one question must" in reader.refusal("qrels", json.dumps(tasks))
    columns = ["grade=stars", "query_text=search"]
    assert votes(reader, json.dumps(tasks), columns=columns) == [
        ("A", "5", 3, True),
        ("A", "a@x", 1, False),
    ]


def test_argilla_nested_and_flat(reader):
    answers = [(2, "u1", "submitted"), (0, "u2", "draft"), (1, "u3", "discarded")]
    nested = {"id": "r1", "fields": {"query": "rug"}, "metadata": {"doc_id": "A"}}
    nested["responses"] = {
        "fit": [dict(zip(("value", "user_id", "status"), a, strict=True)) for a in answers]
    }
    flat = {"id": "r1", "status": "completed", "query": "rug", "doc_id": "A"}
    for ending, column in zip(("", ".users", ".status"), zip(*answers, strict=True), strict=True):
        flat[f"fit.responses{ending}"] = list(column)
    for content in (json.dumps([nested]), json.dumps(flat), pl.DataFrame([flat])):
        assert votes(reader, content) == [("A", "u1", 2, False)]


@pytest.mark.parametrize(
    "content",
    [
        "question,doc_id,answer\nrug,A 1,Made of wool and cotton yarn\nrug,B,",
        "query,relevant_doc_ids\nrug,A 1; B",
        'query,expected_docs\nrug,"A 1, B"',
        "query,doc_id\nrug,\"['A 1', 'B']\"",
        'query\tgold_ids\nrug\t["A 1", "B"]',
        '{"query": "rug", "doc_id": "A 1"}\n{"query": "rug", "doc_id": "B"}',
    ],
)
def test_ids_without_grades_are_labels_of_grade_one(reader, content):
    assert reader.grades(content) == [("rug", "A 1", 1), ("rug", "B", 1)]


@pytest.mark.parametrize(
    "column", ["Bewertung\nq,a,gut\nq,b,schlecht", "stars\nq,a,4", "rank\nq,a,1"]
)
def test_a_column_that_may_hold_grades_is_never_passed_over(reader, column):
    assert "--column grade=NAME" in reader.refusal("qrels", f"query,doc_id,{column}")


def test_withdrawn_votes_do_not_count(reader):
    rows = "query,doc_id,grade,Review Status,_tainted\nq,a,1,ok,false\nq,b,2,REJECTED,\nq,c,3,,TRUE"
    assert reader.grades(rows) == [("q", "a", 1)]


def test_in_a_relation_closed_and_withdrawn_rows_do_not_count():
    qrels = """select 'q' as query_id, * from (values
        ('a', 3, 'ok', timestamp '2020-01-01', 'False'), ('a', 1, 'ok', null, 'False'),
        ('b', 2, null, timestamp '9999-12-31', 'False'), ('c', 3, 'Rejected', null, 'False'),
        ('d', 3, 'ok', null, 'True')
    ) as t(doc_id, grade, status, dbt_valid_to, dbt_is_deleted)"""
    runs = "select 's' as system_name, 'q' as query_id, 'a' as doc_id, 1 as rank"
    with built_on({"runs": runs, "qrels": qrels}) as query:
        assert query("select doc_id, grade from {labels} order by 1") == [("a", 1), ("b", 2)]


def test_a_column_flag_must_match_some_input():
    write("run.csv", "query,item_no,posn\nq,a,2\nq,b,1")
    write("qrels.jsonl", '{"query": "q", "good": ["b"]}')
    inputs = ("evaluate", "--run", "run.csv", "--qrels", "qrels.jsonl", "--metric", "mrr")
    inputs += ("--column", "doc_id=item_no", "--column", "qrels.doc_id=good")
    assert "--column rank=place matches nothing" in refusal(*inputs, "--column", "rank=place")
    assert "has no column" not in cli(*inputs, "--column", "rank=posn").stderr
    assert values("select mean from rankmart__system_metrics") == [(1,)]
