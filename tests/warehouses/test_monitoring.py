"""One live system, watched every night on Postgres with only dbt commands."""

import os
import shutil
import signal
import subprocess
import time
from datetime import date
from pathlib import Path

import polars as pl
import pytest
import yaml

from support.commands import dbt_command, write
from support.consumer import Consumer

N_QUERIES = 40
# By day of January 2026, how many queries have lost their best document.
BROKEN = {1: 0, 2: 0, 3: 8, 4: 8, 5: 8}
HISTORY = ("history", "history_inputs", "history_gate", "history_query_metrics", "history_changes")


def runs(broken):
    rows = [
        (date(2026, 1, day), "live", f"q{n}", doc, rank)
        for day, n_broken in broken.items()
        for n in range(N_QUERIES)
        for rank, doc in enumerate(("junk" if n < n_broken else "best", "fair"), start=1)
    ]
    names = ["data_date", "system_name", "query_id", "doc_id", "rank"]
    return pl.DataFrame(rows, names, orient="row")


def labels(**grades):
    rows = [(f"q{n}", doc, grade) for n in range(N_QUERIES) for doc, grade in grades.items()]
    return pl.DataFrame(rows, ["query_id", "doc_id", "grade"], orient="row")


@pytest.fixture
def shop(postgres):
    shop = Consumer("postgres", bare=True)
    shop.add_tables(own_runs=runs(BROKEN), own_qrels=labels(best=3, fair=2, junk=0))
    shop.set_vars(
        rankmart_runs="analytics.own_runs",
        rankmart_qrels="analytics.own_qrels",
        rankmart_metric="precision@2",
        rankmart_max_drop=0.05,
    )
    return shop


def on(day, **more):
    return {f"rankmart_{k}": v for k, v in {"as_of": f"2026-01-0{day}", **more}.items()}


def select(postgres, query):
    with postgres.cursor() as cursor:
        cursor.execute("set search_path = analytics_quality, analytics")
        cursor.execute(query)
        return cursor.fetchall() if cursor.description else None


def test_late_labels_are_no_regression_and_a_real_one_stays(shop, postgres):
    write(shop.folder / "models" / "gate_view.sql", "select * from {{ ref('rankmart__gate') }}")
    write(
        shop.folder / "models" / "release.sql",
        "select * from {{ ref('rankmart__gate_checkpoint') }}",
    )
    assert '--vars "rankmart_accept: true"' in shop.dbt("build", variables=on(1, accept=True))
    shop.add_tables(own_qrels=labels(best=3, fair=1, junk=0))
    shop.dbt("build", variables=on(2))
    said = shop.dbt("build", variables=on(3), ok=False)
    assert "rankmart gate: fail" in said and "SKIP relation analytics.release" in said
    assert select(postgres, "select verdict, as_of_date from gate_view") == [
        ("fail", date(2026, 1, 3))
    ]
    # With no date, the build takes the latest. The drop is two nights old, and is still red.
    shop.dbt("build", ok=False)

    assert select(
        postgres,
        "select extract(day from as_of_date), extract(day from reference_date), mean, delta,"
        " label_delta, mix_delta, verdict from rankmart__trend where dimension = 'all' order by 1",
    ) == [
        (1, None, 1, None, None, None, None),
        (2, 1, 0.5, 0, -0.5, 0, "no detectable difference"),
        pytest.approx((3, 2, 0.4, -0.1, 0, 0, "worse")),
        pytest.approx((5, 2, 0.4, -0.1, 0, 0, "worse")),
    ]
    assert select(
        postgres,
        "select doc_id, movement, grade, count(*), sum(contribution) from rankmart__history_changes"
        " where as_of_date = '2026-01-03' group by 1, 2, 3 order by 1",
    ) == [
        pytest.approx(("best", "left", 3, 8, -0.1)),
        pytest.approx(("junk", "entered", 0, 8, -0.1)),
    ]


def test_a_retry_reads_its_own_verdict(shop, postgres, monkeypatch):
    shop.add_vars(
        rankmart_features=["gate"],
        rankmart_max_drop=None,
        rankmart_suites={"a": {"min": 0.95}, "b": {"min": 0.5}},
    )
    shop.dbt("build", variables=on(3, suite="a"), ok=False)
    shutil.copytree("target", "first")
    monkeypatch.setenv("RANKMART_SUITE", "b")
    monkeypatch.setenv("RANKMART_AS_OF", "2026-01-02")
    assert finished(started(shop, "build", "--target-path", "second")) == 0
    assert select(postgres, "select suite, as_of_date, verdict from rankmart__gate") == [
        ("b", date(2026, 1, 2), "pass")
    ]
    monkeypatch.setenv("RANKMART_AS_OF", "2026-01-04")
    test = started(shop, "test", "--select", "rankmart__gate_passes", "--target-path", "second")
    assert finished(test) == 1
    said = Path("dbt.txt").read_text()
    assert "There is no verdict for the suite b as of 2026-01-04" in said
    assert "partial pars" not in said

    for name in ("RANKMART_SUITE", "RANKMART_AS_OF"):
        monkeypatch.delenv(name)
    assert finished(started(shop, "retry", "--state", Path("first").resolve())) == 1
    assert "precision@2 is 0.9000" in Path("dbt.txt").read_text()


def started(shop, *arguments):
    """dbt in a process of its own, whose output goes to dbt.txt."""
    usual = dbt_command(arguments[0], "--target", "postgres", project=shop.folder)
    with Path("dbt.txt").open("w") as output:
        command = [*usual, *arguments[1:]]
        return subprocess.Popen(command, stdout=output, stderr=output, env=os.environ)


def finished(process):
    return process.wait(timeout=300)


def paused(shop, postgres, model, when, day):
    """Starts a build, and returns once it waits in the hook `when` of that model."""
    select(postgres, f"select pg_advisory_lock(1); insert into pauses values ('{when} {model}')")
    process = started(shop, "build", "--vars", str(on(day, accept=True)))
    while not select(
        postgres, "select 1 from pg_locks where locktype = 'advisory' and not granted"
    ):
        assert process.poll() is None, Path("dbt.txt").read_text()
        time.sleep(0.1)
    select(postgres, "delete from pauses")
    return process


@pytest.fixture
def pausing_shop(shop, postgres):
    def hook(when):
        wanted = f"name = '{when} {{{{ this.name }}}}'"
        return f"select pg_advisory_xact_lock_shared(1) from analytics.pauses where {wanted}"

    select(postgres, "create table analytics.pauses (name text)")
    file = shop.folder / "dbt_project.yml"
    project = yaml.safe_load(file.read_text())
    project["models"]["rankmart"] |= {"+pre-hook": hook("before"), "+post-hook": hook("after")}
    file.write_text(yaml.safe_dump(project))
    return shop


def test_of_two_overlapping_builds_the_first_stops(pausing_shop, postgres):
    first = paused(pausing_shop, postgres, "int_rankmart__contents", "before", 3)
    pausing_shop.dbt("build", variables=on(1, accept=True))
    select(postgres, "select pg_advisory_unlock(1)")
    assert finished(first) == 1
    assert "Another build, of the suite default as of 2026-01-01" in Path("dbt.txt").read_text()
    assert select(
        postgres, "select as_of_date, mean from rankmart__history where dimension = 'all'"
    ) == [(date(2026, 1, 1), 1)]


def test_a_killed_build_leaves_no_part_in_the_history(pausing_shop, postgres):
    def counts():
        each = (f"(select count(distinct evaluation_id) from rankmart__{name})" for name in HISTORY)
        return select(postgres, f"select count(*), {', '.join(each)} from rankmart__evaluations")

    pausing_shop.dbt("build", variables=on(1, accept=True))
    for model, when in [
        ("rankmart__estimates", "after"),
        ("rankmart__evaluations", "before"),
        ("rankmart__evaluations", "after"),
    ]:
        build = paused(pausing_shop, postgres, model, when, 3)
        build.send_signal(signal.SIGTERM)
        finished(build)
        select(postgres, "select pg_advisory_unlock(1)")
        assert counts() == [(1, 1, 1, 1, 1, 0)], (model, when)
        assert select(
            postgres,
            "select settings.as_of_date, gate.as_of_date"
            " from rankmart__settings as settings, rankmart__gate as gate",
        ) == [(date(2026, 1, 3), date(2026, 1, 1))]
    pausing_shop.dbt("build", variables=on(3), ok=False)
    assert counts() == [(2, 2, 2, 2, 2, 1)]


def test_a_slow_slide_shows_against_an_earlier_week(shop, postgres):
    """Each night loses 0.025, which is within the limit of 0.05."""
    shop.add_tables(own_runs=runs({day: 2 * (day - 1) for day in range(1, 10)}))
    shop.add_vars(rankmart_reference="7d")
    shop.dbt("build", variables=on(1, accept=True))
    shop.dbt("build", variables=on(3))
    said = shop.dbt("build", variables=on(9), ok=False)
    assert "0.2000 worse than for live in evaluation 1" in said
