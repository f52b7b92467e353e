import json
from pathlib import Path
from xml.etree import ElementTree

import polars as pl
import pytest

import rankmart
from support.collections import grades, ranked
from support.commands import cli, dbt, refusal, values, write

VERDICTS = "select system_name, verdict from rankmart__gate"


@pytest.mark.parametrize(
    ("qrels", "baseline", "system", "verdict", "code"),
    [
        ("qrels.txt", "bm25base_p", "idst_bert_p1", "pass", 0),
        ("qrels.txt", "idst_bert_p1", "bm25base_p", "fail", 1),
        ("stale-qrels.txt", "bm25base_p", "idst_bert_p1", "inconclusive", 3),
    ],
)
def test_dl2019_under_the_cli_and_under_dbt(dl2019, qrels, baseline, system, verdict, code):
    runs = [
        flag for name in (baseline, system) for flag in ("--run", dl2019 / "runs" / f"{name}.run")
    ]
    cli("evaluate", "--qrels", dl2019 / qrels, *runs)
    cli("gate", "--max-drop", 0.01, "--significant-only", code=code)
    assert values(VERDICTS) == [(system, verdict)]

    if verdict == "pass":
        # tests/docs follows the page on CI to a bare build that passes.
        return
    rules = {"rankmart_max_drop": 0.01, "rankmart_significant_only": True}
    output = dbt("build", variables=rules | {"rankmart_features": ["gate"]}, ok=False)
    assert values(VERDICTS) == [(system, verdict)]
    assert f"rankmart gate: {verdict}" in output
    assert values("select count(*) from rankmart__evaluations") == [(2,)]


QUERIES = [f"q{n}" for n in range(24)]


def run(*lost):
    """Its mrr is 1 on each query, and a half on those that it loses."""
    return ranked(**{q: "dull good" if n in lost else "good dull" for n, q in enumerate(QUERIES)})


def failing(*failed):
    lines = [
        {"query_id": q} | ({"status": "failed"} if q in failed else {"results": ["good", "dull"]})
        for q in QUERIES
    ]
    return write("failing.jsonl", "\n".join(map(json.dumps, lines)))


def evaluate(runs, **settings):
    evaluation = rankmart.evaluate(
        runs=runs,
        qrels=grades(**{query: {"good": 3, "dull": 0} for query in QUERIES}),
        queries=pl.DataFrame(
            {
                "query_id": QUERIES,
                "query_text": "good",
                "searches": [100] + [1] * 23,
                "band": ["head"] * 10 + ["tail"] * 12 + ["rare"] * 2,
            }
        ),
        **{"metric": "mrr", "stratify": "band"} | settings,
    )
    return {
        (r["rule"], r["system_name"], r["judge_name"], r["segment"]): r
        for r in evaluation.gate.to_dicts()
    }


def verdicts(gate, rule):
    return {
        " ".join(p for p in key[1:] if p != "all"): r["verdict"]
        for key, r in gate.items()
        if key[0] == rule
    }


def test_floors_and_drops():
    gate = evaluate(
        {"base": run(0), "same": run(0), "worse": run(*range(7))},
        segment={"nobody": "band = 'none'"},
        min=["0.9", "mrr=0.99,system=base", "map=0.1", "0.1,system=ghost", "0.7,by=band"],
        max_drop=["0.125", "0.12", "0,by=custom", "0,by=brand"],
        max_relative_drop=["13%", "0.127"],
    )
    both = {"same": "pass", "worse": "pass"}
    assert verdicts(gate, "min mrr=0.9") == both | {"worse": "fail"}
    assert verdicts(gate, "min mrr=0.99,system=base") == {"base": "fail"}
    assert verdicts(gate, "min mrr=0.1,system=ghost") == {"ghost": "inconclusive"}
    by_band = verdicts(gate, "min mrr=0.7,by=band")
    assert (len(by_band), [k for k, v in by_band.items() if v != "pass"]) == (6, ["worse head"])
    # The drop is 3 / 24 = 0.125, which is 12.77% of the baseline's 23.5 / 24.
    assert (
        verdicts(gate, "max-drop mrr=0.125") == verdicts(gate, "max-relative-drop mrr=13%") == both
    )
    for rule in ("max-drop mrr=0.12", "max-relative-drop mrr=0.127"):
        assert verdicts(gate, rule) == both | {"worse": "fail"}
    for rule in ("min map=0.1", "max-drop mrr=0,by=custom", "max-drop mrr=0,by=brand"):
        assert set(verdicts(gate, rule).values()) == {"inconclusive"}

    # With no flags, the evaluation's own rules, which the file does not loosen.
    write("rankmart.yml", "min: 0\nmax_drop: 1\nmax_relative_drop: 1")
    report = json.loads(cli("gate", "--format", "json", code=1).stdout)
    assert (report["verdict"], len(report["rules"])) == ("fail", len(gate))
    suite = ElementTree.fromstring(cli("gate", "--format", "junit", code=1).stdout)[0]
    counts = [len(suite.findall(f"testcase{part}")) for part in ("", "/failure", "/error")]
    assert (
        counts
        == [int(suite.get(name)) for name in ("tests", "failures", "errors")]
        == [len(gate), 5, 7]
    )
    cli("gate", "--format", "markdown", "--output", "gate.md", code=1)
    assert "| fail | min mrr=0.9 | worse |" in Path("gate.md").read_text()


def test_significance_by_segment_and_at_another_alpha():
    gate = evaluate(
        {"base": run(10, 11, 12), "new": run(*range(9), *range(13, 18))},
        max_drop=["0.01,by=band", "0.01"],
        significant_only=True,
    )
    assert verdicts(gate, "max-drop mrr=0.01,by=band") == {
        "new head": "fail",
        "new tail": "pass",
        "new rare": "inconclusive",
    }
    reasons = {key[3]: row["reason"] for key, row in gate.items()}
    # Segments have the t-test, and nine equal losses in ten give t = 9.
    assert "adjusted p < 0.0001" in reasons["head"]
    assert "passes only because it is not significant" in reasons["tail"]
    assert "smallest drop that could have been detected is about 0.4" in reasons["tail"]
    assert "can never reach alpha" in reasons["rare"]
    assert verdicts(gate, "max-drop mrr=0.01") == {"new": "fail"}

    cli("gate", "--max-drop", "0.01", "--alpha", "0.0002")


def test_a_tiny_p_value_is_not_shown_as_zero():
    runs = {"base": run(), "worse": run(*range(22))}
    (rule,) = evaluate(runs, max_drop="0.01", significant_only=True, test="t").values()
    assert "adjusted p < 0.0001" in rule["reason"]
    cli("report", "--output", "report")
    page = Path("report/report.html").read_text()
    assert "adjusted p &lt; 0.0001" in page
    assert ">&lt;0.0001<" in page


def test_failed_queries_a_lone_system_and_a_metric_where_lower_is_better():
    # It fails on one query only, but that one has most of the traffic.
    flaky = failing("q0")
    short = ranked(**dict.fromkeys(QUERIES, "good"))
    gate = evaluate(
        {"base": run(), "flaky": flaky, "short": short},
        metric="rbp",
        weight="searches",
        max_drop="rbp_residual=0.05",
    )
    assert verdicts(gate, "max-drop rbp_residual=0.05") == {
        "flaky": "inconclusive",
        "short": "fail",
    }

    gate = evaluate({"only": run()}, max_drop=0.01, min=0.5, min_kappa=0.1, min_win_rate=0.5)
    assert [row["verdict"] for row in gate.values()] == ["pass", *["inconclusive"] * 3]


def test_floors_on_judges():
    gate = evaluate(
        {"base": run(), "same": run(), "worse": run(1, 2), "dead": failing(*QUERIES)},
        docs=pl.DataFrame({"doc_id": ["good", "dull"], "title": ["good", "dull"]}),
        judgments={
            "sharp": grades(**{query: {"good": 3, "dull": 0} for query in QUERIES}),
            "blind": grades(**{query: {"good": 0, "dull": 3} for query in QUERIES}),
            "brief": grades(q0={"good": 3, "dull": 0}),
            "unchecked": grades(q0={"other": 1}),
            "stray": grades(q0={"good": 9}),
            "patchy": grades(q0={"good": 0, "dull": 3}, q1={"good": 9, "dull": 9}),
        },
        pairwise_judge="mock",
        min_votes=2,
        aggregate="majority",
        trust_judges=True,
        min_kappa=["0.5", "0.5,judge=sharp"],
        min_win_rate=0.5,
    )
    assert verdicts(gate, "min-kappa 0.5,judge=sharp") == {"sharp": "pass"}
    assert verdicts(gate, "min-kappa 0.5") == {
        "sharp": "pass",
        "blind": "fail",
        "brief": "inconclusive",
        "unchecked": "inconclusive",
        "stray": "inconclusive",
        "patchy": "inconclusive",
        "panel": "fail",
    }
    assert verdicts(gate, "min-win-rate 0.5") == {
        "same mock": "pass",
        "worse mock": "fail",
        "dead (none)": "inconclusive",
    }
    assert all("no signal of quality" in row["reason"] for row in gate.values())


def test_identical_lists_do_not_stand_in_for_a_pairwise_judge():
    base = dict.fromkeys(QUERIES, "good dull") | {"q1": "dull good"}
    gate = evaluate(
        {"base": ranked(**base | dict.fromkeys(QUERIES[2:5], "textless")), "new": run()},
        docs=pl.DataFrame({"doc_id": ["good", "dull"], "title": ["good", "dull"]}),
        pairwise_judge="mock",
        min_win_rate=0.5,
        trust_judges=True,
    )
    [row] = gate.values()
    assert (row["verdict"], row["value"]) == ("inconclusive", 1)
    assert "Only 1 of the 4 lists that differ were judged" in row["reason"]
    assert "is a mock" in cli("gate", "--no-trust-judges", code=3).stdout


def test_a_query_that_nobody_answers_is_not_lost_beside_judges():
    evaluation = rankmart.evaluate(
        runs={"s": ranked(q0="good", q1="good")},
        judgments=grades(**{f"q{n}": {"good": 3} for n in range(4)}),
        metric="mrr",
        min=0.9,
    )
    [(verdict, reason)] = evaluation.gate.select("verdict", "reason").rows()
    assert verdict == "inconclusive"
    assert "2 absent or failed queries could decide: it could lie from 0.5000 to 1.0000" in reason
    [message] = evaluation.cautions.filter(code="empty_lists_left_out")["message"]
    assert "no results for 2 queries" in message


def test_a_verdict_says_when_the_judge_guesses():
    runs = {name: ranked(**dict.fromkeys(QUERIES, "gap good dull")) for name in ("base", "new")}
    blind = grades(**{query: {"gap": 0, "good": 0, "dull": 0} for query in QUERIES})
    gate = evaluate(runs, judgments=blind, metric="ndcg@3", pool_depth=1, max_drop=0)
    assert ["no better than chance." in row["reason"] for row in gate.values()] == [True]
    cli("report")
    verdict = json.loads(Path("rankmart-report/report.json").read_text())["verdicts"][0]["text"]
    assert "But a judge may be no better than chance." in verdict


def test_bad_rules_are_refused():
    assert "no database" in refusal("gate", "--min", 0.5)
    evaluate({"only": run()})
    assert "has no rule" in refusal("gate")
    assert "is not a rule" in refusal("gate", "--min", "ndcg@10")
    assert "positive number" in refusal("gate", "--max-drop", "-0.01")
    assert "two points as 0.02" in refusal("gate", "--max-drop", "2")
    assert "0.05 or 5%" in refusal("gate", "--max-relative-drop", "5")
