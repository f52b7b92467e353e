"""Each way out that a reader's message suggests is taken, and must lead to the right rows."""

import ast
import json
import re
import shlex
from pathlib import Path
from typing import NamedTuple

import pytest

from rankmart import inputs
from rankmart.errors import InputError
from rankmart.inputs import parse_grade_map

RUN, LABEL = [("q", "a"), ("q", "b")], [("q", "a", 2)]
KINDS = {"--run": "runs", "--qrels": "qrels", "--pairs": "pairs"}
TREC_RUN = "q Q0 a 1 2 s\nq Q0 b 2 1 s\n"
BOOK = {"query_doc_pairs": [{"query_text": "q", "doc_id": "a", "judgements": [{"rating": 2}]}]}
SNAPSHOT = {
    "docs": {"1": [{"id": "a"}, {"id": "b"}]},
    "queries": [{"query_id": 1, "query_text": "q", "ratings": {"a": 2}}],
}
STARS_AND_DOUBT = [
    {"from_name": name, "value": {"rating": n}} for name, n in [("stars", 2), ("doubt", 1)]
]
TASK = {
    "data": {"query": "q", "doc_id": "a"},
    "annotations": [{"completed_by": 1, "result": STARS_AND_DOUBT}],
}
SHEET = "query_id,doc_id,searched_for,result,grade\n"


class Case(NamedTuple):
    kind: str
    content: str | bytes
    # As the message has it, and then what stands for each NAME. Or a line to put on top.
    way_out: str
    rows: list
    flags: str = ""


CASES = [
    Case("qrels", '{"qid": "q", "docs": [{"id": "a", "gain": 2}]}', "--column grade=gain", LABEL),
    Case("runs", "frage,sku,rank\nq,a,1\nq,b,2", "--column query_id=NAME; frage", RUN),
    Case("runs", "qid,docid,bm25\nq,b,1\nq,a,2", "--column score=NAME; bm25", RUN),
    Case("runs", "qid,docid,platz\nq,b,2\nq,a,1", "--column rank=NAME; platz", RUN),
    Case("runs", "qid,pid,did,rank\nq,a,x,1\nq,b,y,2", "--column doc_id=pid", RUN),
    Case("runs", "qid,docid,docno\nq,1,a", "--column doc_id=docid", [("q", "1")]),
    Case("runs", "qid,doc_id,sku,rank\nq,x,a,1\nq,y,b,2", "--column doc_id=sku", RUN),
    Case("runs", "qid,id,Part No,rank\nq,1,a,1\nq,2,b,2", "--column 'doc_id=Part No'", RUN),
    Case("runs", "query_id,qid,docid,rank\n1,q,a,1\n1,q,b,2", "--column query_id=qid", RUN),
    Case("runs", "qid,docid,score,ce_score\nq,a,1,2\nq,b,2,1", "--column score=ce_score", RUN),
    Case("runs", "qid,docid,rank,ce_score\nq,a,2,2\nq,b,1,1", "--column score=ce_score", RUN),
    Case(
        "runs",
        "qid,docid,score,serp_position\nq,b,2,2\nq,a,1,1",
        "--column rank=serp_position --column engine_score=score",
        RUN,
    ),
    Case("runs", "q Q0 a 1 1 s\nq Q0 b 2 2 s", "--column engine_score=score", RUN),
    *(
        Case("runs", content, f"--column engine_score={name}", [*RUN, ("q", "c")])
        for name, content in [
            ("sim", "qid,docid,sim\nq,a,1\nq,b,2\nq,c,3"),
            ("score", "q a 0.1\nq b 0.2\nq c 0.3"),
            ("score", '{"q": {"a": 1, "b": 2, "c": 3}}'),
            ("score", '{"qid": "q", "hits": [["a", 1], ["b", 2], ["c", 3]]}'),
            ("score", '{"qid": "q", "docs": ["a", "b", "c"], "scores": [1, 2, 3]}'),
        ]
    ),
    Case("runs", "qid,docid,arm\nq,a,x\nq,b,x\nq,a,y", "--column system_name=NAME; arm", RUN),
    Case("runs", '{"qid": "q", "found": ["a", "b"]}', "--column doc_id=NAME; found", RUN),
    Case("runs", '{"frage": "q", "results": ["a", "b"]}', "--column query_id=NAME; frage", RUN),
    Case("runs", "q Q0 7.0 1 1 s", "--numeric-ids", [("q", "7")]),
    Case("runs", "q 0 a 2", "--qrels", LABEL),
    Case("runs", json.dumps(BOOK), "--qrels", LABEL),
    Case("runs", json.dumps(SNAPSHOT), "--qrels", LABEL),
    Case("runs", "2 qid:q # a", "--qrels", LABEL),
    Case("runs", "q 0 a 2\nq 0 b 1", "query_id Q0 doc_id score", RUN),
    Case("runs", "q\ta\t57\nq\tb\t40", "query_id\tdoc_id\tscore", RUN),
    Case("runs", "q Q0 a 2.5 1 s\nq Q0 b 1.5 2 s", "qid Q0 docno score rank tag", RUN),
    Case(
        "runs", "q Q0 a 1 2 s\n#q Q0 b 1 1 s", "qid Q0 docno rank score tag", [("#q", "b"), RUN[0]]
    ),
    Case("qrels", TREC_RUN, "--run", RUN),
    Case("qrels", "qid,docid,rank,score\nq,a,1,2\nq,b,2,1", "--run", RUN),
    Case("qrels", '{"mteb_model_meta": {}, "a": {"b": {"q": {"a": 2, "b": 1}}}}', "--run", RUN),
    Case("judgments", json.dumps(SNAPSHOT), "--run", RUN),
    Case("qrels", "qid,docid,rank,score\nq,a,1,2", "--column grade=score", LABEL),
    Case("qrels", "q 0 a\nq 0 b", "--pairs", [("q", "a", None), ("q", "b", None)]),
    Case("qrels", "q\t7\t2\t0", "qid\tdocid\tgrade\titeration", [("q", "7", 2)]),
    Case("qrels", "q a ann 2", "qid docid rater grade", LABEL),
    Case("qrels", "qid,docid,rating,gold_label\nq,a,1,2", "--column grade=gold_label", LABEL),
    Case("qrels", "qid,docid,Ann,Bo\nq,a,2,2", "--column raters=NAME,NAME; Ann,Bo", LABEL * 2),
    Case(
        "qrels", "query,docid,Li Wu,Judge 1\nq,a,2,2", "--column 'raters=Judge 1,Li Wu'", LABEL * 2
    ),
    Case("qrels", "query,docid,Li Wu,Judge 1\nq,a,1,2", "--column 'raters=Judge 1'", LABEL),
    Case(
        "qrels",
        "qid,docid,who,grade\nq,a,x,2\nq,a,y,3",
        "--column rater=NAME; who",
        [*LABEL, ("q", "a", 3)],
    ),
    Case(
        "qrels",
        "qid,docid,grade,consensus\nq,a,2,1",
        "--column final_grade=consensus",
        [*LABEL, ("q", "a", 1)],
    ),
    Case(
        "qrels",
        '{"qid": "q", "gold_ids": ["a"], "expected_ids": ["b"]}',
        "--column qrels.doc_id=gold_ids",
        [("q", "a", 1)],
    ),
    Case("qrels", json.dumps([TASK]), "--column grade=NAME; stars", LABEL),
    Case("qrels", "q 0 a 2.25", "--fractional-grades", [("q", "a", 2.25)]),
    Case("qrels", "q 0 a S", "--grade-map S=2", LABEL),
    Case("qrels", "q 0 a S", "--grade-map-for input=S=2", LABEL, "--grade-map 4=3"),
    Case("qrels", SHEET + "q,a,,,4", "--grade-map-for input=4=2", LABEL, "--grade-map 4=2"),
    Case("judgments", "q 0 a 3", "--grade-map-for input=3=2", LABEL, "--grade-map 3=2"),
    Case("judgments", "q 0 a S", "--grade-map S=2", LABEL),
    Case("judgments", "qid,docid,label,judge1\nq,a,2,1", "--column grade=NAME; label", LABEL),
    Case("queries", "qid,frage\nq,sofa", "--column query_text=NAME; frage", [("q", "sofa")]),
    Case(
        "queries",
        "1\tдиван угловой".encode("cp1251"),
        "--encoding cp1251",
        [("1", "диван угловой")],
    ),
    Case("docs", "sku,Artikel\na,Sofa", "--column title=NAME; Artikel", [("a", "Sofa")]),
]
# These explain a flag that was given, or are taken in the tests of their own flag.
NO_WAYS_OUT = re.compile(
    r"--column (says|names)|Correct the names|KIND\.|--as-of|with --encoding"
    r"|data_date=|--clicks|clicked="
)


def read(reader, kind, content, flags):
    options = {"columns": []}
    words = iter(shlex.split(flags))
    for flag in words:
        name = flag[2:].replace("-", "_")
        if flag in KINDS:
            kind = KINDS[flag]
        elif flag == "--column":
            options["columns"].append(next(words))
        elif flag == "--grade-map-for":
            own, _, entries = next(words).partition("=")
            options[name] = {own: parse_grade_map(entries)}
        else:
            options[name] = next(words) if name in ("grade_map", "encoding") else True
    return reader.all(kind, content, **options)[0]


def message(reader, case):
    try:
        return " ".join(read(reader, case.kind, case.content, case.flags).notes)
    except InputError as error:
        return str(error)


def main_rows(dataset):
    if dataset.results.height:
        return sorted(dataset.results.sort("rank")["query_id", "doc_id"].rows(), key=lambda r: r[0])
    if dataset.votes.height:
        return dataset.votes["query_id", "doc_id", "exact_grade"].rows()
    return dataset.queries.rows() or dataset.docs["doc_id", "title"].rows()


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.kind} {case.way_out}")
def test_the_way_out_works(reader, case):
    suggested, _, names = case.way_out.partition("; ")
    if suggested.startswith("--"):
        assert suggested in message(reader, case)
        flags = f"{case.flags} {re.sub('NAME(,NAME)?', names, suggested)}"
        dataset = read(reader, case.kind, case.content, flags)
    else:
        assert "header" in message(reader, case)
        dataset = reader.one(case.kind, f"{suggested}\n{case.content}")
    assert main_rows(dataset) == case.rows


def test_every_message_that_names_a_flag_is_among_the_cases(reader):
    said = "\n".join(message(reader, case) for case in CASES)
    untried = []
    for file in Path(inputs.__file__).parent.rglob("*.py"):
        nodes = list(ast.walk(ast.parse(file.read_text(encoding="utf-8"))))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        texts = [n.value for n in nodes if isinstance(n, ast.Constant) and n not in docstrings]
        untried += [
            text
            for text in map(str, texts if file.name != "options.py" else [])
            if re.search("--[a-z]", text) and text not in said and not NO_WAYS_OUT.search(text)
        ]
    assert untried == []


def test_a_column_named_date_picks_the_rows_once_it_is_mapped(reader):
    text = "qid,query,date\n1,sofa,2026-01-01\n2,rug,2026-01-02\n"
    whole = reader.one("queries", text, as_of="2026-01-02")
    assert "--column data_date=date" in " ".join(whole.notes)
    picked = reader.one("queries", text, as_of="2026-01-02", columns=["data_date=date"])
    assert (whole.queries.height, picked.queries.rows()) == (2, [("2", "rug")])


def test_a_file_without_a_header_is_not_told_to_map_a_column(reader):
    for kind, content in [("runs", "q a 1\nq a 2\n"), ("qrels", "q 0 a 1\nq 0 a 2\n")]:
        assert "give it a header" in reader.refusal(kind, content)
