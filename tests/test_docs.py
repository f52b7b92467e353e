import re
import runpy

from support.commands import ROOT


def test_the_generated_pages_are_current():
    for name, text in runpy.run_path(str(ROOT / "scripts" / "write_reference.py"))["pages"]():
        assert (ROOT / "docs" / name).read_text(encoding="utf-8") == text, "Run `make reference`."


def test_links_between_pages_lead_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    links = [
        (page, link)
        for page in pages
        for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    ]
    assert links
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
