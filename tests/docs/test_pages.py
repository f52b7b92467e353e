import re
import runpy

import click
import pytest

from rankmart.cli import main
from support.commands import ROOT
from support.manual import PAGES, blocks, prose

TEXTS = {page: page.read_text(encoding="utf-8") for page in PAGES}


def test_the_generated_pages_are_current():
    for name, text in runpy.run_path(str(ROOT / "scripts" / "write_reference.py"))["pages"]():
        assert (ROOT / "docs" / name).read_text(encoding="utf-8") == text, "Run `make reference`."


def anchors(text):
    headings = re.findall(r"(?m)^#+ (.*)", prose(text))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere_and_the_readme_reaches_every_page():
    broken, reached = [], set()
    for page, text in TEXTS.items():
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(text)):
            target = (page.parent / file).resolve() if file else page
            if not target.exists() or (anchor and anchor not in anchors(TEXTS[target])):
                broken.append((page.name, file, anchor))
            if page == PAGES[0]:
                reached.add(target)
    assert broken == []
    assert set(PAGES[1:]) <= reached


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_command_hides_in_a_block_that_is_not_run(page):
    for language, content in blocks(TEXTS[page]):
        assert language in ("sh", "python", "sql", "yaml", "json", "jinja", "text"), content
        assert language == "sh" or not re.search(r"(?m)^(rankmart|dbt|make) ", content), content


def test_the_commands_and_flags_named_in_prose_exist():
    def flags(command):
        if isinstance(command, click.Group):
            return {flag for each in command.commands.values() for flag in flags(each)}
        return {flag for option in command.params for flag in option.opts + option.secondary_opts}

    of_other_programs = {
        "--full-refresh",
        "--empty",
        "--warn-error",
        "--exclude",
        "--user",
        "--env",
    }
    targets = re.findall(r"[\w-]+", re.search(r"\.PHONY:(.*)", (ROOT / "Makefile").read_text())[1])
    unknown = []
    for page, text in TEXTS.items():
        for span in re.findall(r"`((?:rankmart |make |--)[^`]+)`", prose(text)):
            program, name, *_ = [*span.split(), ""]
            if program == "make":
                known = name in targets
            else:
                command = main.commands.get(name) if program == "rankmart" else main
                named = set(re.findall(r"(?<!\S)--[a-z-]+", span)) - of_other_programs - {"--help"}
                known = command is not None and named <= flags(command)
            unknown += [] if known else [(page.name, span)]
    assert unknown == []
