"""A judge that is a SQL function, with only dbt commands."""

import shutil
import subprocess

import duckdb
import pytest

from support.commands import dbt_command
from support.llama import llama_server
from support.llm_server import SILENCE, LLMServer, completion, failure
from support.sql_judges import (
    DUCKDB_MACRO,
    N_PAIRS,
    N_QUERIES,
    answer_to,
    function_that_asks,
    shop_on,
)

LEDGER = ("--select", "+rankmart_sql_ledger")
VOTES = ("--select", "+int_rankmart__sql_votes")


@pytest.fixture
def server(postgres):
    with LLMServer() as server:
        server.respond = lambda request: completion(answer_to(request.prompt))
        postgres.cursor().execute(function_that_asks(server.url))
        yield server


def assert_the_judge_decides(shop):
    assert shop.values("select distinct status, reason, is_validated from rankmart__votes") == [
        ("ok", "By its stars.", True)
    ]
    assert shop.values("select method is not null from rankmart__calibration") == [(True,)]
    assert shop.values(
        "select system_name, verdict from rankmart__gate where rule like '%drop%' order by 1"
    ) == [("broken", "fail"), ("next", "pass")]
    kappas = "select distinct verdict from rankmart__gate where rule like '%kappa%'"
    assert shop.values(kappas) == [("pass",)]


def test_on_postgres_it_decides_the_gate_and_is_paid_once(server, postgres):
    shop = shop_on(
        "postgres",
        "sql=ai.ask,fields=title+brand",
        guidelines="Don't trust 100% of \\ $$ brands.",
        price={"ai.ask": [1, 10]},
    )
    assert "+int_rankmart__sql_prompts" in shop.dbt("run-operation", "rankmart.estimate", ok=False)
    shop.dbt("run", *LEDGER, "--empty")
    shop.dbt("run", *LEDGER, "--sample", "3 days")
    assert f"needs {N_PAIRS} calls" in shop.dbt("run-operation", "rankmart.estimate")
    shop.dbt("compile", "--select", "rankmart_sql_ledger")
    assert server.requests == []

    assert "rankmart gate: fail" in shop.dbt("build", ok=False)
    assert_the_judge_decides(shop)
    prompts = {request.prompt for request in server.requests}
    assert len(server.take()) == len(prompts) == N_PAIRS
    assert all("brand: O'Neil" in p and "100% of \\ $$" in p and "secret" not in p for p in prompts)
    assert shop.values("select n_calls, input_tokens, cost_usd from rankmart__judge_costs") == [
        (N_PAIRS, 200 * N_PAIRS, pytest.approx(N_PAIRS * 400e-6))
    ]

    shop.dbt("run", "--select", "rankmart_sql_ledger", "--full-refresh")
    shop.dbt("parse")
    shutil.copytree("target", "production")
    state = ("--state", f"{shop.folder.parent}/production")
    shop.target = "dev"
    shop.dbt("clone", "--select", "rankmart_sql_ledger", *state)
    shop.dbt("run", *LEDGER)
    assert server.requests == []
    # The clone has become a table of its own, so production does not get this build's calls.
    changed = {"rankmart_guidelines": "", "rankmart_max_judgments": 3}
    shop.dbt(
        "run", "--select", "int_rankmart__sql_prompts", "rankmart_sql_ledger", variables=changed
    )
    assert len(server.take()) == 3
    assert shop.values("select count(reply) from analytics.rankmart_sql_ledger") == [(N_PAIRS,)]

    postgres.cursor().execute("drop schema dev cascade")
    shop.dbt("run", *LEDGER, "--defer", *state)
    assert server.requests == []


def test_on_postgres_a_kill_repeats_one_batch_and_a_failed_row_loses_no_other(server, postgres):
    shop = shop_on("postgres", "sql=ai.ask,batch_size=10", ledger_schema="shared")
    shop.dbt("run", "--select", "+int_rankmart__sql_prompts")

    def respond(request):
        if request.number == 25:
            return SILENCE
        is_blocked = "find q3<" in request.prompt and "junk" in request.prompt
        return failure(403, "Blocked.") if is_blocked else completion(answer_to(request.prompt))

    server.respond = respond
    command = dbt_command("run", "--select", "rankmart_sql_ledger", project=shop.folder)
    with subprocess.Popen([*command, "--target", "postgres"], stdout=subprocess.DEVNULL) as build:
        server.wait_for(25)
        build.kill()
    server.release()

    shop.dbt("run", "--select", "rankmart_sql_ledger", "int_rankmart__sql_votes")
    assert shop.values(
        "select query_id, doc_id, status, reason like '%403%' from int_rankmart__sql_votes"
        " where grade is null"
    ) == [("q3", "junk", "failed", True)]
    blocked = [r for r in server.requests if "find q3<" in r.prompt and "junk" in r.prompt]
    assert N_PAIRS - 1 < len(server.requests) - len(blocked) <= N_PAIRS - 1 + 10
    assert shop.values("select count(*) > 0 from shared.rankmart_sql_ledger") == [(True,)]


def test_on_duckdb_a_macro_does_the_same():
    shop = shop_on("duckdb", "sql=main.ask,batch_size=10")

    def execute(sql):
        with duckdb.connect("shop.duckdb") as client:
            return client.execute(sql).fetchall()

    def n_calls():
        return execute("select nextval('calls')")[0][0] - next(readings)

    readings = iter(range(1, 100))
    execute(DUCKDB_MACRO)
    assert "rankmart gate: fail" in shop.dbt("build", ok=False)
    assert_the_judge_decides(shop)
    assert n_calls() == N_PAIRS
    shop.dbt("run", "--select", "rankmart_sql_ledger", "--full-refresh")
    assert n_calls() == N_PAIRS

    # Here an error ends the statement. The pair is then tried alone, and at last given up.
    execute("update faults set raises = '<query>find q3</query>\n<document>\njunk'")
    again = {"rankmart_judge": "sql=main.ask,batch_size=10,version=2"}
    assert "The model is unwell" in shop.dbt("run", *VOTES, variables=again, ok=False)
    only = ("--select", "rankmart_sql_ledger", "int_rankmart__sql_votes")
    shop.dbt("run", *only, variables=again, ok=False)
    shop.dbt("run", *only, variables=again)
    assert shop.values(
        "select status, count(*) from int_rankmart__sql_votes group by 1 order by 1"
    ) == [("given_up", 1), ("ok", N_QUERIES * 6 - 1)]


@pytest.mark.server
def test_on_postgres_against_llama_cpp(postgres, tmp_path):
    """The model has no skill, and often breaks the form. Whatever it says is kept and counted."""
    shop = shop_on("postgres", "sql=ai.ask", n_queries=1)
    with llama_server(tmp_path / "llama.log") as url:
        postgres.cursor().execute(function_that_asks(url))
        shop.dbt("run", "--select", "+rankmart__judge_calls")
    calls = shop.values(
        "select input_tokens, output_tokens, status, error from rankmart__judge_calls"
    )
    print(calls)
    assert len(calls) == 6
    assert all(n_in > 150 and n_out > 0 for n_in, n_out, *_ in calls)
