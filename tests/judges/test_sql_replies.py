"""How SQL reads a reply. The shapes are those of each vendor's reference."""

import json

import duckdb
import pytest

from rankmart.common.macros import Macros
from rankmart.judges.answers import read_answer
from support.sql_replies import GOOD, REPLIES, readings


@pytest.mark.parametrize("target", ["duckdb", "postgres"])
def test_each_reply_is_read_as_expected(target, request):
    client = duckdb.connect() if target == "duckdb" else request.getfixturevalue("postgres")

    def run(sql):
        cursor = client.cursor()
        cursor.execute(sql)
        return cursor.fetchall()

    assert readings(Macros(adapter_type=target), run) == [expected for *_, expected in REPLIES]


def test_sql_never_finds_a_grade_that_python_does_not():
    pieces = ['{"reason": "', '", ', '"grade": 3', '"grade": 0', "}", "{", '"', "\\", "</think>"]
    pieces += ["<think>", GOOD, " text ", ",", json.dumps(GOOD)[1:-1]]
    texts = ["".join(pieces[n // 14**k % 14] for k in range(5)) for n in range(0, 14**5, 131)]
    with duckdb.connect() as client:
        client.execute("create table texts as select unnest($1) as reply", [texts])
        replies = (
            "select reply as call_id, reply, 'sql' as provider, '' as cache_key, '' as raised,"
            " '' as invocation_id, 0 as input_price, 0 as output_price from texts"
        )
        query = f"select call_id, grade from ({Macros().read_replies(replies)}) where grade >= 0"
        graded = client.execute(query).fetchall()
    assert len(graded) > 100
    assert [(t, grade) for t, grade in graded if read_answer(t, "pointwise").grade != grade] == []
