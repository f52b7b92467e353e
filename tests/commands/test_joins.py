"""Inputs that load and do not join."""

import pytest

from support.commands import cli, refusal, values, write

MEAN = "select mean, n_queries from rankmart__system_metrics where metric = 'mrr'"


def files(run, qrels, queries=None):
    given = ["--run", write("new.run", run), "--qrels", write("gold.txt", qrels)]
    return given + (["--queries", write("queries.csv", queries)] if queries else [])


def test_padded_query_ids_are_refused_until_they_are_read_as_numbers():
    given = files("7 Q0 a 1 1 s\n10 Q0 a 1 1 s", "7 0 a 2\n10 0 a 2", "qid,query\n007,rug\n10,sofa")
    for said in (refusal("evaluate", *given), cli("validate", *given, code=2).stderr):
        assert '"007" where the labels have "7"' in said and "--numeric-ids" in said
    cli("evaluate", *given, "--numeric-ids")
    assert values(MEAN) == [(1, 2)]


@pytest.mark.parametrize(
    ("given", "words", "way_out"),
    [
        (
            ("q Q0 42 1 1 s\nr Q0 b 1 1 s", "q 0 0042 2\nr 0 b 2"),
            '"42" has under "0042"',
            "--numeric-ids",
        ),
        (
            ("1.0 Q0 a 1 1 s\n2 Q0 a 1 1 s", "1 0 a 2\n2 0 a 2"),
            '"1.0" does from "1"',
            "--numeric-ids",
        ),
        (("Q Q0 a 1 1 s", "q 0 a 2"), '"Q" does from "q". Ids match only as written, so give', ""),
        (
            ("t1 Q0 a 1 1 s", "1 0 a 2"),
            'such as "t1", is in the query set, whose ids are like "1"',
            "",
        ),
        (("q Q0 9 1 1 s", "q 0 a 2"), 'the document "9", and the labels have "a"', ""),
        (
            ("rug Q0 a 1 1 s\nsofa Q0 a 1 1 s", "qid,query,docid,grade\n1,rug,a,2\n2,sofa,a,2"),
            "are the texts of those queries",
            "--column query_id=query",
        ),
    ],
)
def test_an_evaluation_shows_an_id_from_each_side(given, words, way_out):
    warnings = cli("evaluate", *files(*given)).stderr
    assert words in warnings and way_out.removesuffix("query") in warnings
    if way_out:
        assert "Warning" not in cli("evaluate", *files(*given), *way_out.split()).stderr
        assert values(MEAN) == [(1, 2)]


@pytest.mark.parametrize(
    "flags",
    [
        "--baseline old",
        "--weight visits",
        "--stratify band",
        "--judge mock --min-votes 2",
        "--judge mock --grade-map 2=9",
        "--judge nobody",
        "--gain 1=1",
        "--max-drop lots --reference previous",
        "--run other/new.run",
    ],
)
def test_validate_refuses_what_evaluate_would(flags):
    write("other/new.run", "q Q0 b 1 1 s")
    given = [*files("q Q0 a 1 1 s", "q 0 a 2"), *flags.split()]
    said = refusal("evaluate", *given).removeprefix("Error: ")
    assert said.strip() in cli("validate", *given, code=2).stderr


def test_validate_asks_no_judge_and_leaves_no_ledger(tmp_path):
    given = files("q Q0 a 1 2 s\nq Q0 b 2 1 s", "q 0 a 2", "qid,query\nq,rug")
    given += ["--docs", write("docs.tsv", "a1\tA\nb\tRug"), "--ledger", "paid.jsonl"]
    said = cli("validate", *given, "--judge", "mock").stdout
    assert "1 of 2 results" in said
    assert not list(tmp_path.glob("*.jsonl"))
