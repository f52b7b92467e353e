import polars as pl
import pytest

from support.commands import cli, refusal, rows, values

CORRECTED = "select * from rankmart__corrected_metrics order by system_name"


def codes():
    return {code for (code,) in values("select code from rankmart__cautions")}


def test_an_audit_corrects_a_judge_and_never_becomes_labels(dl2019):
    evaluate = (
        *("evaluate", "--preset", "trec", "--metric", "ndcg@10"),
        *("--run", dl2019 / "runs" / "bm25base_p.run", "--run", dl2019 / "runs" / "p_bert.run"),
        *("--judgments", dl2019 / "judges" / "llama3-8b.txt", "--docs", dl2019 / "passages.jsonl"),
    )
    cli(*evaluate)
    uncorrected = values("select mean from rankmart__system_metrics order by system_name")
    cli("audit", "--size", 20, "--output", "sheet.xlsx")
    assert "someone's grades" in refusal("audit", "--size", 20, "--output", "sheet.xlsx")

    sheet = pl.read_excel("sheet.xlsx", infer_schema_length=0, drop_empty_cols=False)
    assert sheet.columns == [
        "query_id",
        "doc_id",
        "searched_for",
        "result",
        "grade",
        "rater",
        "note",
        "draw",
    ]
    assert sheet["query_id"].n_unique() == 20
    assert sheet["grade"].is_null().all()
    nist = pl.read_csv(dl2019 / "qrels.txt", separator=" ", has_header=False, infer_schema=False)
    nist.columns = ["query_id", "unused", "doc_id", "grade"]
    graded = sheet.drop("grade").join(nist.drop("unused"), on=["query_id", "doc_id"])
    graded.write_excel("sheet.xlsx")

    assert "corrected ndcg@10" in cli(*evaluate, "--audit", "sheet.xlsx").stdout
    assert (
        values("select raw_mean from rankmart__system_metrics order by system_name") == uncorrected
    )
    assert not {code for code in codes() if code.startswith("audit")}
    corrected, (delta,) = rows(CORRECTED), rows("select * from rankmart__corrected_comparisons")

    # The truth: the same pool, all graded by NIST.
    pool = pl.DataFrame(rows("select query_id, doc_id from rankmart__labels"))
    nist.join(pool, on=["query_id", "doc_id"]).drop("unused").write_csv("truth.csv")
    cli(*evaluate[:9], "--qrels", "truth.csv", "--db", "truth.duckdb")
    truth = values(
        "select mean from rankmart__system_metrics order by system_name", "--db", "truth.duckdb"
    )
    for row, (human,), (judged,) in zip(corrected, truth, uncorrected, strict=True):
        assert (row["n_audited"], row["n_queries"]) == (20, 43)
        assert row["ci_low"] < human < row["ci_high"]
        assert abs(row["estimate"] - human) < abs(judged - human)
    assert delta["ci_low"] < truth[1][0] - truth[0][0] < delta["ci_high"]

    audited = sorted(set(graded["query_id"]))
    on_audited = values(
        f"select avg(value) from rankmart__query_metrics where query_id in {tuple(audited)}"
        " group by system_name order by system_name",
        *("--db", "truth.duckdb"),
    )
    assert [row["audit_estimate"] for row in corrected] == pytest.approx([v for (v,) in on_audited])

    graded.filter(pl.col("query_id").is_in(audited[:8])).head(-1).write_csv("some.csv")
    cli(*evaluate, "--audit", "some.csv")
    assert {"audit_partial", "audit_small", "audit_not_our_draw"} <= codes()
    assert {row["n_audited"] for row in rows(CORRECTED)} == {8}

    cli(*evaluate, "--audit", "sheet.xlsx", "--qrels", "sheet.xlsx")
    assert "audit_leaked" in codes()
    assert {row["estimate"] for row in rows(CORRECTED)} == {None}
