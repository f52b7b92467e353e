"""Each collection is scored once, and its folder holds the database and the report."""

import os
import shutil
from contextlib import chdir
from pathlib import Path

import pytest

from support.browser import chromium
from support.commands import cli, write
from support.llm_server import LLMServer, completion
from support.reports import HOSTILE, shop_flags


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("demo")):
        write("printed.txt", cli("demo").stdout)
        return Path.cwd()


@pytest.fixture(scope="session")
def trec(tmp_path_factory, dl2019):
    """37 systems, with few gold labels, four judges, an audit and a gate that fails."""
    labels = (dl2019 / "qrels.txt").read_text().splitlines()
    judged = sorted({line.split()[0] for line in labels})
    texts = (dl2019 / "queries.tsv").read_text().splitlines()
    with chdir(tmp_path_factory.mktemp("trec")):
        write("audit.txt", "\n".join(line for line in labels if line.split()[0] in judged[:20]))
        write("queries.tsv", "\n".join(line for line in texts if line.split()[0] in judged))
        cli(
            *("evaluate", "--run", dl2019 / "runs", "--baseline", "bm25base_p"),
            *("--qrels", dl2019 / "stale-qrels.txt", "--judgments", dl2019 / "judges"),
            *("--queries", "queries.tsv", "--docs", dl2019 / "passages.jsonl"),
            *("--audit", "audit.txt", "--max-drop", 0.02, "--output", "."),
            code=1,
        )
        return Path.cwd()


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    """Scored twice: first with no call allowed, which is incomplete, and then with live judges."""

    def answer(request):
        if "<first>" not in request.prompt:
            return completion(f'{{"reason": "{HOSTILE}", "grade": 0}}')
        return None

    with chdir(tmp_path_factory.mktemp("shop")), LLMServer() as server:
        server.respond = answer
        flags = ["--judge", server.spec(), "--calibrate", "--price", "judge=2,8"]
        flags += ["--pairwise-judge", server.spec("duel")]
        cli("evaluate", *shop_flags(), *flags, "--max-judgments", 0, "-o", "incomplete", code=3)
        flags += ["--stratify", "shelf", "--min-votes", 1, "--reference", "previous"]
        cli("build", "--fresh", *flags, "--output", ".")
        return Path.cwd()


@pytest.fixture
def open_report():
    """Opens a folder's page. The test fails if the page logs, alerts or requests anything."""
    if not shutil.which("chromium"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    events = []

    def open_page(folder, address="", **options):
        file = (folder / "report.html").as_uri()
        page = browser.new_page(**options)
        page.on("console", lambda message: events.append(message.text))
        page.on("pageerror", lambda error: events.append(error.message))
        page.on("dialog", lambda dialog: (events.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda r: r.url.split("#")[0] == file or events.append(r.url))
        page.goto(file + address)
        return page

    # One browser for each test: while Playwright runs, no other event loop can start.
    with chromium() as browser:
        yield open_page
    assert events == []
