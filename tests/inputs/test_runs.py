import json

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rankmart.inputs import ranking
from rankmart.inputs.dataset import LISTS, RESULTS
from rankmart.inputs.formats import trec

RANKING = {"01": ["007", "7"], "NA": ["null"]}
ROWS = {"qid": ["01", "01", "NA"], "docno": ["7", "007", "null"], "score": [1.0, 2.5, 0.0]}
FORMS = {
    "trec": "01 Q0 7 1 1 s\n01 Q0 007 2 2.5 s\nNA Q0 null 1 0 s\n",
    "untidy trec": "# by me\n01\tQ0  7 1 1 s and more\n\n 01 0 007 2 2,5 s\nNA Q0 null 1 0 s",
    "trec without tag": "01 Q0 7 1 1\n01 Q0 007 2 2.5\nNA Q0 null 1 0\n",
    "trec with header": "qid Q0 docno rank score tag\n01 Q0 7 1 1 s\n01 Q0 007 2 2.5 s\n"
    "NA Q0 null 1 0 s\n",
    "ms marco": "01\t7\t10\n01\t007\t1\nNA\tnull\t1\n",
    "three with scores": "01\t7\t1\n01\t007\t2.5\nNA\tnull\t0\n",
    "colbert": "01\t7\t2\t1.0\n01\t007\t1\t2.5\nNA\tnull\t1\t0.5\n",
    "headerless csv": "01, 7, 2\n01, 007, 1\nNA, null, 1\n",
    "ranks": "Query ID,Product-Id,Position\n01,7,10\n01,007,9\nNA,null,1\n",
    "file order": "query,sku\n01,007\nNA,null\n01,7\n",
    "joined files": "query,sku\n01,007\nNA,null\n\ufeffquery,sku\n01,7\n",
    "pandas index": ",qid,docno,score\n0,01,7,1\n1,01,007,2.5\n2,NA,null,0\n",
    "nested": '{"01": {"7": 1, "007": 2.5}, "NA": {"null": 0}}',
    "wrapped nested": '{"name": "s", "run": {"01": {"7": 1, "007": 2.5}, "NA": {"null": 0}}}',
    "nested lines": '{"01": {"7": 1, "007": 2.5}}\n{"NA": {"null": 0}}\n',
    "map of lists": '{"01": ["007", 7], "NA": ["null"]}',
    "scored": '{"id": "01", "results": [{"id": 7, "score": 1}, {"id": "007", "score": 2.5}]}\n'
    '{"id": "NA", "results": [{"id": "null"}]}',
    "pairs": '[{"qid": "01", "hits": [[7, 1], ["007", 2]]}, {"qid": "NA", "hits": [["null", 0]]}]',
    "parallel lists": '{"qid": "01", "doc_ids": [7, "007"], "scores": [1, 2.5]}\n'
    '{"qid": "NA", "doc_ids": ["null"], "scores": [0]}',
    "array": pl.DataFrame(ROWS).write_json(),
    "jsonl": pl.DataFrame(ROWS).write_ndjson(),
    "pandas json": pd.DataFrame(ROWS).to_json(),
    "pandas split json": pd.DataFrame(ROWS).to_json(orient="split"),
    "lazy frame": pl.LazyFrame(ROWS).cast({"qid": pl.Categorical}),
    "pandas frame": pd.DataFrame(ROWS | {"docno": [7, "007", "null"]}).set_index("qid"),
    "arrow table": pa.table(ROWS | {"embedding": [[0.1], [0.2], [0.3]]}),
    "frame of lists": pl.DataFrame({"qid": ["01", "NA"], "results": [["007", "7"], ["null"]]}),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_ranking(reader, form):
    assert reader.ranking(FORMS[form]) == RANKING
    run = reader.one("runs", FORMS[form])
    assert (run.part, run.results.schema, run.lists.schema) == (None, RESULTS, LISTS)


RESULT_ROWS = st.lists(
    st.tuples(
        st.sampled_from(["1", "01", "q", "ک"]),
        st.text("019aZé_گ😀", min_size=1, max_size=2),
        st.integers(0, 6),
        st.sampled_from([0.0, -0.0, 1.0, 1.0000000000000002, -2.5, 1e-300, float("-inf")]),
    ),
    min_size=1,
    max_size=40,
    unique_by=lambda row: row[:2],
)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(RESULT_ROWS, st.sampled_from(" \t"), st.sampled_from([3, 1000]))
def test_fast_and_tolerant_paths_agree_with_a_plain_sort(reader, rows, separator, batch_rows):
    results, lists = [], []
    for query in sorted({row[0] for row in rows}):
        ranked = sorted(
            (row for row in rows if row[0] == query), key=lambda r: (r[3], r[1].encode())
        )[::-1]
        results += [(query, row[1], rank, row[3]) for rank, row in enumerate(ranked, 1)]
        tied = len(ranked) - len({row[3] for row in ranked})
        misranked = sum(any(a[3] > b[3] and a[2] > b[2] for a in ranked) for b in ranked)
        lists.append((query, len(ranked), "ok", None, tied, misranked))
    text = "".join(f"{q} Q0 {d} {r} {s!r} t\n" for q, d, r, s in rows).replace(" ", separator)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ranking, "BATCH_ROWS", batch_rows)
        tolerant = reader.one("runs", text + "# a comment")
        patch.delattr(trec, "_split")
        fast = reader.one("runs", "\n" + text + "\n")
    for run in (fast, tolerant):
        assert (sorted(run.results.rows(), key=lambda row: row[::2]), run.lists.rows()) == (
            results,
            lists,
        )


def test_more_queries_than_sixteen_bits_hold(reader):
    query = pl.int_range(140_000, eager=True) % 70_000
    frame = pl.DataFrame({"query_id": query, "doc_id": range(140_000), "score": range(140_000)})
    best = reader.one("runs", frame).results.filter(rank=1).cast({"query_id": pl.String})
    assert (best["doc_id"].cast(int) - best["query_id"].cast(int)).to_list() == [70_000] * 70_000


def test_a_commented_out_result_is_skipped_and_noted(reader):
    run = reader.one("runs", "q Q0 a 1 2 s\n#q Q0 b 2 1 s\n")
    assert run.results["doc_id"].to_list() == ["a"]
    assert "1 comment line" in run.notes[0]


def test_tabs_let_ids_hold_spaces(reader):
    assert reader.ranking("red sofa\tQ0\tiphone 12\t1\t2.5\ts\n") == {"red sofa": ["iphone 12"]}


def test_a_products_own_fields_do_not_displace_the_hits(reader):
    hits = [{"_id": n, "_source": {"sku": f"s{n}", "score": n}} for n in (1, 2)]
    text = json.dumps({"query": "q", "hits": hits})
    assert reader.ranking(text) == {"q": ["1", "2"]}
    assert reader.ranking(text, columns=["doc_id=sku"]) == {"q": ["s1", "s2"]}


def test_a_hits_own_keywords_and_topic_are_not_the_query(reader):
    hits = [{"id": "a", "keywords": "oak", "topic_id": 7}]
    assert reader.ranking(json.dumps({"query": "sofa", "hits": hits})) == {"sofa": ["a"]}
    assert reader.one("runs", json.dumps({"qid": "q", "hits": hits})).queries.is_empty()


def test_tied_ranks_do_not_depend_on_row_order(reader):
    for rows in ("q,a,1\nq,b,1\nq,c,0\n", "q,c,0\nq,b,1\nq,a,1\n"):
        assert reader.ranking("qid,docid,rank\n" + rows) == {"q": ["c", "b", "a"]}


@pytest.mark.parametrize("last_line", ["", "# tolerant path\n"])
def test_several_tags_are_several_systems(reader, last_line):
    runs = reader.all("runs", "q Q0 a 1 2 new\nq Q0 a 1 2 base\nq Q0 b 2 3 new\n" + last_line)
    found = [(run.part, run.results["doc_id"].to_list()) for run in runs]
    assert found == [("new", ["b", "a"]), ("base", ["a"])]


def test_a_system_column_names_even_one_system_but_a_products_tag_does_not(reader):
    assert reader.one("runs", "system_name,qid,docid,score\nbm25,q,a,1\n").part == "bm25"
    assert reader.one("runs", "tag,qid,docid,score\nsale,q,a,1\nnew,q,b,2\n").part is None


@pytest.mark.parametrize(
    "content",
    [
        '{"query_id": "a", "status": "failed", "error": "boom", "latency_ms": 30}\n'
        '{"query_id": "b", "results": []}\n'
        '{"query_id": "c", "results": [{"id": "d", "status": "failed"}], "latency_ms": 1.5}\n',
        '[{"id": "a", "status": "failed", "latency_ms": 30}, {"id": "b", "results": []},'
        '{"id": "c", "results": ["d"], "latency_ms": 1.5}]',
        "query_id,doc_id,score,status,latency_ms\na,,,Failed,30\nb,,,ok,\nc,d,1,in stock,1.5\n",
    ],
)
def test_failed_and_empty_queries(reader, content):
    assert reader.one("runs", content).lists.rows() == [
        ("a", 0, "failed", 30, 0, 0),
        ("b", 0, "ok", None, 0, 0),
        ("c", 1, "ok", 1.5, 0, 0),
    ]


def test_a_run_in_which_everything_failed(reader):
    run = reader.one("runs", '{"query_id": "a", "error": "boom"}')
    assert (run.results.schema, run.lists["status"].to_list()) == (RESULTS, ["failed"])


def test_number_ids_keep_their_digits(reader):
    text = '{"query_id": 12345678901234567890123, "results": [1e5, 100000, 1.10]}'
    assert reader.ranking(text) == {"12345678901234567890123": ["1e5", "100000", "1.10"]}
    assert reader.ranking(pd.DataFrame({"qid": [1.0], "docid": [7.0]})) == {"1": ["7"]}


def test_a_snapshot_is_ranked_by_its_lists_and_joined_by_text(reader):
    docs = [
        {"id": "b", "explain": {"value": 1}},
        {"id": "x", "rated_only": True},
        {"id": "a", "explain": {"value": 9}},
    ]
    queries = [{"query_id": 5, "query_text": "sofa"}]
    snapshot = {"name": "snap", "docs": {"5": docs}, "queries": queries}
    assert reader.ranking(json.dumps(snapshot)) == {"sofa": ["b", "a"]}


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("q Q0 a 1 2 s\nq Q0 b\n", "input, line 2: has 3 fields where 6"),
        ("q Q0 a 1 2 s\nq  b 2 1 s\n", "line 2: has 5 fields"),
        ("q Q0 a 1 2 s\nq Q0 iphone 12 2 1.5 s\n", "line 2: has 7 fields"),
        ("q Q0 a 1 2 s\n\nq Q0 b 2 nan s\n", "line 3: the score 'nan' of query 'q', document 'b'"),
        ("q Q0 a 1 2 s\nq Q0 a 2 1 s\n", "line 2: query 'q', document 'a' is listed twice"),
        ("q Q0 a 2.5 1 s\nq Q0 b 1.5 2 s\n", "seem to be swapped"),
        ("q Q0 a 1 3 sys\nq Q0 b 2 2 sys\nq Q0 c 3 1 sy", "line 3: only this row has the tag"),
        ("# a b\n\nq Q0 a 1 2 s\nq Q0 a 2 1 s\n", "line 4: query 'q', document 'a' is listed"),
        ("q 0 a 1\nq 0 b 0\n", "Give it as --qrels"),
        ("q\ta\t3\nq\tb\t2\nq\tc\t1\n", "could be a rank or a score"),
        ("q\ta\t40\nq\tb\t57\n", "could be a rank or a score"),
        ("qid,docid,score\nq,a,1\n\nq,b,\n", "line 4: query 'q', document 'b' has no score"),
        ("qid,docid,score\nq,a,\nq,b,\n", "has no score"),
        ("qid,docid,rank\nq,a,1\nq,b,\n", "has no rank"),
        ("qid,docid,score\nq,a,1\nTotal,,1\n", "line 3: the document id is blank"),
        ("qid,docid,score\nq,a,1,5\n", "line 2: has 4 fields where 3"),
        ("qid,docid,score\nq,1.23457E+12,1\n", "'1.23457E+12' looks like"),
        ("qid,id,product,score\nq,1,a,1\n", "--column doc_id="),
        ("frage,produkt,wert\nq,a,1\n", "--column query_id=NAME --column doc_id=NAME"),
        ("qid,docid,status\nq,a,failed\n", "marked as failed, but has results"),
        ('{"q": {"a": 1, "a": 2}}', "query 'q', document 'a' is listed twice"),
        ('{"q": {"a": 1}, "q": {"b": 2}}', "query 'q' has a second list"),
        ('{"q": {"a": null}}', "'a' has no score"),
        ('{"qid": "q", "results": [{"id": "a", "score": 1}, {"id": "b"}]}', "'b' has no score"),
        ('{"qid": "q", "results": ["a", null]}', "document id is blank"),
        ('{"qid": "q", "status": "ok", "found": ["a"]}', "found no results"),
        ('{"qid": "q", "status": "skipped"}', "unknown status 'skipped'"),
        ('{"qid": "q", "results": []}\n{"qid": "r", "results": [', "line 2: is not valid JSON"),
        (pl.DataFrame({"qid": ["q"], "docid": [2.0**53]}), "row 1: the document id"),
        (pl.DataFrame({"qid": ["q"], "docid": ["a"], "score": [float("nan")]}), "not a number"),
    ],
)
def test_refusals(reader, content, words):
    assert words in reader.refusal("runs", content)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("qid,docid,bm25\nq,a,1\n", "order of the rows"),
        ("qid,docid,rank,score\nq,a,1,0.1\nq,b,2,0.7\n", "If the scores are distances"),
        ("q Q0 7.0 1 1 s\n", "7.0 does not match 7"),
        ("qid\tdocid\trank\nq\t8,801\t1\n", "thousands separator"),
        ("query,docid,rank\nred\u00a0sofa,a,1\n", "invisible character"),
        ('{"qid": "q", "results": [{"id": "a", "rank": 2}, {"id": "b", "rank": 1}]}', "contradict"),
    ],
)
def test_doubts_are_noted(reader, content, words):
    (note,) = reader.one("runs", content).notes
    assert words in note


def test_mappings_are_shared_and_may_be_scoped(reader):
    text = "qid,docid,bm25,score\nq,a,1,2\nq,b,2,1\n"
    assert reader.ranking(text, columns=["score=BM25", "doc_id=absent"]) == {"q": ["b", "a"]}
    assert reader.ranking(text, columns=["qrels.doc_id=bm25"]) == {"q": ["a", "b"]}
    (note,) = reader.one("runs", text, columns=["score=bm52"]).notes
    assert "has no column 'bm52', which --column names as the score" in note
