"""A team's nightly job, a developer's clone and slim CI, on Postgres with stock dbt."""

import json
import shutil
from pathlib import Path

import pytest
from scipy import stats

import rankmart
from support.commands import cli, dbt, refusal, write
from support.consumer import Consumer
from support.nightly import LIVE, NEXT, QRELS, dated_runs, mrr

RULES = {"max_drop": 0, "significant_only": True}
SUITES = {
    "site": {"runs": "{{ ref('shop', 'site_results') }}", "metrics": ["mrr"], **RULES},
    "suggest": {"runs": "{{ ref('shop', 'suggestions') }}", "metric": "success@1", "baseline": "b"},
}
SITE = "select * from analytics.own_runs"


@pytest.fixture
def shop(postgres):
    shop = Consumer("postgres", bare=True)
    shop.add_tables(own_runs=dated_runs(), own_qrels=QRELS)
    write(shop.folder / "models" / "site_results.sql", SITE)
    write(
        shop.folder / "models" / "suggestions.sql",
        "select 'b' as system_name, query_id, doc_id, rank from analytics.own_runs"
        " where system_name = 'live' and data_date = '2026-01-01'",
    )
    shop.set_vars(
        rankmart_suites=SUITES,
        rankmart_qrels="analytics.own_qrels",
        rankmart_baseline="live",
        rankmart_min_coverage=0,
        rankmart_features=["gate"],
    )
    file = shop.folder / "dbt_project.yml"
    docs = "      +persist_docs: {relation: true, columns: true}\n      +schema:"
    file.write_text(file.read_text().replace("      +schema:", docs))
    return shop


def on(day, **more):
    return {f"rankmart_{k}": v for k, v in {"as_of": f"2026-01-0{day}", **more}.items()}


def select(postgres, query):
    with postgres.cursor() as cursor:
        cursor.execute(query)
        return cursor.fetchall()


def production(postgres):
    tables = select(
        postgres, "select schemaname, tablename from pg_tables where schemaname like 'analytics%'"
    )
    return {t: select(postgres, f"select t::text from {s}.{t} as t order by 1") for s, t in tables}


def keep_state(shop):
    Path("state").mkdir(exist_ok=True)
    shutil.copy("target/manifest.json", "state")
    state = ("--state", Path("state").resolve())

    def in_dev(*arguments, **keywords):
        return dbt(*arguments, *state, "--target", "dev", project=shop.folder, **keywords)

    return in_dev


def test_a_nightly_job_and_a_clone_of_it(shop, postgres):
    said = shop.dbt("build", "--warn-error", variables=on(2))
    assert "This is the suite site. Left out: suggest." in said
    shop.dbt("run", variables=on(2, suite="suggest"))
    assert "rankmart gate: fail" in shop.dbt("build", variables=on(3), ok=False)
    in_dev = keep_state(shop)

    trend = select(
        postgres,
        "select suite, extract(day from as_of_date), p_adjusted, delta_ci_low, delta_ci_high,"
        " test_method from analytics_quality.rankmart__trend"
        " where dimension = 'all' and system_name <> 'live' order by 1, 2",
    )
    tests = {day: stats.ttest_rel(mrr(NEXT[day]), mrr(LIVE)) for day in (2, 3)}
    assert tests[2].statistic < 0
    assert trend == [
        *(
            pytest.approx(("site", d, t.pvalue, *t.confidence_interval(), "t"))
            for d, t in tests.items()
        ),
        ("suggest", 2, None, None, None, "t"),
    ]
    comment = "select obj_description('analytics_quality.rankmart__evaluations'::regclass)"
    assert "One row per evaluation" in select(postgres, comment)[0][0]

    before = production(postgres)
    assert "No nodes selected" in in_dev("ls", "--select", "state:modified+", variables=on(3))
    in_dev("clone", variables=on(3))
    in_dev("run", variables=on(3))
    assert select(postgres, "select count(*) from dev_quality.rankmart__evaluations") == [(4,)]
    assert production(postgres) == before


def test_slim_ci_gates_against_productions_history_without_writing_to_it(shop, postgres):
    shop.add_vars(rankmart_features=["gate", "reference"], rankmart_as_of="2026-01-01")
    rankmart.load(
        runs={"file": dated_runs([1]).filter(system_name="next").drop("system_name")},
        **shop.keywords,
    )
    shop.dbt("build")
    in_dev, before = keep_state(shop), production(postgres)
    slim = ("build", "--select", "state:modified+", "--defer")
    previous = {"rankmart_reference": "previous"}

    # The pull request makes every system worse, which no baseline would show. A retry fails too.
    on_top = "select distinct data_date, system_name, query_id, 'z', 0 from analytics.own_runs"
    write(shop.folder / "models" / "site_results.sql", f"{SITE} union all {on_top}")
    for _ in range(2):
        assert "worse than for next in evaluation 1" in in_dev(*slim, variables=previous, ok=False)
    assert select(postgres, "select count(*) from pg_views where schemaname = 'dev'") == [(1,)]

    dev = ("--project-dir", shop.folder, "--target", "dev")
    cli("gate", *dev, code=1)
    assert "Give these rules to the build" in refusal("gate", "--max-drop", 0.9, *dev)
    postgres.cursor().execute("drop view dev.site_results")
    run = dated_runs([1]).filter(system_name="next").drop("system_name")
    rankmart.load(runs={"file": run}, project_dir=shop.folder, target="dev")
    said = cli("build", "--defer", "--state", "state", "--reference", "previous", *dev).stdout
    assert "is the same as for file in evaluation 1" in said
    assert production(postgres) == before


def test_no_command_writes_through_a_view_and_compare_works_after_pruning(shop, postgres):
    shop.add_vars(rankmart_features=["gate", "reference", "query_history", "judges"])
    shop.dbt("run", "--select", "package:shop")
    rankmart.load(judgments=QRELS, **shop.keywords)
    cli("backfill", "2026-01-01", "2026-01-03", "--all-suites", *shop.location, code=1)
    shop.dbt("parse")
    in_dev, before = keep_state(shop), production(postgres)
    in_dev("clone")
    for table in (name for name in before if name.startswith("rankmart_store")):
        postgres.cursor().execute(f"create view dev.{table} as select * from analytics.{table}")

    dev = ("--project-dir", shop.folder, "--target", "dev")
    arguments = json.dumps({"evaluations": [4], "apply": True})
    assert "Removed." in in_dev("run-operation", "rankmart.prune", "--args", arguments)
    cli("prune", 5, "--yes", *dev)
    rankmart.load(qrels=QRELS, project_dir=shop.folder, target="dev")
    cli("build", "--as-of", "2026-01-02", *dev)
    numbers = "select evaluation_number from {}_quality.rankmart__evaluations order by 1"
    assert select(postgres, numbers.format("dev")) == [(1,), (2,), (3,), (6,), (7,)]
    assert production(postgres) == before

    operation = ("run-operation", "rankmart.prune", "--args")
    assert "Nothing was changed" in shop.dbt(*operation, "{before: 2026-01-02}")
    assert production(postgres) == before
    shop.dbt(*operation, "{before: 2026-01-02, apply: true}")
    assert select(postgres, numbers.format("analytics")) == [(2,), (3,), (5,), (6,)]
    n_changed = sum(a != b for a, b in zip(NEXT[2], NEXT[3], strict=True))
    said = cli("compare", 2, 3, "--suite", "site", *shop.location).stdout
    assert f"next: {n_changed} rankings changed" in said
