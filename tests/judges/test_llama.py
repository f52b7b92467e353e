import json

import pytest

from support.commands import cli, rows, values, write
from support.llama import MODEL, llama_server


@pytest.mark.server
def test_a_real_server_pointwise_and_pairwise(dl2019, tmp_path):
    queries = dict(line.split("\t") for line in (dl2019 / "queries.tsv").read_text().splitlines())
    labels = [line.split() for line in (dl2019 / "qrels.txt").read_text().splitlines()[:2]]
    query_id, doc_ids = labels[0][0], [doc_id for _, _, doc_id, _ in labels]
    flags = ["--queries", write("queries.tsv", f"{query_id}\t{queries[query_id]}")]
    flags += ["--docs", dl2019 / "passages.jsonl"]
    for name, doc_id in zip(("old", "new"), doc_ids, strict=True):
        flags += ["--run", write(f"{name}.run", f"{query_id} Q0 {doc_id} 1 1 {name}")]

    with llama_server(tmp_path / "llama.log") as url:
        spec = f"openai={MODEL},base_url={url}"
        flags += ["--judge", f"{spec},prompt=passage", "--pairwise-judge", spec]
        estimate = json.loads(cli("estimate", *flags, "--format", "json").stdout)
        cli("evaluate", *flags)
        gold = write("gold.txt", "\n".join(map(" ".join, labels)))
        shaped = f"{spec},prompt=passage,examples=1,scale=yes:3+no:0,max_chars=300"
        cli(
            "evaluate",
            *flags[:4],
            "--qrels",
            gold,
            "--calibrate",
            "--judge",
            shaped,
            "--db",
            "shaped.duckdb",
        )
        assert values("select grade in (0, 3) from rankmart__votes", "--db", "shaped.duckdb") == [
            (True,)
        ]

    costs = {row["purpose"]: row for row in rows("select * from rankmart__judge_costs")}
    for expected in estimate["judges"]:
        used = costs[expected["purpose"]]
        assert expected["calls"] == used["n_calls"] > 0
        assert expected["input_tokens"] == pytest.approx(used["input_tokens"], rel=0.25)
        tokens = [row["input_tokens"] + row["output_tokens"] for row in (expected, used)]
        assert tokens[0] == pytest.approx(tokens[1], rel=0.25)

    # The server has stopped, so a call would fail.
    assert "No judge was called" in cli("evaluate", *flags).stderr
    assert values("select count(*) from rankmart__labels") == [(2,)]
    assert values("select status from rankmart__pairwise_verdicts") == [("ok",)]
