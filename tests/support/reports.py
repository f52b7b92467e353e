"""A small shop whose every name and text is awkward, and whose figures can be worked by hand."""

import json
import re

from support.commands import ROOT, write

HOSTILE = "</script><img src=x onerror=alert(1)>"
NEW = "new <b>|@ada"
QUERIES = {"hostile": HOSTILE, "o'fa\\": "کیف چرمی", "__proto__": "desk lamp", "broken": "sofa"}
RUNS = {
    "old": {"hostile": "a b", "o'fa\\": "b a", "__proto__": "a b", "broken": "a"},
    NEW: {"hostile": "c b", "o'fa\\": "a b", "__proto__": "a b", "broken": None},
}


def _lines(name, rows):
    return write(name, "\n".join(map(json.dumps, rows)))


def shop_flags():
    """Only `a` is relevant, and `c` has no gold label. The new system fails on one query."""
    queries = [{"query_id": q, "query_text": text, "shelf": HOSTILE} for q, text in QUERIES.items()]
    docs = [{"doc_id": d, "title": f"{d} {HOSTILE}", "text": "<!-- <script>"} for d in "abc"]
    gold = [
        {"query_id": q, "doc_id": d, "grade": g} for q in QUERIES for d, g in [("a", 3), ("b", 0)]
    ]
    votes = [{"query_id": "hostile", "doc_id": "b", "grade": 2}]
    flags = ["--queries", _lines("queries.jsonl", queries), "--docs", _lines("docs.jsonl", docs)]
    flags += ["--qrels", _lines("gold.jsonl", gold), "--judgments", _lines("lenient.jsonl", votes)]
    for number, (name, run) in enumerate(RUNS.items()):
        lists = [
            {"query_id": q, **({"results": docs.split()} if docs else {"status": "failed"})}
            for q, docs in run.items()
        ]
        flags += ["--run", f"{name}={_lines(f'run{number}.jsonl', lists)}"]
    return [*flags, "--stratify", "shelf", "--min-votes", 1]


def page_data(folder):
    page = (folder / "report.html").read_text(encoding="utf-8")
    return json.loads(re.search(r'id="data">(.*?)</script>', page)[1])


def summary(folder):
    return json.loads((folder / "report.json").read_text(encoding="utf-8"))


def recipes():
    """The cookbook's queries, by heading."""
    book = (ROOT / "docs" / "cookbook.md").read_text(encoding="utf-8")
    return dict(re.findall(r"^## (.*?)\n.*?```sql\n(.*?)```", book, re.DOTALL | re.MULTILINE))


def drawn(page, chart):
    page.locator(chart).scroll_into_view_if_needed()
    page.locator(f"{chart} svg").wait_for()
    return page.locator(chart)
