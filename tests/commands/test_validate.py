import json

import pytest

from support.commands import cli, refusal, write

FILES = (
    *("--qrels", "qrels.txt", "--queries", "queries.csv", "--docs", "docs.csv"),
    *("--run", "good.run", "--run", "messy.run", "--run", "apart.run"),
)


@pytest.fixture(autouse=True)
def files(own_folder):
    write("qrels.txt", "007 0 a 2\n007 0 b 0\nq2 0 a 1\nstray 0 a 10")
    write("queries.csv", "query_id,query_text\n007,lamp\nq2,rug")
    write("docs.csv", "doc_id,title\na,Lamp\nb,")
    write("good.run", "007 Q0 a 1 2 x\nq2 Q0 a 1 1 x")
    write("messy.run", "007 Q0 a 1 1 x\n007 Q0 b 2 5 x\n007 Q0 c 3 5 x")
    write("apart.run", "7 Q0 a 1 1 x")


def findings(*arguments, code=0):
    found = json.loads(cli("validate", "--format", "json", *arguments, code=code).stdout)
    return {(f["input_name"], f["code"]): f["message"] for f in found}


def test_it_finds_what_does_not_fit_and_stores_nothing(tmp_path):
    found = findings(*FILES)
    assert set(found) == {
        ("good", "coverage"),
        ("messy", "tied_scores"),
        ("messy", "rank_contradicts_score"),
        ("messy", "unanswered_queries"),
        ("messy", "low_coverage"),
        ("messy", "unknown_doc_ids"),
        ("apart", "no_query_overlap"),
        ("apart", "query_ids_differ"),
        ("qrels", "grade_scale"),
        ("qrels", "unknown_query_ids"),
        ("docs", "missing_text"),
    }
    assert "2 of 3 results in the top 10 have a label (66%)" in found["messy", "low_coverage"]
    assert "'7' is not '007'" in found["apart", "no_query_overlap"]
    assert "(b, c)" in found["docs", "missing_text"]
    assert not list(tmp_path.glob("*.duckdb"))

    cli("load", *FILES)
    assert findings() == found


def test_a_refused_file_does_not_hide_the_rest():
    write("good.run", "007 Q0 a 1 2 x\n007 Q0 a 2 1 x")
    found = findings(*FILES, code=2)
    assert ("good", "refused") in found
    assert ("messy", "tied_scores") in found


@pytest.mark.parametrize(
    ("flags", "depth"),
    [("", 10), ("--metric mrr@3,ndcg@2", 2), ("--metric ndcg,ndcg@2", 10), ("--depth 4", 4)],
)
def test_coverage_is_measured_as_deep_as_an_evaluation_would(flags, depth):
    files = ("--run", write("a.run", "q1 Q0 a 1 1 x"), "--qrels", write("a.txt", "q1 0 a 2"))
    assert f"in the top {depth} have a label" in cli("validate", *files, *flags.split()).stdout


def test_votes_that_lack_their_quorum_are_no_labels_as_in_an_evaluation():
    files = ["--run", write("a.run", "q1 Q0 a 1 2 x\nq1 Q0 b 2 1 x")]
    files += [
        "--judgments",
        write("one.txt", "q1 0 a 2"),
        "--judgments",
        write("two.txt", "q1 0 b 2"),
    ]
    assert "--min-votes" in refusal("evaluate", *files)
    files += ["--qrels", write("gold.txt", "q1 0 c 3")]
    message = findings(*files)["a", "low_coverage"]
    assert "0 of 2 results" in message and "--min-votes" in message
    assert "No top result of a has a label" in cli("evaluate", *files).stderr
