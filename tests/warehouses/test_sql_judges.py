"""A judge that is a SQL function, with only dbt commands."""

import shutil
import subprocess

import duckdb
import pytest

from support.commands import dbt_command
from support.consumer import Consumer
from support.llm_server import SILENCE, LLMServer, completion, failure
from support.sql_judges import ASKS_A_SERVER, DUCKDB_MACRO, N_PAIRS, N_QUERIES, answer_to, tables

LEDGER = ("--select", "+rankmart_sql_ledger")
VOTES = ("--select", "+int_rankmart__sql_votes")


def shop_on(target, judge, **more):
    shop = Consumer(target, bare=True)
    inputs = tables()
    shop.add_tables(**{f"own_{kind}": frame for kind, frame in inputs.items()})
    schema = "main" if target == "duckdb" else "analytics"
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


@pytest.fixture
def server(postgres):
    with LLMServer() as server:
        server.respond = lambda request: completion(answer_to(request.prompt))
        postgres.cursor().execute(ASKS_A_SERVER.replace("URL", server.url))
        yield server


def assert_the_judge_decides(shop):
    assert shop.values("select distinct status, reason, is_validated from rankmart__votes") == [
        ("ok", "By its stars.", True)
    ]
    assert shop.values("select method is not null from rankmart__calibration") == [(True,)]
    assert shop.values(
        "select system_name, verdict from rankmart__gate where system_name is not null order by 1"
    ) == [("broken", "fail"), ("next", "pass")]
    assert shop.values("select verdict from rankmart__gate where rule like '%kappa%'") == [
        ("pass",)
    ]


def test_on_postgres_it_decides_the_gate_and_is_paid_once(server):
    shop = shop_on(
        "postgres",
        "sql=public.ask,fields=title+brand",
        guidelines="Don't trust 100% of \\ $$ brands.",
        price={"public.ask": [1, 10]},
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

    shop.dbt("run", *LEDGER, "--full-refresh")
    shop.dbt("parse")
    shutil.copytree("target", "production")
    state = ("--state", f"{shop.folder.parent}/production")
    shop.target = "dev"
    shop.dbt("clone", "--select", "rankmart_sql_ledger", *state)
    shop.dbt("run", *LEDGER)
    assert server.requests == []
    # The clone has become a table of its own, so production does not get this build's calls.
    shop.dbt("run", *LEDGER, variables={"rankmart_guidelines": "", "rankmart_max_judgments": 3})
    assert len(server.take()) == 3
    assert shop.values("select count(reply) from analytics.rankmart_sql_ledger") == [(N_PAIRS,)]

    shop.add_tables()
    with shop._target.connect() as connection:
        connection.execute("drop schema dev cascade")
    shop.dbt("run", *LEDGER, "--defer", *state)
    assert server.requests == []


def test_on_postgres_a_kill_repeats_one_batch_and_a_failed_row_loses_no_other(server, postgres):
    shop = shop_on("postgres", "sql=public.ask,batch_size=10", ledger_schema="shared")
    shop.dbt("run", "--select", "+int_rankmart__sql_prompts")

    def respond(request):
        if request.number == 25:
            return SILENCE
        is_blocked = "find q3<" in request.prompt and "junk" in request.prompt
        return failure(403, "Blocked.") if is_blocked else completion(answer_to(request.prompt))

    server.respond = respond
    command = dbt_command("run", *LEDGER[:1], "rankmart_sql_ledger", project=shop.folder)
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
    shop.dbt("run", *LEDGER, "--full-refresh")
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
