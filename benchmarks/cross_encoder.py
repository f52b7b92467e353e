"""How well a cross-encoder fills DL 2019's top-10 pool, calibrated on the stale gold.

    python benchmarks/cross_encoder.py [MODEL]

It needs the extra cross-encoder. RANKMART_SHARED names the data's folder.
"""

import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from calibrated_panel import BASELINE, DATA, PAIR, ndcg, read_labels, read_top_tens
from scipy.stats import kendalltau
from sklearn.metrics import cohen_kappa_score

import rankmart

DL = DATA / "dl2019"


def figures(db: Path, **given: Any) -> str:
    """Kappa is on the gaps. The rest is of nDCG@10 with linear gain, against NIST's full labels."""
    nist, tops = read_labels(DL / "qrels.txt"), read_top_tens(DL / "runs")
    given |= {"qrels": DL / "stale-qrels.txt", "queries": DL / "queries.tsv", "metric": "ndcg@10"}
    rankmart.evaluate(runs=tops, docs=DL / "passages.jsonl", aggregate="calibrated", db=db, **given)
    labels = rankmart.sql(
        "select query_id, doc_id, grade, label_source from rankmart__labels", db=db
    )
    gaps = labels.filter(label_source="judge").join(nist, PAIR, suffix="_nist")
    pooled = nist.join(labels, PAIR, how="semi")
    ours, theirs = (ndcg(each[*PAIR, "grade"], tops).mean(axis=0) for each in (labels, pooled))
    base = list(tops).index(BASELINE)
    error = np.abs(np.delete((ours - ours[base]) - (theirs - theirs[base]), base)).mean()
    kappa = cohen_kappa_score(gaps["grade"], gaps["grade_nist"])
    return f"{kappa:.3f} | {kendalltau(ours, theirs).statistic:.3f} | {error:.3f}"


if __name__ == "__main__":
    print("| Judge | Kappa | Tau | Delta error |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        db, started = Path(folder, "judges.duckdb"), time.monotonic()
        spec = "=".join(["cross-encoder", *sys.argv[1:]])
        print(f"| {spec} | {figures(db, judge=spec)} |", flush=True)
        print(f"That took {time.monotonic() - started:.0f} s.", file=sys.stderr)
        for file in sorted((DL / "judges").iterdir()):
            print(f"| {file.stem} | {figures(db, judgments=file)} |", flush=True)
