import json

import pandas as pd
import pytest

from rankmart.inputs.dataset import VOTES

FORMS = {
    "trec": "# gold\nq 0 a 3\nq Q0 b -1 spam\nq 0 a 3\n",
    "judging rounds": "q 0.5 a 3\nq 4 b -1\n",
    "three fields": "q\ta\t3\nq\tb\t-1\n",
    "tabs with a blank": "q\ta\t3\nq\tb\t-1\nq\tc d\t\n",
    "beir": "query-id\tcorpus-id\tscore\nq\ta\t3\nq\tb\t-1\n",
    "beside a score": "qid,docid,score,relevance\nq,a,0.7,3.0\nq,b,0.2,-1\n",
    "persian digits": "qid;docid;label\nq;a;۳\nq;b;−۱,۰\n",
    "nested": '{"q": {"a": 3, "b": -1}}',
    "opensearch": '{"name": "x", "judgmentRatings": [{"query": "q", "ratings": '
    '[{"docId": "a", "rating": "3.000"}, {"docId": "b", "rating": "-1.000"}]}]}',
    "quepid case": '{"queries": [{"query_text": "q", "ratings": {"a": 3.0, "b": -1.0}}]}',
    "pandas with gaps": pd.DataFrame({"qid": "q", "docid": [*"abc"], "grade": [3, -1, None]}),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_labels(reader, form):
    votes = reader.one("qrels", FORMS[form]).votes
    assert votes.schema == VOTES
    assert votes.drop("draw").rows() == [
        ("q", "a", "", 3, False, 3.0),
        ("q", "b", "", -1, False, -1.0),
    ]


def test_blank_grades_are_counted_and_query_text_is_the_id(reader):
    gold = reader.one("qrels", 'query,docid,rating\n"sofa, grey",s1,0\nlamp,, \n#10 bag,b,\n')
    assert gold.votes.rows() == [("sofa, grey", "s1", "", 0, False, 0.0, None)]
    assert ("sofa, grey", "sofa, grey") in gold.queries.rows()
    assert "2 rows with a blank grade" in gold.notes[0]


@pytest.mark.parametrize(
    ("content", "columns", "votes"),
    [
        ("qid,docid,annotator,grade\nq,a,x,1\nq,a,y,3\n", [], [("x", 1, False), ("y", 3, False)]),
        (
            "qid,docid,rater 1,rater 2,rater_1_comment,avg_rating,score,final\nq,a,1,,ok,4.5,9,2\n",
            [],
            [("final", 2, True), ("rater 1", 1, False)],
        ),
        ("qid,docid,grade_1,grade\nq,a,1,2\n", [], [("grade", 2, True), ("grade_1", 1, False)]),
        ("qid,docid,rater1,final_rating\nq,a,1,\n", [], [("rater1", 1, False)]),
        ("qid,docid,Ann,Bo\nq,a,1,2\n", ["raters=ann, bo"], [("Ann", 1, False), ("Bo", 2, False)]),
        ("qid,docid,score,final_grade\nq,a,2,\n", ["grade=score"], [("", 2, False)]),
        (
            "qid,docid,grade,consensus\nq,a,2,1\n",
            ["final_grade=consensus"],
            [("", 2, False), ("consensus", 1, True)],
        ),
        ("qid,docid,rater1,rater2\nq,a,1,2\n", ["grade=rater2"], [("", 2, False)]),
        (
            "qid,docid,rater,grade,is_final\nq,a,x,1,\nq,a,y,3,TRUE\n",
            [],
            [("x", 1, False), ("y", 3, True)],
        ),
    ],
)
def test_raters(reader, content, columns, votes):
    found = reader.one("qrels", content, columns=columns).votes
    assert found.select("rater", "grade", "is_final").rows() == votes


def test_a_rival_grade_column_is_noted(reader):
    (note,) = reader.one("qrels", "qid,docid,rating,human_grade\nq,a,4,1\n").notes
    assert "from 'rating', not 'human_grade'" in note


def test_a_book_keeps_each_usable_judgement_and_its_texts(reader):
    judgements = [{"rating": 1.0}, {"rating": 2.0}, {"rating": 0.0, "unrateable": True}]
    pair = {
        "query_text": "sofa",
        "doc_id": "007",
        "information_need": "To sit on",
        "document_fields": json.dumps({"title": "Sofa", "brand": "Acme"}),
        "judgements": judgements,
    }
    gold = reader.one("qrels", json.dumps({"query_doc_pairs": [pair]}))
    assert gold.votes.select("rater", "grade").rows() == [("anonymous 1", 1), ("anonymous 2", 2)]
    assert gold.query_fields.rows() == [("sofa", "information_need", "To sit on", "text")]
    assert gold.docs.rows() == [("007", "Sofa", None, '{"brand": "Acme"}')]


def test_a_book_as_pairs_keeps_those_that_nobody_judged(reader):
    pairs = [
        {"query_text": "sofa", "doc_id": "a", "judgements": [{"rating": 1}]},
        {"query_text": "sofa", "doc_id": "b"},
    ]
    listed = reader.grades(json.dumps({"query_doc_pairs": pairs}), "pairs")
    assert listed == [("sofa", "a", None), ("sofa", "b", None)]


def test_grade_maps_ignore_case_and_compare_numbers_by_value(reader):
    text = "q 0 a exact\nq 0 b 100.000\nq 0 c 0.10\nq 0 d -0\n"
    grades = reader.grades(text, grade_map="Exact=3,1e2=2,.1=1,0=0")
    assert [grade for *_, grade in grades] == [3, 2, 1, 0]
    assert "line 2: --grade-map lacks '1'" in reader.refusal(
        "qrels", "q 0 a E\nq 0 b 1\n", grade_map="E=3"
    )


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("q 0 a 1\nq 0 b 0.7\n", "line 2: the grade '0.7'"),
        ("qid,docid,grade,adjudicated\nq,a,3,1\nq,b,2,0\n", "If it only marks rows"),
        ("query,docid,grade\nq,1,2\nq,2,1\nTotal,3,3\n", "line 4: this row is the total"),
        ("q 0 a 99999999999\n", "too large"),
        ("q 0 a 3\nq 0 a 0\n", "line 2: query 'q', document 'a' has two grades"),
        ("qid,docid,rater,grade\nq,a,x,1\nq,a,x,2\n", "two grades from 'x'"),
        ("qid,docid,rater,grade,final_grade\nq,a,x,1,1\nq,a,y,2,2\n", "has two grades"),
        ("q 0 a I\nq 0 b E\nq 0 c S\nq 0 d C\n", "--grade-map E=3,S=2,C=1,I=0"),
        ("qid,docid,label\nq,a,Exact\nq,b,Not relevant\n", "'Exact=3,Not relevant=0'"),
        ("q Q0 a 1 2.5 s\n", "give it as --run"),
        ("qid,docid,rank,score\nq,a,1,30\n", "Give it as --run"),
        ("q 0 a\nq 0 b\n", "give it as --pairs"),
        ("q1 a ann 2\nq1 b bob 1\n", "the second field is 'a'"),
        ("qid,docid,rating,label\nq,a,1,2\n", "could each be the grade"),
        ("qid,docid,grade\nq,a,\n", "every grade is blank"),
        ("qid,docid,grade\nq,,2\n", "line 2: the document id is blank"),
        ("query,docid,Ann,Bo\nq,a,1,2\n", "--column raters="),
        ("a,d,1\nquery,docid,grade\nz,d,1\n", "line 2: the header is below rows"),
        ('query,docid,grade\n"27 inch,a,1\nb",c,1\n', "line 2: the query id"),
        ('query,docid,grade\nq,a,1\n"27 inch,a,1\n', "line 3: a quote is left open"),
    ],
)
def test_refusals(reader, content, words):
    assert words in reader.refusal("qrels", content)


def test_judgments_keep_repeats_and_failures(reader):
    text = "q 0 a 1\nq 0 a 1\nq 0 b 10\nq 0 c oops\nq 0 d\nq 0 e Exact\nq 0 f NaN\n"
    judge = reader.one("judgments", text, grade_map="exact=3,1=0")
    assert judge.votes["grade"].to_list() == [1, 1, 10, None, None, 3, None]
    assert "3 votes" in judge.notes[0]


@pytest.mark.parametrize(
    "content",
    [
        "qid,docid,judge_name,grade\nq,a,judge2,2\nq,a,judge1,1\n",
        "qid,docid,judge2,judge1\nq,a,2,1",
    ],
)
def test_judges_in_rows_or_columns(reader, content):
    judges = reader.all("judgments", content)
    assert [(judge.part, judge.votes["grade"][0]) for judge in judges] == [
        ("judge2", 2),
        ("judge1", 1),
    ]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("q 0 a 1.5\n", "'1.5'"),
        ("q 0 a yes\nq 0 b no\n", "--grade-map yes=1,no=0"),
        ("frage,produkt,note\nq,a,1\n", "--column"),
    ],
)
def test_judgment_refusals(reader, content, words):
    assert words in reader.refusal("judgments", content)


def test_a_list_of_one_pair_is_not_taken_for_a_grade(reader):
    assert reader.one("pairs", "q1 0 d7").votes.select("query_id", "doc_id").rows() == [
        ("q1", "d7")
    ]


def test_a_sheet_keeps_its_draw_whatever_the_case_of_its_header(reader):
    sheet = "Query ID,Doc ID,Searched For,Grade,Draw\nq,a,sofa,2,r001q\nq,b,sofa,?,r001q\n"
    assert reader.one("audit", sheet).votes.select("doc_id", "draw").rows() == [("a", "r001q")]
