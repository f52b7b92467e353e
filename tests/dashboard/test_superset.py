"""The bundle in a real Superset, on the DuckDB copy and on Postgres."""

import os
import subprocess
from datetime import UTC, date, datetime
from pathlib import Path

import pytest
from playwright.sync_api import expect

from support.commands import cli, values
from support.consumer import Consumer
from support.dashboards import FALLEN, WORST, evaluate_night, evaluate_release
from support.superset import BIN, import_bundle, signed_in

pytestmark = pytest.mark.superset
EMPTY = "No results were returned"
SEGMENTS = "Segments, largest fall first. Click one to filter the queries"


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    expect.set_options(timeout=45_000)
    with signed_in(tmp_path_factory.mktemp("superset")) as opened:
        yield opened
    expect.set_options(timeout=None)


def chart(page, title):
    heading = page.get_by_role("link", name=title, exact=True)
    return page.locator(".dashboard-component-chart-holder", has=heading)


def first_row(page, title):
    return chart(page, title).locator("tbody tr").first.locator("td")


def column(page, title, number):
    return chart(page, title).locator(f"tbody td:nth-child({number})")


def options_of(page, name):
    page.wait_for_load_state("networkidle")
    page.get_by_role("combobox", name=name).click(force=True)
    return page.locator(".ant-select-dropdown:visible .ant-select-item-option")


def choose(page, **choices):
    for name, value in choices.items():
        options_of(page, name).get_by_text(value, exact=True).click()
        page.keyboard.press("Escape")
        expect(page.locator(".ant-select-dropdown:visible")).to_have_count(0)
    page.get_by_role("button", name="Apply filters").click()


def import_dashboard(page, target, location):
    # A dashboard that is still open would write its old colours over those of the import.
    page.goto("about:blank")
    cli("dashboard", "--output", "bundle.zip", *location)
    return import_bundle(page, Path("bundle.zip"), "unused" * (target == "postgres"))


def open_and_see_every_chart(page, path, picture, n_empty=0):
    replies = []
    page.on("response", lambda reply: "/chart/data" in reply.url and replies.append(reply))
    page.goto(path)
    charts = page.locator(".dashboard-component-chart-holder")
    expect(charts.first).to_be_visible()
    for each in charts.all():
        drawn = each.locator("canvas, tbody td").or_(each.get_by_text(EMPTY))
        expect(drawn.first).to_be_visible()
    assert [reply.url for reply in replies if not reply.ok] == []
    assert page.locator(".ant-alert-error").count() == 0
    if folder := os.environ.get("RANKMART_SCREENSHOTS"):
        page.wait_for_timeout(3000)
        page.screenshot(path=Path(folder, f"{picture}.png"))
    assert charts.filter(has_text=EMPTY).count() == n_empty


@pytest.mark.parametrize("target", ["duckdb", "postgres"], indirect=True)
def test_one_live_system_and_then_a_second_suite(page, target):
    location, keywords = (), {}
    if target == "postgres":
        shop = Consumer(target, bare=True)
        shop.set_vars(rankmart_features="all")
        location, keywords = shop.location, shop.keywords
    for day in (1, 2, 3):
        evaluate_night(day, **keywords)
    path = import_dashboard(page, target, location)
    open_and_see_every_chart(page, path, f"one-system-{target}")
    see_the_fall(page)

    evaluate_release(**keywords)
    # The copy of the tables is a new file, which Superset opens at its next query.
    assert import_dashboard(page, target, location) == path
    # Only the nightly suite has an earlier date, against which results can have moved.
    open_and_see_every_chart(page, path, f"two-suites-{target}", n_empty=1)
    see_the_release(page, location)

    page.goto(path)
    expect(first_row(page, "Headline").nth(4)).to_have_text("ndcg@10")
    choose(page, Suite="nightly")
    expect(first_row(page, "Headline").nth(3)).to_have_text("live")
    for title in ("Click-through rate", "Abandonment"):
        expect(chart(page, title)).to_contain_text(EMPTY)
    expect(options_of(page, "Metric")).to_have_text(["Main metric", "mrr"])
    page.keyboard.press("Escape")


def see_the_fall(page):
    age = f"{(datetime.now(UTC).date() - date(2026, 1, 3)).days} days"
    # Of 240 queries, 8 lose a half and one loses three quarters.
    score, change = f"{1 - 4.75 / 240:.4f}", f"-{4.75 / 240:.4f}"
    headline = ["2026-01-03", age, "Fail", "live", "mrr", score, change, "worse", "2026-01-02"]
    expect(first_row(page, "Headline")).to_have_text(headline)
    fallen = f"department: {FALLEN}"
    expect(first_row(page, SEGMENTS)).to_have_text(
        [fallen, "live", "worse", "0.5000", "-0.5000", "8"]
    )
    expect(column(page, "Worst queries", 1)).to_have_count(9)
    expect(first_row(page, "Worst queries").first).to_have_text(WORST)
    expect(chart(page, "What to fix first, in the last evaluation")).to_contain_text(WORST)
    expect(page.locator(".dashboard-content td", has_text="N/A")).to_have_count(0)

    first_row(page, SEGMENTS).first.click()
    expect(column(page, "Worst queries", 4)).to_have_text([fallen] * 8)
    first_row(page, SEGMENTS).first.click()
    expect(column(page, "Worst queries", 1)).to_have_count(9)

    choose(page, Date="2026-01-02")
    expect(first_row(page, "Headline").nth(2)).to_have_text("Pass")


def see_the_release(page, location):
    def means(metric, systems="%"):
        found = values(
            f"select mean from rankmart__trend where suite = 'release' and metric = '{metric}'"
            f" and dimension = 'all' and system_name like '{systems}' order by mean desc",
            *location,
        )
        return [f"{mean:.4f}" for (mean,) in found]

    expect(column(page, "Systems", 3)).to_have_text(means("ndcg@10"))
    expect(chart(page, "Systems").locator("tr", has_text="hybrid")).to_contain_text("baseline")
    expect(page.locator(".dashboard-content td", has_text="N/A")).to_have_count(0)
    expect(chart(page, "What limits trust")).to_contain_text("The mock judge was used")
    choose(page, Metric="precision@5", System="hybrid")
    expect(column(page, "Systems", 3)).to_have_text(means("precision@5", "hybrid"))
    expect(chart(page, "Gate").locator("tr", has_text="bm25").first).to_contain_text("fail")
    page.reload()
    expect(column(page, "Systems", 3)).to_have_text(means("precision@5", "hybrid"))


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
