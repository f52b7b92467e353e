"""The real screen over real worker processes, driven by Textual's pilot."""

import asyncio
import json
import threading
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from textual.widgets import DataTable, Tree

from rankmart.watch.app import WatchApp
from rankmart.watch.messages import Watched
from support.commands import refusal, values, write
from support.llm_server import LLMServer, completion

EVAL = """
import subprocess
from pathlib import Path

from shouting import shout

from rankmart.evals import Case, evaluate, llm, trace
from rankmart.evals.scorers import exact

# It would outlive the run, and hold its pipes.
subprocess.Popen(["sleep", "600"])


def task(word):
    print("working on", word)
    with trace("ask", input=word):
        return shout(llm.call("tiny", Path("prompt.txt").read_text().strip() + word).text)


evaluate(
    name="loud",
    cases=[Case(id=w, input=w, expected=w.upper()) for w in ["ant", "bee", "[b]cat"]],
    task=task,
    scorers=[exact],
)
"""


@asynccontextmanager
async def watching(paths=(), **arguments):
    app = WatchApp(Watched(paths, arguments))
    try:
        async with app.run_test(size=(160, 40)) as pilot:
            yield Screen(app, pilot)
    finally:
        await app.session.close()


class Screen:
    def __init__(self, app, pilot):
        self.app, self.pilot, self.press = app, pilot, pilot.press

    def text(self, name):
        return str(self.app.screen.query_one(f"#{name}").render())

    def table(self, name):
        table = self.app.screen.query_one(f"#{name}", DataTable)
        return [[str(cell) for cell in table.get_row_at(n)] for n in range(table.row_count)]

    def scores(self):
        return {row[1]: row[3] for row in self.table("rows")}

    async def until(self, condition):
        """The limit only ends a test that hangs."""
        async with asyncio.timeout(180):
            while not condition():
                await asyncio.sleep(0.1)
        await self.pilot.pause()

    async def reaches(self, run, status):
        await self.until(
            lambda: f"Run {run} " in (line := self.text("headline")) and status in line
        )


def test_edits_rerun_an_eval_and_no_paid_reply_is_lost(monkeypatch):
    write("loud_eval.py", EVAL)
    write("shouting.py", "def shout(text):\n    return text.upper()")
    write("prompt.txt", "say:")
    asked, may_answer = [], threading.Event()
    may_answer.set()

    def respond(request):
        asked.append(request.prompt)
        may_answer.wait()
        return completion(request.prompt.partition(":")[2])

    async def use():
        async with watching(["."]) as screen:
            await screen.reaches(1, "watching")
            assert "3 model calls" in screen.text("headline")
            assert screen.table("means")[0][:4] == ["loud", "exact", "1.0000", "-"]
            # This process can write, so the idle watch holds no lock.
            assert values("select count(*) from rankmart__cases") == [(3,)]

            write("shouting.py", "def shout(text:")
            await screen.reaches(2, "failed")
            assert "SyntaxError" in screen.text("error")
            assert "shouting.py, line 1" in screen.text("error")
            assert len(screen.scores()) == 3

            write("shouting.py", "def shout(t):\n    return {'ant': 'ANT', 'bee': 'wasp'}[t]")
            await screen.reaches(3, "watching")
            assert "no model call" in screen.text("headline")
            assert screen.table("means")[0][2:6:3] == ["0.5000", "2 of 3"]
            assert screen.scores()["bee"] == "exact 0.00 -1.00"
            assert "KeyError" in screen.scores()["[b]cat"]

            await screen.press("f")
            assert list(screen.scores()) == ["[b]cat", "bee"]
            await screen.press("slash", *"WASP", "enter")
            assert list(screen.scores()) == ["bee"]
            await screen.press("enter")
            task = screen.app.screen.query_one(Tree).root.children[0]
            call = task.children[0].children[0]
            assert str(task.children[0].label).startswith("span ask")
            assert str(call.label).startswith("llm tiny")
            assert str(call.label).endswith("cached")
            await screen.press("down", "down", "down")
            assert screen.text("texts") == "user\nsay:bee\n\noutput\nbee"
            await screen.press("escape", "escape", "f", "o")
            printed = screen.app.query_one("#output")
            await screen.until(lambda: any("working on" in line.text for line in printed.lines))

            # An edit while a paid call is in flight. The first call always goes alone.
            may_answer.clear()
            write("prompt.txt", "repeat:")
            await screen.until(lambda: len(asked) == 4)
            write("shouting.py", "def shout(text):\n    return text.upper()")
            await screen.reaches(5, "ending the last run")
            may_answer.set()
            await screen.reaches(5, "watching")
            assert "2 model calls" in screen.text("headline")
            assert screen.scores()["bee"] == "exact 1.00 +1.00"

    with LLMServer() as server:
        server.respond = respond
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        try:
            asyncio.run(use())
        finally:
            may_answer.set()

    journal = Path("rankmart.ledger.jsonl").read_text().splitlines()
    assert len({json.loads(line)["cache_key"] for line in journal}) == len(asked) == 6
    assert values("select count(*) from rankmart__evaluations") == [(3,)]


def test_a_run_file_the_labels_and_the_settings_are_watched():
    write("labels.txt", "q 0 good 3\nr 0 good 3")
    write("live.run", "q Q0 good 1 2 s\nr Q0 dull 1 2 s\nr Q0 good 2 1 s")
    write("rankmart.yml", "metric: mrr")

    async def use():
        async with watching(runs=("live.run",), qrels=("labels.txt",)) as screen:
            await screen.reaches(1, "watching")
            assert screen.scores() == {"q": "mrr 1.00", "r": "mrr 0.50"}
            await screen.press("down", "enter")
            await screen.until(lambda: screen.table("ranking"))
            assert [row[:4] for row in screen.table("ranking")] == [
                ["1", "-", "unlabelled", "dull"],
                ["2", "3", "gold", "good"],
            ]
            await screen.press("escape")

            write("live.run", "q Q0 good 1 2 s\nr Q0 good 1 2 s")
            await screen.reaches(2, "watching")
            assert screen.scores() == {"r": "mrr 1.00 +0.50", "q": "mrr 1.00"}

            write("labels.txt", "q 0 good 3\nq 0 good 1")
            await screen.reaches(3, "failed")
            assert "labels.txt" in screen.text("error")

            write("rankmart.yml", "metric: nonsense")
            write("labels.txt", "q 0 good 3")
            await screen.reaches(4, "failed")
            await screen.until(lambda: "nonsense is not a metric" in screen.text("error"))

    asyncio.run(use())


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "holds no file named *_eval.py"),
        (["--run", "-"], "cannot be watched"),
        (["--run", "a.run", "--depth", "0"], "--depth is 0"),
        (["--run", "a.run"], "needs a terminal"),
    ],
)
def test_what_no_edit_can_mend_is_refused_at_once(arguments, words):
    assert words in refusal("watch", *arguments)
