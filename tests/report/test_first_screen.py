"""The page leads with the answer, and its parts follow the reader's choices."""

import re
from contextlib import chdir
from pathlib import Path

import polars as pl
import pytest
from playwright.sync_api import expect

import rankmart
from rankmart.cli.report import DEFAULT_FOLDER
from support.reports import drawn, summary

PHONE = {"width": 360, "height": 640}
IDS = [f"q{n}" for n in range(40)]
PERSIAN = "Samsung Galaxy گوشی موبایل"
DATES = ["2026-01-05", "2026-01-06", "2026-01-09"]


@pytest.fixture(scope="module")
def nights(tmp_path_factory):
    """`new` is better, and lacks one query. Four judges split evenly on the document c."""
    runs = {"old": dict.fromkeys(IDS, ("b", "c", "a")), "new": dict.fromkeys(IDS[1:], ("a", "c"))}
    votes = {
        f"judge{n}": {q: {"a": 2, "b": 1, "c": n % 2} for q in IDS} | {"q7": {"a": 0, "c": n % 2}}
        for n in range(4)
    }
    with chdir(tmp_path_factory.mktemp("nights")):
        for date in [*DATES, DATES[-1]]:
            rankmart.evaluate(
                runs=runs,
                qrels={q: {"a": 3, "b": 0} for q in IDS},
                judgments=votes,
                queries=pl.DataFrame({"query_id": IDS, "query_text": [*IDS[:-1], PERSIAN]}),
                metric=["ndcg@3", "mrr", "rbp_residual"],
                aggregate="majority",
                min_kappa=0.9,
                max_drop=0.5,
                reference=None if date == DATES[0] else 1,
                as_of=date,
            )
        rankmart.write_report(".")
        return Path.cwd()


def test_a_phone_shows_the_answer_the_trust_and_the_next_step(demo, trec, nights, open_report):
    for folder in (demo / DEFAULT_FOLDER, trec, nights):
        page = open_report(folder, viewport=PHONE)
        parts = [page.locator(f"{part}:visible") for part in ("h1", ".trust", ".next")]
        tops = [part.bounding_box()["y"] for part in parts]
        assert tops == sorted(tops)
        expect(parts[-1].locator("h2")).to_be_in_viewport(ratio=1)


def test_judges_that_fail_a_rule_are_a_warning_and_block_the_advice(nights, open_report):
    page = open_report(nights)
    expect(page.locator("h1:visible")).to_contain_text("new is better than old")
    trust = page.inner_text(".trust:visible")
    assert re.search("check of the judges .*judge0.* failed", trust) and "No check" not in trust
    expect(page.locator(".next:visible")).to_contain_text("Do not ship new yet")


def test_a_card_counts_the_queries_as_its_tally_does(nights, open_report):
    card = open_report(nights).locator(".card:visible")
    assert sum(map(int, re.findall(r"\d+", card.locator(".tally").inner_text()))) == 40
    expect(card).to_contain_text(
        "40 of 40 queries count. A run has no rows for 1 of them, which scores 0"
    )


def test_the_trend_the_title_the_trust_and_the_order_follow_the_metric(nights, open_report):
    assert sorted({row["as_of_date"] for row in summary(nights)["trend"]}) == DATES
    assert summary(nights)["history"][0]["as_of_date"] == DATES[0]
    page = open_report(nights)
    chart = drawn(page, "#history")
    expect(chart.locator(".role-mark.mark-symbol path")).to_have_count(2 * len(DATES))
    expect(chart).to_contain_text("Jan 09")
    delta = page.locator("#query-table [data-key=delta]")
    expect(delta).to_have_attribute("aria-sort", "ascending")

    page.select_option("#metric", "rbp_residual")
    expect(chart).to_contain_text("rbp_residual")
    expect(delta).to_have_attribute("aria-sort", "descending")
    assert "better" not in page.title()
    page.select_option("#metric", "mrr")
    assert "mrr can also count results below" in page.text_content(".trust:visible")


def test_the_address_follows_the_reader(nights, open_report):
    page = open_report(nights)
    page.locator("#judges").evaluate("(section) => section.scrollIntoView()")
    expect(page).to_have_url(re.compile(r"#judges\?"))
    page.fill("#search", "a pasted search")
    page.click("#theme")
    page.go_back()
    assert "report.html" in page.url
    expect(page.locator("#search")).to_have_value("")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    shared = open_report(nights, "#" + page.url.partition("#")[2])
    expect(shared.locator("html")).to_have_attribute("data-theme", "dark")


def test_links_open_what_they_name(nights, open_report):
    page = open_report(nights)
    page.locator("#gate details").evaluate_all("(all) => all.forEach((d) => (d.open = true))")
    page.locator("#gate a", has_text="old").first.click()
    expect(page.locator("#system")).to_have_value("old")
    expect(page.locator(".sides h4")).to_contain_text(["old"])

    page.locator("#disagreements a").first.click()
    expect(page.locator("#detail h3")).to_have_text("q7")
    expect(page.locator("#detail [data-doc=c]").first).to_contain_text("The votes are tied")

    page.fill("#search", "samsung")
    expect(page.locator("#detail h3 bdi")).to_have_css("direction", "rtl")
