"""On how many pairs of systems 300 further labels give NIST's verdict, by how they are chosen.

    python benchmarks/labelling_queue.py

It starts from DL 2019's stale gold and all 37 runs. The verdicts are those of
rankmart__pair_comparisons on nDCG@10. RANKMART_SHARED names the data's folder.
"""

import tempfile
from pathlib import Path
from statistics import mean
from typing import Any

import polars as pl
from calibrated_panel import BASELINE, DATA, PAIR, read_labels, read_top_tens

import rankmart

N_LABELS, N_RANDOM_DRAWS = 300, 5
JUDGES = DATA / "dl2019/judges"
PANELS: dict[str, dict[str, Any]] = {
    "No judge": {},
    "gpt-4o": {"judgments": JUDGES / "gpt-4o.txt"},
    "Four judges, majority": {"judgments": JUDGES},
    "Four judges, calibrated": {"judgments": JUDGES, "aggregate": "calibrated"},
}


def main(db: Path) -> None:
    runs = read_top_tens(DATA / "dl2019/runs")
    nist, stale = (read_labels(DATA / "dl2019" / name) for name in ("qrels.txt", "stale-qrels.txt"))

    def verdicts(pairs: pl.DataFrame, **given: Any) -> pl.Series:
        qrels = pl.concat([stale, nist.join(pairs, PAIR, how="semi")]).unique()
        given |= {"metric": "ndcg@10", "baseline": BASELINE, "test": "t", "db": db}
        # It counts the verdicts that the labels give when they are taken as they are.
        given = {"aggregate": "majority", "trust_judges": True, "min_coverage": 0} | given
        compared = rankmart.evaluate(runs=runs, qrels=qrels, **given).pair_comparisons
        return compared.sort("system_name", "other_name")["verdict"]

    truth = verdicts(pl.concat(runs.values()))
    print(
        "| Labels from | None | At random | By impact | By expected_impact |\n|---|---|---|---|---|"
    )
    for panel, given in PANELS.items():
        before = (verdicts(stale, **given) == truth).sum()
        queue = rankmart.sql("select * from rankmart__labelling_queue order by priority", db=db)
        by_impact = queue.sort("impact", "best_rank", *PAIR, descending=[True, False, False, False])
        orders = [queue.sample(N_LABELS, seed=seed) for seed in range(N_RANDOM_DRAWS)]
        *random, old, new = (
            (verdicts(order.head(N_LABELS), **given) == truth).sum()
            for order in (*orders, by_impact, queue)
        )
        print(f"| {panel} | {before} | {mean(random):.0f} | {old} | {new} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder, "trials.duckdb"))
