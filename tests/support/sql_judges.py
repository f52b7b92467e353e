"""A small shop with gaps in its labels, and SQL functions that grade it."""

import json
import re

import polars as pl

N_QUERIES = 12
# What each document is worth. People have graded all but "new" and "junk".
GRADES = {"best": 3, "good": 2, "poor": 1, "bad": 0, "new": 3, "junk": 0}
N_PAIRS = N_QUERIES * len(GRADES)
LISTS = {"live": "poor bad good", "next": "new best good", "broken": "junk bad poor"}

ASKS_A_SERVER = """
create extension if not exists plpython3u;
create or replace function public.ask(prompt text) returns text language plpython3u as $$
import json, urllib.request
body = {"model": "judge", "max_tokens": 400, "messages": [{"role": "user", "content": prompt}]}
request = urllib.request.Request(
    "URL/chat/completions", json.dumps(body).encode(), {"Content-Type": "application/json"}
)
return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).read().decode()
$$
"""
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
