"""The page in real Chromium."""

import re
from pathlib import Path

from playwright.sync_api import expect

import rankmart
from rankmart.cli.report import DEFAULT_FOLDER
from rankmart.report import drilldown
from rankmart.report.wording import FINDINGS
from support.commands import cli, values, write
from support.reports import HOSTILE, NEW, drawn

expect.set_options(timeout=30_000)
QUERIES = "#query-table tbody button"


def sections(page):
    return page.locator("nav a").all_inner_texts()


def side(page, number):
    return page.locator(".sides > div").nth(number)


def test_one_click_leads_from_the_verdict_to_the_worst_query(demo, open_report):
    db = ("--db", demo / "rankmart.duckdb")
    losses = values(
        "select query_id, query_text, delta from rankmart__query_deltas"
        " join rankmart__queries using (query_id)"
        " where system_name = 'bm25_title' and metric = 'ndcg@10' and delta < 0 order by delta",
        *db,
    )
    page = open_report(demo / DEFAULT_FOLDER)
    assert sections(page) == [
        "Scores",
        "Segments",
        "Queries",
        "Judges",
        "Disagreements",
        "Reproduce",
    ]
    expect(page.get_by_role("heading", name="hybrid is better than bm25")).to_be_in_viewport()
    expect(page.locator(".trust > p:visible", has_text="automatic judges")).to_be_in_viewport()

    page.locator(".card:visible", has_text="bm25_title").get_by_role("link", name="worse").click()
    expect(page.locator(QUERIES)).to_have_text([text for _, text, _ in losses])
    worst, text, delta = losses[0]
    expect(page.locator("#detail h3")).to_have_text(text)
    expect(page.locator("#detail h3")).to_be_in_viewport()
    expect(page.locator("#detail .facts")).to_contain_text(f"{delta:.4f} ndcg@10")
    for number, system in enumerate(["bm25", "bm25_title"]):
        shown = side(page, number).locator(".result")
        results = values(
            "select doc_id, grade, label_source from rankmart__results"
            f" where system_name = '{system}' and query_id = '{worst}' order by rank",
            *db,
        )
        expect(shown.locator(".grade")).to_have_text([str(grade) for _, grade, _ in results])
        expect(shown.locator(".about")).to_contain_text([f"{d}{s} label" for d, _, s in results])

    page.keyboard.press("ArrowDown")
    expect(page.locator("#detail h3")).to_have_text(losses[1][1])
    shared = open_report(demo / DEFAULT_FOLDER, "#" + page.url.partition("#")[2])
    expect(shared.locator("#detail h3")).to_have_text(losses[1][1])


def test_searching_sorting_and_the_chart(demo, open_report):
    page = open_report(demo / DEFAULT_FOLDER)
    worst = page.locator(QUERIES).first.inner_text()
    page.locator("#query-table").get_by_role("button", name="Delta").click()
    expect(page.locator(QUERIES).last).to_have_text(worst)
    expect(page.locator("#detail h3")).not_to_have_text(worst)
    drawn(page, "#deltas").locator(".mark-rect path").first.click(force=True)
    expect(page.locator("#detail h3")).to_have_text(worst)

    page.keyboard.press("/")
    page.keyboard.type("BACK chair")
    expect(page.locator(QUERIES)).to_have_text(["chair for back pain"])
    # Typed with the Arabic kaf, where the query has the Persian one.
    page.fill("#search", "كفش ورزشي")
    expect(page.locator("#detail h3")).to_contain_text("کفش ورزشی")
    expect(page.locator("#detail .title").first).to_have_css("direction", "rtl")
    page.fill("#search", "no such query")
    expect(page.locator("#detail")).to_have_text("No query matches.")

    page.select_option("#metric", "mrr")
    expect(page.locator("#scores thead:visible")).to_contain_text("mrr")
    page.locator("#segments tr:visible", has_text="brand").get_by_role("link").last.click()
    expect(page.locator("#found")).to_have_text("13 of 66 queries")
    expect(page.locator("#detail .facts")).to_contain_text("mrr")


def test_kappa_is_charted_against_tau(dl2019, open_report):
    runs = [word for run in sorted((dl2019 / "runs").iterdir())[::12] for word in ("--run", run)]
    labels = ("--qrels", dl2019 / "qrels.txt", "--judgments", dl2019 / "judges")
    cli("evaluate", *runs, *labels, "--metric", "ndcg@10", "--output", ".")
    page = open_report(Path.cwd())
    expect(drawn(page, "#agreement").locator(".role-mark.mark-symbol path")).to_have_count(5)


def test_37_systems_with_judges_and_an_audit(trec, open_report):
    page = open_report(trec)
    assert sections(page) == ["Gate", "Scores", "Queries", "Judges", "Disagreements", "Reproduce"]
    expect(page.locator(".gate:visible", has_text="Gate: fail")).to_be_in_viewport()
    ((winner,),) = values(
        "select arg_max(system_name, delta) from rankmart__comparisons"
        " where metric = 'ndcg@10' and verdict = 'better'",
        *("--db", trec / "rankmart.duckdb"),
    )
    expect(page.locator("h1:visible span").first).to_have_text(
        f"{winner} is better than bm25base_p"
    )
    expect(page.locator(".card h2:visible").first).to_have_text(winner)
    scores = page.locator("#scores table:visible").first
    expect(scores.locator("tbody").get_by_text("by the labels")).to_have_count(37 + 36)
    scores.get_by_role("button", name="Delta").click()
    expect(scores.locator("tbody th").nth(0)).to_have_text("UNH_exDL_bm25")
    # Gold covers the systems unevenly, so there is no tau to chart.
    expect(page.locator("#agreement")).to_have_count(0)
    expect(page.locator(".matrix")).to_have_count(5)

    scores.get_by_role("link", name="idst_bert_p1").click()
    expect(page.locator("#system")).to_have_value("idst_bert_p1")
    page.fill("#search", "goldfish")
    expect(page.locator("#detail h3")).to_have_text("do goldfish grow")
    expect(side(page, 1).locator(".result").first.locator(".vote")).to_have_count(4)


def test_users_text_shows_as_typed(shop, open_report):
    page = open_report(shop)
    assert sections(page)[-5:] == ["Pairwise", "Judges", "Disagreements", "Cost", "Reproduce"]
    expect(page.locator("h1:visible")).to_contain_text(NEW)
    page.locator("#segments tr:visible", has_text=HOSTILE).get_by_role("link").click()
    expect(page.locator("#segment")).to_have_value(f"shelf: {HOSTILE}")
    page.fill("#search", "<img")
    expect(page.locator(QUERIES)).to_have_text([HOSTILE])
    expect(page.locator("#detail h3")).to_have_text(HOSTILE)
    expect(side(page, 0).locator(".result").first).to_contain_text("dropped")
    expect(side(page, 1).locator(".title").first).to_have_text(f"c {HOSTILE}")
    expect(side(page, 1).locator(".reason").first).to_have_text(HOSTILE)
    expect(page.locator(".preference")).to_contain_text("By checksum.")
    drawn(page, "#deltas").locator(".mark-rect path").last.hover(force=True)
    expect(page.locator("#vg-tooltip-element")).to_contain_text(HOSTILE)
    assert page.locator("img").count() == 0

    page.fill("#search", "sofa")
    expect(page.locator("#query-table tbody td")).to_have_text(["sofa", "1.0000", "-", "-"])
    expect(side(page, 1)).to_contain_text("The engine failed")


def test_themes_at_phone_width(trec, shop, open_report):
    for folder in (trec, shop):
        page = open_report(folder, viewport={"width": 360, "height": 740}, color_scheme="dark")
        bar = drawn(page, "#deltas").locator(".mark-rect").last.locator("path").first
        expect(bar).to_have_attribute("fill", "rgb(255, 157, 87)")
        page.click("#theme")
        expect(bar).to_have_attribute("fill", "rgb(173, 68, 0)")
        page.evaluate("document.querySelectorAll('details').forEach((d) => (d.open = true))")
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_capped_page_says_so(demo, open_report, tmp_path, monkeypatch):
    monkeypatch.setattr(drilldown, "MAX_BYTES", 30_000)
    rankmart.write_report(tmp_path, db=demo / "rankmart.duckdb")
    page = open_report(tmp_path)
    expect(page.locator("#cap")).to_contain_text(re.compile(r"\d+ of 66 queries that moved most"))
    page.fill("#search", "couch")
    expect(page.locator("#detail")).to_contain_text("left out to keep this file small")


def test_judges_alone(dl2019, open_report, tmp_path):
    cli("evaluate", "--qrels", dl2019 / "qrels.txt", "--judgments", dl2019 / "judges", "-o", ".")
    page = open_report(tmp_path)
    assert sections(page) == ["Judges", "Disagreements", "Reproduce"]
    expect(page.locator("#judges tbody tr").first.locator("td").last).to_have_text("-")


def test_one_system_alone(open_report, tmp_path):
    write("qrels.txt", "q1 0 a 3\nq2 0 a 3")
    write("only.run", "q1 Q0 a 1 1.0 only")
    cli("evaluate", "--qrels", "qrels.txt", "--run", "only.run", "--output", ".")
    page = open_report(tmp_path)
    expect(page.locator("h1:visible")).to_have_text("only scores 0.5000 on ndcg@10")
    expect(page.locator("#query-table tbody td")).to_have_text(["q2", "0.0000", "q1", "1.0000"])
    expect(page.locator(".sides > div")).to_contain_text(["No results."])


def view(page):
    controls = page.eval_on_selector_all("select, input", "all => all.map((each) => each.value)")
    return (
        page.locator("main table:visible, #detail, h1:visible").all_inner_texts(),
        controls,
    )


def test_the_address_reopens_the_view_after_every_control(demo, open_report):
    page, other = (open_report(demo / DEFAULT_FOLDER) for _ in range(2))
    views = [view(page)]
    for step in (
        lambda: page.select_option("#metric", "mrr"),
        lambda: page.locator("#scores table:visible").get_by_role("button", name="Delta").click(),
        lambda: page.locator("#query-table").get_by_role("button", name="Baseline").click(),
        lambda: page.locator(QUERIES).nth(3).click(),
        lambda: page.select_option("#system", "bm25_title"),
        lambda: page.select_option("#segment", "language: fa"),
        lambda: page.select_option("#outcome", "t"),
        lambda: page.fill("#search", "ی"),
        lambda: page.locator(".card:visible").get_by_role("link", name="worse").first.click(),
    ):
        step()
        views.append(view(page))
        assert views[-1] != views[-2]
        other.goto("about:blank")
        other.goto(page.url)
        assert view(other) == views[-1]
    assert views[4][0][-1].split("\n")[0] == views[5][0][-1].split("\n")[0], "The query is kept."
    for earlier in views[-2::-1]:
        page.go_back()
        assert view(page) == earlier
    unknown = open_report(demo / DEFAULT_FOLDER, "#queries?query=nothing")
    expect(unknown.locator("#detail")).to_have_text("No query here has the id nothing.")


def test_no_two_parts_disagree_under_any_metric(demo, open_report):
    page = open_report(demo / DEFAULT_FOLDER)
    compared = values(
        "select metric, system_name, verdict, delta, p_adjusted, losses from rankmart__comparisons",
        *("--db", demo / "rankmart.duckdb"),
    )
    for metric, system, verdict, delta, p, losses in compared:
        page.select_option("#metric", metric)
        card = page.locator(".card:visible", has=page.get_by_role("heading", name=system))
        row = page.locator("#scores table:visible tr", has_text=system)
        for part in (card, row):
            assert f"{round(delta, 4) + 0.0:+.4f}" in part.inner_text()
        assert f"{p:.4f}" in row.inner_text()
        assert verdict in card.inner_text().lower()
        assert FINDINGS[verdict][2] in page.inner_text("h1:visible")
        page.select_option("#system", system)
        page.select_option("#outcome", "l")
        assert page.inner_text("#found") == f"{losses} of 66 queries"
        assert page.title().startswith(page.inner_text("h1:visible span"))
    trust = page.inner_text(".trust:visible")
    assert "--" not in trust
    assert re.search(r"hybrid's results, \d+% come from automatic judges", trust)


def test_persian_words_however_they_are_joined_and_a_tap_on_a_phone(demo, open_report):
    page = open_report(demo / DEFAULT_FOLDER, viewport={"width": 360, "height": 640})
    for typed in ("لپ\u200cتاپ دانشجویی", "لپتاپ دانشجویی"):
        page.fill("#search", typed)
        expect(page.locator(QUERIES)).to_have_text(["لپ تاپ دانشجویی"])
    page.fill("#search", "")
    page.locator(QUERIES).nth(2).click()
    expect(page.locator("#detail h3")).to_be_in_viewport()
    expect(page.locator("#detail")).to_contain_text("Lists are cut at rank 10")
    expect(page.locator("#detail .fields").first).to_contain_text("brand: ")


def test_a_ranking_beside_an_answer_has_dropped_nothing(open_report, tmp_path):
    write(
        "two_eval.py",
        """
from rankmart.evals import Case, evaluate
cases = [Case(id="q", input="sofa", relevance={"a": 2})]
evaluate(name="ranks", cases=cases, task=lambda query: ["a"])
evaluate(name="answers", cases=cases, task=str.upper, scorers={"size": len}, ranking=False)
""",
    )
    cli("run", "--output", ".")
    detail = open_report(tmp_path).inner_text("#detail")
    assert "SOFA" in detail and "dropped" not in detail
