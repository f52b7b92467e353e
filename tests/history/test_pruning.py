"""Pruning removes evaluations and what only they need."""

import polars as pl
import pytest

import rankmart
from rankmart.warehouse.engine.context import macros_on
from rankmart.warehouse.location import find_target
from support.collections import grades, ranked
from support.commands import cli, everything, refusal, values

QRELS = grades(q={"a": 3, "b": 0})
NUMBERS = "select evaluation_number from rankmart__evaluations order by 1"
STORED = "select distinct doc_id from rankmart_store__results where doc_id like 'only%' order by 1"


def evaluate(day, order, **more):
    given = {"runs": {"s": ranked(q=f"{order} only{day}")}, "qrels": QRELS, "metric": "mrr"} | more
    rankmart.evaluate(**given, as_of=f"2026-01-0{day}")


def test_it_shows_first_and_keeps_what_was_paid_for():
    texts = {
        "queries": pl.DataFrame({"query_id": ["q"], "query_text": "lamp"}),
        "docs": pl.DataFrame({"doc_id": ["only1"], "title": "lamp"}),
    }
    evaluate(
        1,
        "a b",
        judge="mock",
        judgments=grades(q={"only1": 1}),
        qrels=grades(q={"a": 2, "b": 0}),
        **texts,
    )
    evaluate(2, "a b", suite="other")
    evaluate(3, "a b")
    evaluate(4, "b a")
    evaluate(5, "a b")
    before = everything()
    said = cli("prune", "--before", "2026-01-04").stdout
    assert "Evaluation 1, of the suite default as of 2026-01-01" in said
    assert "Nothing was changed" in said
    assert everything() == before

    assert "Removed." in cli("prune", "--before", "2026-01-04", "--yes").stdout
    assert values(NUMBERS) == [(2,), (4,), (5,)]
    assert values(STORED) == [("only2",), ("only4",), ("only5",)]
    assert values("select distinct day(as_of_date) from rankmart__trend order by 1") == [
        (2,),
        (4,),
        (5,),
    ]
    after = everything()
    assert after["rankmart_store__docs"] == []
    assert {row[3] for row in after["rankmart__history_labels"]} == {0, 3}
    for name in ("rankmart_store__votes", "rankmart_ledger"):
        assert after.get(name) == before.get(name)
    assert "+0.5000" in cli("compare", 4, 5).stdout

    assert "is the last" in refusal("prune", 5, "--yes")
    assert "no evaluation 2 in the suite default" in refusal("prune", 2, "--suite", "default")
    assert "in one way" in refusal("prune", "--yes")
    assert "Check its spelling" in refusal("prune", "--older-than", 1, "--suite", "otter")
    assert "nothing to prune" in cli("prune", "--older-than", 30, "--suite", "other").stdout
    # The other suite's current run stays, though no evaluation needs it now.
    cli("prune", 2, 4, "--yes")
    assert values(STORED) == [("only2",), ("only5",)]
    evaluate(3, "a b")
    assert values("select mean from rankmart__system_metrics") == [(1,)]


def test_a_file_of_several_runs_stays_whole():
    both = pl.concat(ranked(q=f"a only{n}").with_columns(system_name=pl.lit(n)) for n in "xy")
    rankmart.load(runs=both, qrels=QRELS)
    rankmart.build()
    rankmart.load(runs={"y": ranked(q="b")})
    rankmart.build()
    cli("prune", 1, "--yes")
    assert rankmart.evaluate(runs=both, qrels=QRELS).coverage["n_results"].to_list() == [2, 2]


@pytest.mark.parametrize("share", [0.1, 0.6, 0.95])
def test_another_try_finishes_a_prune_that_was_cut_off(share):
    for day in (1, 2):
        evaluate(day, "a b")
    with find_target().connect() as connection:
        statements = macros_on(connection).prune_plan([1], None, None, None)["statements"]
        for sql in statements[: int(share * len(statements))]:
            connection.execute(sql)
    assert "left unfinished: 1" in cli("prune", "--before", "2020-01-01", "--yes").stdout
    assert values(STORED) == [("only2",)]
    assert values("select count(distinct evaluation_id) from rankmart__history_inputs") == [(1,)]
