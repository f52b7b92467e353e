from pathlib import Path

import duckdb
import pytest
from scipy.stats import binomtest

from rankmart.warehouse.engine.context import macros_on
from rankmart.warehouse.engine.graph import MODELS
from rankmart.warehouse.location import find_target
from support.commands import cli, dbt, rows, values
from support.llm_server import failure

KEY = "gsk_4f9Zq81LmT0aB7cD2eF"
JUDGING = ("--exclude-resource-type", "test", "--select", "+int_rankmart__live_answers")


def test_dbt_pays_only_under_a_budget_and_never_twice(shop, server, monkeypatch):
    monkeypatch.setenv("JUDGE_KEY", KEY)
    cli("load", *shop(2, old="a b c"))
    unlimited = {
        "rankmart_judge": server.spec(api_key_env="JUDGE_KEY"),
        "rankmart_features": ["judges"],
    }
    budgeted = unlimited | {"rankmart_max_judgments": 100}

    dbt("build", "--exclude-resource-type", "test", variables=unlimited)
    assert server.requests == []
    ((message,),) = values("select message from rankmart__cautions where code = 'votes_no_budget'")
    assert "6 pairs" in message
    assert "rankmart_max_cost" in message

    dbt("build", "--empty", *JUDGING, variables=budgeted)
    assert server.requests == []

    server.script(failure(400, f"A gateway quotes the key {KEY}"))
    output = dbt("build", "--debug", *JUDGING, variables=budgeted)
    assert {r.headers["authorization"] for r in server.requests} == {f"Bearer {KEY}"}
    assert len(server.take()) == 6
    assert KEY not in output + str(rows("select * from rankmart_ledger"))
    written = {file: file.read_bytes() for file in Path().rglob("*") if file.is_file()}
    assert Path("logs/dbt.log") in written
    assert [file for file, content in written.items() if KEY.encode() in content] == []

    # With no journal to fall back on, the table alone has to survive.
    Path("rankmart.ledger.jsonl").unlink()
    dbt("build", "--full-refresh", *JUDGING, "rankmart__judge_calls", variables=budgeted)
    assert len(server.requests) == 1
    assert values("select status from int_rankmart__live_answers") == [("ok",)] * 6
    assert values("select count(*) from rankmart__judge_calls") == [(7,)]


def test_the_wilson_interval_and_the_sign_test_agree_with_scipy():
    scores = [(wins, losses) for wins in range(7) for losses in range(7) if wins or losses]
    scores += [(60, 40), (5, 300), (900, 0), (500, 500), (10_200, 9_800), (49_000, 51_000)]
    with duckdb.connect("rankmart.duckdb") as client:
        client.execute(
            """create table rankmart__pairwise_verdicts as
            select 'judge' as judge_name, wins || '-' || losses as system_name,
                'old' as baseline_name, 'q' || i as query_id, false as is_identical,
                case when i < wins then 'win' when i < wins + losses then 'loss' else 'tie' end
                    as outcome
            from (select unnest($1) as wins, unnest($2) as losses), range(wins + losses + 3) as t(i)
            """,
            list(map(list, zip(*scores, strict=True))),
        )
        client.execute(
            """insert into rankmart__pairwise_verdicts values
            ('stopped', 'new', 'old', 'q1', true, 'tie'),
            ('stopped', 'new', 'old', 'q2', false, null)
            """
        )
    with find_target().connect() as connection:
        model = macros_on(connection).render_model(MODELS["rankmart__pairwise"].path)
        connection.execute(f"create table rankmart__pairwise as {model}")

    found = {(row["wins"], row["losses"]): row for row in rows("select * from rankmart__pairwise")}
    assert found[0, 0]["p_value"] is None
    for wins, losses in scores:
        row, expected = found[wins, losses], binomtest(wins, wins + losses)
        assert row["p_value"] == pytest.approx(expected.pvalue, rel=1e-6, abs=0)
        interval = expected.proportion_ci(method="wilson")
        assert (row["ci_low"], row["ci_high"]) == pytest.approx(tuple(interval), abs=1e-12)
