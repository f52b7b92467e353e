"""The bundle in a real Superset, on the DuckDB copy and on Postgres."""

import os
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

import rankmart
from support.commands import cli, values
from support.consumer import Consumer
from support.search_servers import demo_file
from support.superset import BIN, import_bundle, signed_in

pytestmark = pytest.mark.superset
N_DAYS = int(os.environ.get("RANKMART_DASHBOARD_DAYS", 3))


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    with signed_in(tmp_path_factory.mktemp("superset")) as opened:
        yield opened


def chart(page, title):
    return page.locator(
        ".dashboard-component-chart-holder", has=page.get_by_text(title, exact=True)
    )


def choose(page, name, value):
    page.get_by_role("combobox", name=name).click(force=True)
    page.locator(".ant-select-dropdown:visible").get_by_text(value, exact=True).click()
    page.keyboard.press("Escape")


@pytest.mark.parametrize("target", ["duckdb", "postgres"], indirect=True)
def test_every_chart_draws_the_tables_figures(page, target):
    location = ()
    if target == "duckdb":
        rankmart.demo(days=N_DAYS, with_clicks=True)
    else:
        shop = Consumer(target, bare=True)
        location = shop.location
        given = {kind: demo_file(kind) for kind in ("runs", "qrels", "queries", "docs", "clicks")}
        for day in (2, 3):
            settings = {"as_of": f"2026-01-0{day}", "sample": 60, "seed": day, "max_drop": 0.01}
            rankmart.evaluate(**given, **settings, judge="mock", stratify="intent", **shop.keywords)
    cli("dashboard", "--output", "bundle.zip", *location)
    path = import_bundle(page, Path("bundle.zip"), "unused" * (target == "postgres"))

    replies = []
    page.on("response", lambda reply: "/chart/data" in reply.url and replies.append(reply))
    page.goto(path)
    charts = page.locator(".dashboard-component-chart-holder")
    expect(charts).to_have_count(12, timeout=120_000)
    for each in charts.all():
        expect(each.locator("canvas, tbody td").first).to_be_visible(timeout=120_000)
    assert [reply.url for reply in replies if not reply.ok] == []
    assert page.locator(".ant-alert-error").count() == 0
    if picture := os.environ.get("RANKMART_SCREENSHOT"):
        page.wait_for_timeout(3000)
        page.screenshot(path=f"{picture}-{target}.png")

    def figures(day, metric, systems="%"):
        found = values(
            f"select mean from rankmart__trend where as_of_date = '{day}' and metric = '{metric}'"
            f" and dimension = 'all' and system_name like '{systems}' order by mean desc",
            *location,
        )
        return [f"{mean:.4f}" for (mean,) in found]

    means = chart(page, "Verdicts").locator("tbody td:nth-child(3)")
    expect(means).to_have_text(figures(f"2026-01-{N_DAYS if not location else 3:02}", "ndcg@10"))
    for name, value in [("Date", "2026-01-02"), ("Metric", "mrr"), ("System", "hybrid")]:
        choose(page, name, value)
    replies.clear()
    page.get_by_role("button", name="Apply filters").click()
    expect(means).to_have_text(figures("2026-01-02", "mrr", "hybrid"), timeout=120_000)
    page.wait_for_load_state("networkidle")
    data = [row for reply in replies for row in reply.json()["result"][0]["data"]]
    drawn = [
        row[f"hybrid__yhat{end}"]
        for row in data
        if "hybrid__yhat" in row
        for end in ("_lower", "", "_upper")
    ]
    trend = "select ci_low, mean, ci_high from rankmart__trend where dimension = 'all'"
    rows = values(
        f"{trend} and metric = 'mrr' and system_name = 'hybrid' order by as_of_date", *location
    )
    assert drawn == pytest.approx([figure for row in rows for figure in row])


def test_duckdb_1_opens_the_export():
    cli("demo")
    cli("export", "--output", "copy.duckdb")
    script = (
        "import duckdb; client = duckdb.connect('copy.duckdb', read_only=True);"
        "print(duckdb.__version__[0], client.sql('from rankmart__query_facts').shape[0])"
    )
    done = subprocess.run(
        [BIN / "python", "-c", script], capture_output=True, text=True, check=True
    )
    assert done.stdout.split() == ["1", str(3 * 66)]
