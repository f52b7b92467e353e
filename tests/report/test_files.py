import json
from html import unescape
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import rankmart
from rankmart.report import drilldown
from rankmart.report.document import as_markdown, markdown_report
from rankmart.warehouse.location import find_target
from support.commands import ROOT, cli, refusal, rows, values, write
from support.reports import HOSTILE, NEW, page_data, summary

NAMES = ["report.html", "report.md", "report.json"]


def test_the_command_writes_again_what_the_demo_wrote(demo):
    page = Path("rankmart-report", "report.html")
    assert (demo / "printed.txt").read_text().endswith(f"Report: {page}\n")
    printed = cli("report", "--db", demo / "rankmart.duckdb", "--output", "a/b").stdout
    assert printed.split() == [str(Path("a/b", name)) for name in NAMES]
    for name in NAMES:
        assert Path("a/b", name).read_bytes() == (demo / page.parent / name).read_bytes()


def test_refusals(demo):
    assert "rankmart evaluate" in refusal("report")
    assert not Path("rankmart-report").exists()
    write("taken", "a file")
    assert "is a file" in refusal("demo", "--output", "taken")
    db = demo / "rankmart.duckdb"
    assert "cannot be written" in refusal("report", "--db", db, "--output", "taken/below")


def test_json_holds_the_tables_own_figures(trec):
    report = summary(trec)
    assert (report["format"], report["format_version"]) == ("rankmart-report", 3)
    for name in ("system_metrics", "comparisons", "corrected_metrics", "judge_scorecard"):
        query = f"select {', '.join(report[name][0])} from rankmart__{name}"
        table = rows(query, "--db", trec / "rankmart.duckdb")
        assert sorted(map(json.dumps, report[name])) == sorted(map(json.dumps, table))
    assert report["gate"]["verdict"] == "fail"
    assert sum(row["input_kind"] == "runs" for row in report["inputs"]) == 37
    documented = (ROOT / "docs" / "report.md").read_text(encoding="utf-8")
    assert [key for key in report if f"`{key}`" not in documented] == []


def test_costs_prompts_and_history(shop):
    report = summary(shop)
    costs = {row["model"]: row["cost_usd"] for row in report["judge_costs"]}
    assert costs["judge"] > 0
    assert costs["duel"] is None
    assert {row["purpose"] for row in report["prompts"]} == {"pointwise", "pairwise"}
    assert [row["evaluation_number"] for row in report["history"]] == [1, 1, 2, 2]
    assert summary(shop / "incomplete")["judge_costs"] == []


def test_a_query_without_labels_is_not_counted_as_scored(demo):
    report = summary(demo / "rankmart-report")
    assert ": 66 queries," in as_markdown(report)
    report["evaluation"]["n_queries"] = 70
    assert ": 66 of 70 queries scored," in as_markdown(report)


def test_markdown_keeps_users_text_as_text(shop):
    with find_target(db=shop / "rankmart.duckdb").connect(read_only=True) as connection:
        markdown = markdown_report(connection)
    assert markdown == (shop / "report.md").read_text(encoding="utf-8")
    html = MarkdownIt("commonmark").enable("table").render(markdown)
    assert not any(markup in html for markup in ("<img", "<b>", "</script", "<a ", "@ada"))
    shown = unescape(html).replace("\u2060", "")
    assert f"<td>{NEW}</td>" in shown
    assert f"<td>shelf: {HOSTILE}</td>" in shown


@pytest.mark.parametrize("limit", [20_000, 5_000, 1_500, 500])
def test_shortened_markdown_keeps_the_failure(trec, limit):
    short = as_markdown(summary(trec), limit)
    assert len(short) <= limit
    assert short.startswith("## Gate: fail.")
    assert r"| fail | max-drop ndcg@10=0.02 | UNH\_bm25 |" in short
    assert "Shortened to fit" in short
    assert short.count("<details>") == short.count("</details>")


def test_markdown_is_whole_when_it_fits_and_fits_any_limit(trec):
    report = summary(trec)
    whole = as_markdown(report)
    assert as_markdown(report, len(whole)) == whole
    assert all(len(as_markdown(report, limit)) <= limit for limit in (len(whole) - 1, 200, 10, 0))


def test_a_cap_keeps_the_queries_that_moved_most_for_each_system(demo, monkeypatch):
    db = demo / "rankmart.duckdb"
    monkeypatch.setattr(drilldown, "MAX_BYTES", 30_000)
    monkeypatch.setattr(drilldown, "MAX_VALUES", 40 * 3 * 6)
    monkeypatch.setattr(drilldown, "_QUERIES_A_FETCH", 4)
    rankmart.write_report("capped", db=db)
    packed = page_data(Path("capped"))["drilldown"]
    n_kept = len(packed["details"])
    assert 4 < n_kept < len(packed["queries"]) == 40
    assert len(drilldown.embedded(packed).encode()) <= 30_000
    movers = values(
        "select query_id from rankmart__query_deltas where metric = 'ndcg@10' qualify"
        f" row_number() over (partition by system_name order by abs(delta) desc) <= {n_kept // 2}",
        *("--db", db),
    )
    assert {query_id for (query_id,) in movers} <= {q[0] for q in packed["queries"][:n_kept]}


def test_with_no_other_system_the_reference_leads(shop):
    report = summary(shop) | {"verdicts": [], "pairwise": []}
    for row in report["reference_comparisons"]:
        row["verdict"] = "worse" if row["system_name"] == "old" else None
    assert as_markdown(report).startswith("## old is worse than the reference evaluation;")
