"""Raters answer on the team's scale, keep their own work, and cannot grade a result unseen."""

import json
import re
import shlex
import shutil
import subprocess
import zipfile
from contextlib import contextmanager
from pathlib import Path

import polars as pl
import pytest
from playwright.sync_api import expect

import rankmart
from support.browser import chromium
from support.commands import cli, values, write

IDS = ["007", "1e5", "3", "4"]
ESCI = "E=3,S=2,C=1,I=0"
GUIDE = "# Rules\n\n- **Sandals** are shoes.\n\n| Case | Grade |\n|---|---|\n| A sock | C |"
ADDED = "select grade from rankmart__labels where doc_id <> 'a' order by query_id, doc_id"


def evaluate(label, **settings):
    docs = {"doc_id": ["a", "b", "c"], "title": "Nike Air کفش ورزشی", "text": "A line.\n" * 200}
    rankmart.evaluate(
        runs={"old": dict.fromkeys(IDS, ("b", "a")), "new": dict.fromkeys(IDS, ("a", "c"))},
        qrels=pl.DataFrame({"query_id": IDS, "doc_id": "a", "grade": label}),
        queries=pl.DataFrame({"query_id": IDS, "query_text": "Nike کفش"}),
        docs=pl.DataFrame(docs | {"sizes": [["40", "41"]] * 3}),
        doc_column=["title", "text", "sizes"],
        test="t",
        **settings,
    )
    write("guide.md", GUIDE)


@contextmanager
def opened(rater):
    cli("queue", "-o", "queue.html", "--guidelines", "guide.md")
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 360, "height": 640}, has_touch=True)
        page.goto(Path("queue.html").absolute().as_uri())
        page.keyboard.type(f"{rater}\n")
        yield page


def saved(page):
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(download.value.suggested_filename)
    return download.value.suggested_filename


def test_two_raters_on_one_computer_answer_in_the_teams_letters():
    evaluate("E", grade_map=ESCI)
    with opened("Rater One") as page:
        expect(page.locator("#grades b")).to_have_text(["I", "C", "S", "E", "?"])
        page.keyboard.type("ss")
        expect(page.locator("#saved")).to_have_text("2 answers are not in a saved file yet.")
        first = saved(page)
        expect(page.locator("#saved")).to_contain_text(f"Saved as {first}")

        page.click("#switch")
        page.keyboard.type("Rater Two\n")
        expect(page.locator("#count")).to_have_text("0 of 8 done")
        second = saved(page)
        page.click("#switch")
        page.keyboard.type("rater one\n")
        expect(page.locator("#count")).to_have_text("2 of 8 done")

    assert [row["grade"] for row in json.loads(Path(second).read_text())] == [None] * 8
    assert "has no grades yet" in cli("build", "--audit", second).stderr
    assert "has no grades yet" in cli("build", "--qrels", first, "--qrels", second).stderr
    assert values(ADDED) == [(2,), (2,)]


def test_a_slip_grades_nothing_and_a_long_result_can_be_read():
    evaluate("yes", grade_map="yes=1,y=1,no=0")
    with opened("a rater") as page:
        expect(page.locator("#grades b")).to_have_text(["no", "yes", "?"])
        for part in ("#query", ".title"):
            expect(page.locator(part)).to_have_css("direction", "rtl")
        expect(page.locator("#result")).to_contain_text("sizes: 40, 41")
        expect(page.locator(".guidelines li strong")).to_have_text("Sandals")

        page.locator("#grades [value=yes]").dblclick()
        page.keyboard.press("Space")
        expect(page.locator(".title")).not_to_be_in_viewport()
        expect(page.locator("#query")).to_be_in_viewport(ratio=1)
        expect(page.locator("#count")).to_have_text("1 of 8 done")
        page.keyboard.press("n")
        file = saved(page)
    cli("build", "--qrels", file)
    assert sorted(values(ADDED)) == [(0,), (1,)]


def test_a_sheet_on_a_scale_of_numbers_is_mapped_with_or_without_the_flag():
    evaluate("4", grade_map="1=0,2=1,3=2,4=3")
    assert "1 Irrelevant, 2 Partly relevant" in cli("queue", "--size", 2).stderr
    sheet = pl.read_csv("queue.csv", infer_schema=False)
    sheet.with_columns(grade=pl.lit("3")).write_csv("back.csv")
    cli("build", "--qrels", "back.csv")
    assert values(ADDED) == [(2,), (2,)]
    cli("evaluate", "--qrels", "back.csv", "--run", write("a.run", "3 Q0 b 1 1 s"), "--fresh")
    assert values(ADDED) == [(2,), (2,)]


def test_binary_gold_gives_a_binary_sheet():
    evaluate(1)
    cli("queue", "-o", "queue.xlsx", "--guidelines", "guide.md")
    with zipfile.ZipFile("queue.xlsx") as book:
        assert b'<formula1>"1,0,?"</formula1>' in book.read("xl/worksheets/sheet1.xml")
    guide = pl.read_excel("queue.xlsx", sheet_name="how to grade", has_header=False).to_series()
    assert list(guide[-4:]) == ["Rules", "• Sandals are shoes.", "Case | Grade", "A sock | C"]


@pytest.mark.server
@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not on PATH")
@pytest.mark.parametrize("form", ["xlsx", "csv:Text - txt - csv (StarCalc):44,34,76"])
def test_a_sheet_that_libreoffice_saved_comes_back(form, tmp_path):
    evaluate("E", grade_map=ESCI)
    cli("audit", "--size", 4, "-o", "sheet.xlsx")
    # This fills the empty grade cells, and leaves the rest of the workbook as it was written.
    with zipfile.ZipFile("sheet.xlsx") as blank, zipfile.ZipFile("filled.xlsx", "w") as filled:
        for name in blank.namelist():
            content = blank.read(name).decode()
            if name.endswith("worksheets/sheet1.xml"):
                cell = r'<c r="\1" t="inlineStr"><is><t>S</t></is></c>'
                content, n_filled = re.subn(r'<c r="(E\d+)"[^>]*/>', cell, content)
            filled.writestr(name, content)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    convert = ["--headless", "--convert-to", form, "--outdir", "back", "filled.xlsx"]
    subprocess.run(["soffice", profile, *convert], check=True, capture_output=True)
    cli("build", "--qrels", next(Path("back").iterdir()), "--fresh")
    graded = values("select query_id, grade from rankmart__labels")
    assert len(graded) == n_filled >= 8 and set(graded) == {(q, 2) for q in IDS}


def test_the_printed_command_works_after_the_demo_and_leaves_own_data_alone():
    cli("demo", "--metric", "dcg@5", "--db", "my demo.duckdb")
    for number, asked in enumerate([("audit", "--budget", 60), ("queue", "--size", 2)]):
        said = cli(*asked, "-o", f"{number}.csv", "--db", "my demo.duckdb").stderr
        sheet = pl.read_csv(f"{number}.csv", infer_schema=False)
        sheet.with_columns(grade=pl.lit("1")).write_csv(f"{number}.csv")
        assert "dcg@5" in cli(*shlex.split(said.split("`")[1])[1:]).stdout
    cli("build", "--audit", "0.csv", "--db", "my demo.duckdb")
    files = "select source_file from rankmart__inputs where load_id is not null order by 1"
    assert values(files, "--db", "my demo.duckdb") == [("0.csv",), ("1.csv",)]
    own = ("--run", write("a.run", "q Q0 a 1 1 s"), "--qrels", write("gold.txt", "q 0 a 1"))
    cli("evaluate", *own, "--db", "my demo.duckdb")
    assert values(files, "--db", "my demo.duckdb") == [("a.run",), ("gold.txt",)]
