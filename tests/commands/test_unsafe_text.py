"""Users' text is never run: not by a terminal, and not by a spreadsheet."""

import json
import re
from pathlib import Path

import polars as pl

from rankmart.report.charting import chart_library
from support.commands import cli, values, write

NASTY = "\x1b]0;x\x07\x9b2J\u202e"
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]|\\u00(1b|07|9b)")


def test_control_characters_reach_no_terminal_or_report():
    def saved(name, **columns):
        pl.DataFrame(columns).write_ndjson(name)
        return name

    query, doc = f"q{NASTY}", f"d{NASTY}"
    run = saved("run.jsonl", qid=[query] * 2, docid=[doc, "b"], rank=[1, 2], title=[NASTY] * 2)
    given = ["--run", f"old{NASTY}={run}", "--run", f"new{NASTY}={run}", "--stratify", "band"]
    given += ["--qrels", saved("gold.jsonl", qid=[query], docid=[doc], grade=[2])]
    given += ["--judgments", f"llm{NASTY}=gold.jsonl"]
    given += ["--queries", saved("queries.jsonl", qid=[query], query=[NASTY + "x"], band=[doc])]
    said = [
        cli("evaluate", *given, "--min", "2,by=band", "--output", "report", code=3),
        cli("evaluate", *given, "--baseline", NASTY, code=2),
        cli("validate", *given),
        cli("load", *given[:4]),
        cli("build", "--fresh"),
        cli("gate", "--min", "2", code=3),
        cli("history"),
        cli("compare", 1, 2),
        cli("sql", "select * from rankmart__results"),
    ]
    reports = [file.read_text(encoding="utf-8") for file in Path("report").iterdir()]
    for text in [*(result.output for result in said), *reports]:
        assert not CONTROL.search(text.replace(chart_library(), ""))
    assert len(reports) == 3
    assert values("select query_id from rankmart__queries") == [(query,)]


def test_formulas_are_guarded_in_a_sample_and_on_request_in_sql():
    texts = ["=1+1", "-shoes", "rug"]
    write("queries.json", json.dumps(texts))
    cli("sample", "--queries", "queries.json", "--sample", 3, "--output", "drawn.csv")
    assert pl.read_csv("drawn.csv")["query_id"].to_list() == ["'-shoes", "'=1+1", "rug"]
    assert "'=1+1" in cli("sample", "--queries", "queries.json", "--sample", 3).stdout

    files = ("--run", write("a.run", "=1+1 Q0 a 1 1 s"), "--qrels", write("g", "=1+1 0 a 2"))
    cli("evaluate", *files, "--queries", "drawn.csv")
    query = ("sql", "select query_text, -1 as n from rankmart__queries order by 1", "--format=csv")
    assert cli(*query).stdout.split()[1:] == ["-shoes,-1", "=1+1,-1", "rug,-1"]
    assert cli(*query, "--guard-formulas").stdout.split()[1:3] == ["'-shoes,-1", "'=1+1,-1"]
