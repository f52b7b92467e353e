"""A small shop with gaps in its labels, and SQL functions that grade it."""

import json
import os
import re

import polars as pl

from rankmart.common.macros import Macros
from rankmart.warehouse.location import find_target
from support.commands import ROOT
from support.consumer import Consumer
from support.manual import blocks
from support.sql_replies import REPLIES, readings

N_QUERIES = 12
# What each document is worth. People have graded all but "new" and "junk".
GRADES = {"best": 3, "good": 2, "poor": 1, "bad": 0, "new": 3, "junk": 0}
N_PAIRS = N_QUERIES * len(GRADES)
LISTS = {"live": "poor bad good", "next": "new best good", "broken": "junk bad poor"}

# The sequence counts the calls, and `faults` makes those for some titles go wrong.
DUCKDB_MACRO = """
create sequence calls;
create table faults as select 'no fault' as raises, 'no fault' as babbles;
create macro ask(prompt) as case
    when nextval('calls') < 0 then null
    when contains(prompt, (select raises from faults)) then error('The model is unwell.')
    when contains(prompt, (select babbles from faults)) then 'It is a fine product.'
    else '{"reason": "By its stars.", "grade": ' || regexp_extract(prompt, '(.) stars', 1) || '}'
end
"""


def function_that_asks(url):
    """The manual's own function, ai.ask."""
    page = (ROOT / "docs" / "sql-judges.md").read_text(encoding="utf-8")
    (sql,) = (content for language, content in blocks(page) if language == "sql")
    return sql.replace("http://localhost:8080/v1", url)


def answer_to(prompt):
    return json.dumps({"reason": "By its stars.", "grade": int(re.search("(.) stars", prompt)[1])})


def tables(n_queries=N_QUERIES):
    queries = [f"q{n}" for n in range(n_queries)]

    def frame(columns, rows):
        return pl.DataFrame(rows, columns.split(), orient="row")

    runs = [
        (system, query, doc, rank)
        for system, docs in LISTS.items()
        for query in queries
        for rank, doc in enumerate(docs.split(), start=1)
    ]
    gold = [(q, doc, GRADES[doc]) for q in queries for doc in ("best", "good", "poor", "bad")]
    docs = [(doc, f"{doc}: {grade} stars", "O'Neil", "secret") for doc, grade in GRADES.items()]
    return {
        "runs": frame("system_name query_id doc_id rank", runs),
        "qrels": frame("query_id doc_id grade", gold),
        "queries": frame("query_id query_text", [(q, f"find {q}") for q in queries]),
        "docs": frame("doc_id title brand margin", docs),
    }


def shop_on(target, judge, n_queries=N_QUERIES, **more):
    shop = Consumer(target, bare=True)
    inputs = tables(n_queries)
    shop.add_tables(**{f"own_{kind}": frame for kind, frame in inputs.items()})
    schema = {"duckdb": "main", "trino": os.environ.get("SHOP_DATABASE")}.get(target, "analytics")
    settings = {kind: f"{schema}.own_{kind}" for kind in inputs} | {
        "judge": judge,
        "calibrate": True,
        "max_judgments": 1000,
        "baseline": "live",
        "metric": "ndcg@3",
        "max_drop": 0.01,
        "min_kappa": 0.8,
    }
    shop.set_vars(**{f"rankmart_{name}": value for name, value in (settings | more).items()})
    return shop


def assert_a_sql_judge_is_called_once(target):
    """For a warehouse with no model. `lower` stands in, and none of its replies is a grade."""
    shop = shop_on(target, "sql=lower,attempts=1", n_queries=2)
    for selector in ("+int_rankmart__sql_votes", "rankmart_sql_ledger"):
        shop.dbt_here("run", "--select", selector)
    assert shop.values("select count(reply) from rankmart_sql_ledger") == [(12,)]
    assert shop.values("select distinct status from int_rankmart__sql_votes") == [("given_up",)]
    with find_target(**shop.keywords).connect() as connection:
        found = readings(Macros(adapter_type=target), lambda sql: connection.rows(sql).values)
    assert found == [expected for *_, expected in REPLIES]
