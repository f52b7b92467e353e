import json
import shutil
import subprocess
from pathlib import Path

import duckdb
import pytest
from scipy import stats

import rankmart
from rankmart import InputError, SettingsError
from rankmart.common.macros import Macros
from rankmart.common.settings import check_var_names
from rankmart.warehouse.location import find_target
from support.commands import ROOT, cli, refusal, values, write
from support.consumer import Consumer
from support.llm_server import LLMServer
from support.relations import built_on

COMPARISON = "select delta, p_value, test_method from rankmart__comparisons where metric = 'mrr'"
MEANS = "select system_name, mean from rankmart__system_metrics where metric = 'mrr' order by 1"

SNAPSHOT = """
{% snapshot kept %}
{{ config(unique_key='system_name', strategy='check', check_cols='all') }}
select * from {{ ref('own_table') }}
{% endsnapshot %}
"""


def git_package():
    """A repository of the files as they are now, committed or not."""
    folder = Path.cwd() / "repository"
    for name in ("macros", "models", "seeds"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "dbt_project.yml", folder)
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.com")
    for command in (["init"], ["add", "."], [*identity, "commit", "-m", "Package"], ["tag", "v0"]):
        subprocess.run(["git", *command], cwd=folder, check=True, capture_output=True)
    return {"git": folder.as_uri(), "revision": "v0"}


def test_on_duckdb_a_bare_build_does_everything():
    shop = Consumer("duckdb", git_package())
    shop.dbt("docs", "generate", variables={"rankmart_judge": "mock"})
    manifest = json.loads(Path("target/manifest.json").read_text())
    shown = {
        entry["name"]
        for entry in [*manifest["nodes"].values(), *manifest["macros"].values()]
        if entry["package_name"] == "rankmart" and entry["docs"]["show"]
        if entry["resource_type"] != "test"
    }
    assert {name for name in shown if not name.startswith("rankmart__")} == {
        "estimate",
        "prune",
        "query_metrics",
    }
    assert "rankmart__gate" in shown and "doc.rankmart.__rankmart__" in manifest["docs"]
    output = shop.dbt("build", "--warn-error", variables={"rankmart_judge": "mock"})

    warnings = shop.values("select message from rankmart__cautions where severity = 'warning'")
    assert warnings
    assert all(f"rankmart caution: {message}" in output for (message,) in warnings)
    assert shop.values(COMPARISON) == [(0.5, 0.25, "sign_flip")]
    assert shop.values(
        "select doc_id, grade from rankmart__labels where label_source = 'judge' order by 1"
    ) == [("11", 1), ("15", 3)]
    assert shop.values(
        "select dimension, segment, n_queries from rankmart__segment_metrics"
        " where system_name = 'next' and metric = 'mrr' order by 1, 2"
    ) == [
        ("custom", "busy", 2),
        ("department", "home", 2),
        ("department", "sport", 1),
        ("language", "en", 2),
        ("language", "fa", 1),
    ]
    assert shop.values(
        "select system_name, metric, avg(value), count(*) from own_metrics"
        " group by all order by all"
    ) == [
        ("live", "mrr", 0.5, 2),
        ("live", "precision@1", 0, 2),
        ("next", "mrr", 1, 2),
        ("next", "precision@1", 1, 2),
    ]

    manifest = json.loads(Path("target/manifest.json").read_text())
    ours = [node for node in manifest["nodes"].values() if node["package_name"] == "rankmart"]
    assert {node["resource_type"] for node in ours} == {"model", "test"}
    assert all("rankmart" in node["name"] for node in ours)
    # Else it would count as downstream, and be a build behind where it feeds us.
    assert not any(
        "rankmart" in parent for parent in manifest["parent_map"]["model.shop.own_metrics"]
    )
    assert shop.values("select count(*) from duckdb_tables() where table_name like '%demo%'") == [
        (0,)
    ]


def test_on_postgres_statistics_are_resampled_or_by_the_t_test(postgres):
    shop = Consumer("postgres", {"local": str(ROOT)})
    shop.add_vars(rankmart_features=["gate", "reference"])
    output = shop.dbt("build", "--warn-error")
    assert "no rules are set" in output
    assert shop.values(COMPARISON) == [(0.5, 0, "t")]

    assert "next shows no detectable difference from live" in cli("build", *shop.location).stdout
    assert shop.values("select * from analytics.quality_dashboard") == [("next", 0.5, 0.25)]

    shop.dbt("run", "--warn-error", "--full-refresh")
    assert shop.values(COMPARISON) == [(0.5, 0.25, "sign_flip")]

    postgres.cursor().execute(
        "update analytics.raw_results set score = 9 where ranker = 'next' and product_id = 9"
    )
    shop.dbt("run", "--warn-error")
    by_t = stats.ttest_1samp([0, 0.5, 0.5], 0).pvalue
    assert shop.values(COMPARISON) == [pytest.approx((1 / 3, by_t, "t"))]
    assert shop.values("select distinct test_method from rankmart__system_metrics") == [("t",)]

    # Four builds of two runs each, of which three are distinct.
    assert cli("history", *shop.location).stdout.count("ndcg@3") == 4
    assert shop.values("select count(distinct fingerprint) from rankmart__history_rankings") == [
        (3,)
    ]
    assert "next: 1 rankings changed" in cli("compare", *shop.location).stdout
    lenient = ("--max-drop", 0, "--min-coverage", 0)
    cli("gate", *lenient, *shop.location)

    # The previous evaluation is not the bare build that this one completes.
    for kind in ("table", "materialized_view"):
        model = f"{{{{ config(materialized='{kind}') }}}}\n"
        model += "select * from {{ ref('quality_dashboard') }}"
        write(shop.folder / "models" / "bi reports" / f"own_{kind}.sql", model)
    write(shop.folder / "models" / "quality_dashboard" / "unrelated.sql", "select broken")
    write(shop.folder / "snapshots" / "kept.sql", SNAPSHOT)
    said = cli("build", "--reference", "previous", *lenient, *shop.location, code=1).stdout
    assert "worse than for next in evaluation 3" in said
    for kind in ("table", "materialized_view"):
        assert shop.values(f"select p_value from analytics.own_{kind}") == [(0.5,)]
    assert shop.values("select p_value from analytics.kept") == [(0.5,)]

    # A bare build of other runs does count. And a broken model of the user's own leaves the files
    # that were scored current.
    postgres.cursor().execute("update analytics.raw_results set score = 0 where product_id = 9")
    shop.dbt("run", "--select", "package:rankmart")
    write(shop.folder / "models" / "broken.sql", "select typo from {{ ref('rankmart__gate') }}")
    run = write("next.run", "1 Q0 10 1 1 x")
    flags = ("--run", f"live={run}", "--run", run, "--reference", "previous", *lenient)
    assert "tables are built, but not" in refusal("evaluate", *flags, *shop.location)
    assert shop.values("select count(*) from rankmart_store__selections") == [(2,)]
    assert shop.values("select distinct reference_number from rankmart__reference_comparisons") == [
        (6,)
    ]
    assert "valuation 6" in cli("compare", *shop.location).stdout


@pytest.mark.parametrize("target", ["postgres", "duckdb"], indirect=True)
def test_the_commands_work_in_a_project(target):
    shop = Consumer(target)
    shop.add_vars(rankmart_features=["gate", "judges"])
    assert "run `dbt build` first" in refusal("build", *shop.location)
    shop.dbt("build", "--select", "package:shop", "--exclude", "quality_dashboard")
    run = write("trial.run", "1 Q0 10 1 1 x\n2 Q0 12 1 1 x")

    votes = write("votes.txt", "2 0 12 3\n2 0 15 3\n3 0 14 0")
    cli("evaluate", "--run", f"live={run}", "--judgments", votes, *shop.location)
    assert shop.values(MEANS) == [("live", pytest.approx(1 / 3))]

    refusal("build", "--baseline", "typo", *shop.location)
    assert "did not finish" in refusal("gate", "--min", 0, *shop.location)

    # The var counts again and the votes no longer do, while `load` adds to the var.
    cli("load", "--run", run, *shop.location)
    checked = cli("validate", "--format", "json", *shop.location)
    assert "trial.run" not in checked.stderr
    assert "The project's runs, qrels, queries" in checked.stdout
    cli("build", *shop.location)
    assert shop.values(MEANS) == [("live", 0.5), ("next", 1), ("trial", pytest.approx(1 / 3))]

    assert shop.values("select count(*) from rankmart__votes") == [(0,)]

    estimate = cli("estimate", "--judge", "mock", "--format", "json", *shop.location)
    assert json.loads(estimate.stdout)["calls"] == 2
    assert cli("sample", "--sample", "2", *shop.location).stdout.count("\n") == 3
    cli("export", "--output", "labels.qrels", *shop.location)
    assert Path("labels.qrels").read_text().splitlines()[:2] == ["1 0 10 3", "1 0 9 0"]

    assert shop.values(
        "select count_if(mean > 0.4) from rankmart__system_metrics where metric = 'mrr'"
    ) == [(2,)]
    assert shop.values(
        "select count(*) from information_schema.tables where table_name like 'draft%'"
    ) == [(0,)]


def test_a_misspelt_or_hidden_var_cannot_turn_the_gate_off():
    shop = Consumer("duckdb", bare=True)
    said = shop.dbt(
        "run", "-s", "stg_rankmart__inputs", variables={"rankmart_maxdrop": 0}, ok=False
    )
    assert "rankmart_maxdrop is not one that rankmart has" in said
    shop.set_vars(rankmart_maxdrop=0)
    assert "Did you mean max_drop?" in refusal("build", *shop.location)
    with pytest.raises(SettingsError, match="move it directly under vars"):
        check_var_names({"shop": {"rankmart_max_drop": 0}}, "shop")


def test_a_relative_path_is_locked_by_the_file_that_it_means(monkeypatch):
    monkeypatch.setattr("rankmart.warehouse.target.LOCK_WAIT_SECONDS", 0.2)
    shop = Consumer("duckdb", bare=True)
    load = ("load", "--run", write("a.run", "1 Q0 a 1 1 x").resolve(), *shop.location)
    with find_target(**shop.keywords).exclusive():
        assert f"is using {Path('shop.duckdb').resolve()}. Try" in refusal(*load)
        monkeypatch.chdir(shop.folder)
        cli(*load)


def test_postgres_connections_are_read_only_and_loads_atomic(postgres):
    shop = Consumer("postgres", bare=True)
    postgres.cursor().execute("create sequence counter")
    assert "read-only" in refusal("sql", "select nextval('counter')", *shop.location)

    good, bad = write("good.run", "1 Q0 a 1 1 x"), write("bad.run", "1 Q0 a 1 1 x\n1 Q0")
    refusal("load", "--run", good, "--run", bad, *shop.location)
    assert shop.values("select count(*) from pg_tables where tablename like 'rankmart%'") == [(0,)]


GOOD = {
    "runs": "select 's' as system_name, 1 as query_id, 7 as doc_id, 0.5 as score",
    "qrels": "select 1 as query_id, 7 as doc_id, 2.0 as grade",
    "queries": "select 1 as query_id, 'a' as query_text",
}
BAD_ROWS = [
    ("queries", GOOD["queries"] + " where false", ["is empty"]),
    ("runs", GOOD["runs"] + " union all select 's', 1, 7, 0.1", ["repeats a document", "doc_id 7"]),
    ("runs", GOOD["runs"] + " union all select 's', 1, null, 0.1", ["null or empty id"]),
    ("runs", GOOD["runs"] + " union all select 's', 1, 8, 'NaN'::float8", ["NaN", "doc_id 8"]),
    (
        "runs",
        "select 's' as system_name, 1 as query_id, 7 as doc_id",
        ["neither a score nor a rank"],
    ),
    ("qrels", GOOD["qrels"] + " union all select 1, 8, 0.7", ["fractional", "grade 0.7"]),
    ("qrels", GOOD["qrels"] + " union all select 1, 7, 3", ["different grades", "doc_id 7"]),
    ("qrels", "select 1 as query_id, 7 as doc_id, 2 as stars", ["no column grade", "stars"]),
    (
        "queries",
        "select 1 as query_id, 'a' as query_text union all select 1, 'b'",
        ["repeats an id"],
    ),
]


@pytest.mark.parametrize(("kind", "rows", "words"), BAD_ROWS)
def test_bad_rows_are_named(kind, rows, words):
    with pytest.raises(InputError) as refused, built_on(GOOD | {kind: rows}):
        pass
    assert all(word in str(refused.value) for word in [f"rankmart_{kind}", *words])


@pytest.mark.parametrize("target", ["duckdb", "postgres"], indirect=True)
def test_bad_rows_stop_dbt_before_any_number_is_published(target, request):
    def execute(sql):
        if target == "postgres":
            request.getfixturevalue("postgres").cursor().execute(sql)
        else:
            with duckdb.connect("shop.duckdb") as client:
                client.execute(sql)

    shop = Consumer(target, bare=True)
    shop.set_vars(**{f"rankmart_{kind}": f"own_{kind}" for kind in GOOD}, rankmart_features=[])
    for kind, rows, words in BAD_ROWS:
        for name, sql in (GOOD | {kind: rows}).items():
            execute(f"drop table if exists own_{name}; create table own_{name} as {sql}")
        message = refusal("build", *shop.location)
        assert all(word in message for word in [f"rankmart_{kind}", *words]), message
    assert shop.values(
        "select count(*) from information_schema.tables where table_name like '%metrics'"
    ) == [(0,)]


def test_a_live_judge_on_postgres_is_paid_once(postgres):
    shop = Consumer("postgres")
    shop.add_vars(rankmart_features=["judges"])
    judged = "select count(*) from rankmart__labels where label_source = 'judge'"
    with LLMServer() as server:
        variables = {"rankmart_judge": server.spec(), "rankmart_max_judgments": 10}
        cli_flags = ("--vars", json.dumps(variables), *shop.location)
        shop.dbt("build", "--select", "package:shop", "--exclude", "quality_dashboard")
        cli("build", *cli_flags)
        assert (len(server.requests), shop.values(judged)) == (2, [(2,)])

        (shop.folder / "rankmart.ledger.jsonl").unlink()
        postgres.cursor().execute("update analytics.products set title = 'New' where doc_id = 15")
        output = shop.dbt("run", "--full-refresh", variables=variables)
        assert "1 votes are pending" in output
        assert shop.values(judged) == [(1,)]

        cli("build", *cli_flags)
        assert (len(server.requests), shop.values(judged)) == (3, [(2,)])
    assert (shop.folder / "rankmart.ledger.jsonl").read_text().count("\n") == 3


def test_only_the_columns_chosen_reach_the_tables():
    pair = "'q' as query_id, 'a' as doc_id"
    docs = "select 'a' as doc_id, 'Lamp' as title, 'x' as text, 'Lux \"5\"' as brand, 3 as cost"
    relations = {"runs": f"select 's' as system_name, {pair}, 1 as rank"}
    relations |= {"qrels": f"select {pair}, 3 as grade", "docs": docs}
    chosen, expected = ["title", "brand"], [("Lamp", None, '{"brand": "Lux \\"5\\""}')]
    with built_on(relations, doc_columns=chosen) as select:
        assert select("select title, text, fields from {docs}") == expected
    with pytest.raises(InputError, match="no column bran"), built_on(relations, doc_columns="bran"):
        pass

    frames = {kind: duckdb.sql(sql).pl() for kind, sql in relations.items()}
    rankmart.evaluate(**frames, doc_column=chosen)
    assert values("select title, text, fields from rankmart__docs") == expected


def test_redshift_is_refused():
    with pytest.raises(SettingsError, match="does not run on Redshift"):
        Macros(adapter_type="redshift").check_warehouse()
    # dbt would give it Postgres's, which fail there before the refusal is seen.
    assert Macros(adapter_type="redshift").planner_settings() == ""


def test_postgres_planner_settings_end_with_the_transaction(postgres):
    cursor = postgres.cursor()
    shown = "select current_setting('enable_mergejoin'), current_setting('jit')"
    cursor.execute(f"begin; {Macros(adapter_type='postgres').planner_settings()} {shown}")
    assert cursor.fetchone() == ("off", "off")
    cursor.execute(f"commit; {shown}")
    assert cursor.fetchone() == ("on", "on")
