"""The page and the sheets, as raters use them."""

import json
import zipfile
from pathlib import Path

import polars as pl
import pytest

import rankmart
from support.browser import chromium
from support.commands import cli, refusal, values, write
from support.llm_server import Response
from support.search_stand_ins import StandIn

HOSTILE = "</script><img src=x onerror=alert(1)>"
QUERIES = {f"0{n}": f"کفش ورزشی مردانه {n} {HOSTILE}" for n in range(12)}
TITLES = {"a": "=Good", "b": "Poor", "c": "Fine", "d": "Bad"}
GRADES = {"=Good": 3, "Poor": 0, "Fine": 2, "Bad": 0}


@pytest.fixture
def pictures():
    with StandIn(lambda server, request: Response(b"")) as server:
        yield server


@pytest.fixture(autouse=True)
def evaluation(own_folder, pictures):
    rankmart.evaluate(
        runs={
            "oldsystem": dict.fromkeys(QUERIES, ("b", "d")),
            "newsystem": dict.fromkeys(QUERIES, ("a", "c")),
        },
        judgments={"contrary": {q: {"a": 1, "b": 3, "c": 1, "d": 2} for q in QUERIES}},
        queries=pl.DataFrame({"query_id": list(QUERIES), "query_text": list(QUERIES.values())}),
        docs=pl.DataFrame(
            {
                "doc_id": list(TITLES),
                "title": list(TITLES.values()),
                "margin": "secret",
                "brand": HOSTILE,
            }
            | {"photo": f"{pictures.url}/shoe.png"}
        ),
        metric="dcg@2",
        doc_column=["title", "brand", "photo", "margin"],
    )
    write("guide.txt", f"Sandals are shoes. {HOSTILE}")


def test_grading_by_keyboard_across_a_reload_gives_a_verdict():
    cli(
        "audit",
        "--budget",
        48,
        "-o",
        "round.html",
        "--guidelines",
        "guide.txt",
        "--field",
        "title",
        "--field",
        "Brand",
    )
    source = Path("round.html").read_text(encoding="utf-8")
    assert not [word for word in ("oldsystem", "contrary", "secret", "shoe.png") if word in source]

    with chromium() as browser:
        context = browser.new_context(viewport={"width": 360, "height": 640})
        page = context.new_page()
        page.goto(Path("round.html").absolute().as_uri())
        page.click("#start")
        assert "your name" in page.inner_text("#problem")
        page.keyboard.type("rater one\n")
        assert HOSTILE in page.inner_text("#query") and HOSTILE in page.inner_text("#guide")
        assert page.eval_on_selector("#query", "e => getComputedStyle(e).direction") == "rtl"
        assert page.locator("img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 360

        def grade(n):
            for _ in range(n):
                page.keyboard.press(str(GRADES[page.inner_text(".title")]))

        page.keyboard.press("1")
        page.keyboard.press("u")
        page.keyboard.press("n")
        page.keyboard.type("size 3?\n")
        page.keyboard.press("Shift+?")
        grade(23)
        page.close()
        page = context.new_page()
        page.goto(Path("round.html").absolute().as_uri())
        page.get_by_text("Go on as rater one, with 24 done").click()
        page.reload()
        assert page.inner_text("#count") == "24 of 48 done"
        grade(24)
        assert page.is_visible("#done")
        with page.expect_download() as download:
            page.click("#save")
        assert download.value.suggested_filename == "round-rater-one.json"
        download.value.save_as("one.json")

    rows = json.loads(Path("one.json").read_text(encoding="utf-8"))
    assert (rows[0]["grade"], rows[0]["note"]) == ("?", "size 3?")
    other = [row | {"rater": "two"} for row in rows]
    other[1]["grade"] = "1"
    write("two.json", json.dumps(other))
    said = cli(
        "build",
        "--audit",
        "one.json",
        "--audit",
        "two.json",
        "--metric",
        "dcg@2",
        "--grade-map",
        "1=0,2=1,3=2",
    )
    assert "newsystem is better than oldsystem on dcg@2, corrected by the audit" in said.stdout
    assert "The raters differ on 1 of the 47 pairs" in said.stderr
    disputed = (rows[1]["query_id"], rows[1]["doc_id"])
    assert values("select query_id, doc_id, rater, grade from rankmart__disputes order by 3") == [
        (*disputed, "rater one", int(rows[1]["grade"])),
        (*disputed, "two", 1),
    ]
    cli("build", "--qrels", "one.json", "--metric", "dcg@2")
    assert values("select count(*) from rankmart__labels where label_source = 'gold'") == [(47,)]


def test_images_are_requested_only_when_asked_for(pictures):
    cli("queue", "-o", "plain.html")
    cli("queue", "-o", "pictures.html", "--image-field", "photo")
    assert "Only the page" in refusal("queue", "--image-field", "photo")
    with chromium() as browser:
        page = browser.new_page()
        for name, expected in [("plain.html", []), ("pictures.html", ["/shoe.png"])]:
            page.goto(Path(name).absolute().as_uri())
            page.keyboard.type("a rater\n")
            page.evaluate("Promise.allSettled([...document.images].map((image) => image.decode()))")
            assert [request.path for request in pictures.take()] == expected


def test_a_workbook_has_the_scale_and_comes_back_with_doubts():
    cli("queue", "--size", 3, "-o", "queue.xlsx", "--guidelines", "guide.txt")
    with zipfile.ZipFile("queue.xlsx") as book:
        assert b'<formula1>"3,2,1,0,?"</formula1>' in book.read("xl/worksheets/sheet1.xml")
    guide = pl.read_excel("queue.xlsx", sheet_name="how to grade", has_header=False).to_series()
    assert guide[0].startswith("3 Exact") and guide[-1].startswith("Sandals")

    sheet = pl.read_excel("queue.xlsx", infer_schema_length=0, drop_empty_cols=False)
    sheet.with_columns(grade=pl.Series(["2", "?", None]), note=pl.lit("hm")).write_excel(
        "back.xlsx"
    )
    assert "2 rows with a blank grade or a ?" in cli("build", "--qrels", "back.xlsx").stderr
    gold = "select query_id, doc_id, grade from rankmart__labels where label_source = 'gold'"
    assert values(gold) == [(*sheet.row(0)[:2], 2)]
