"""How often the default gate passes a worse system when a judge fills the gaps in old gold labels.

Run it with `python benchmarks/judged_gate.py`. RANKMART_SHARED names the folder of public data.

Gold is NIST's labels on one baseline's top 10 of TREC DL 2019, and one recorded judge has voted on
every pair. Each of the other 36 runs meets `--max-drop 0.01`. The truth is nDCG@10 on all of NIST's
labels, from a plain loop.
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
from calibrated_panel import DATA, PAIR, read_labels, read_top_tens
from dbt.cli.main import dbtRunner

import rankmart

ROOT = Path(__file__).parents[1]
# Two lexical runs and four neural ones, from weak to strong.
BASELINES = ["bm25base_p", "bm25tuned_rm3_p", "ms_duet_passage", "TUW19-p1-f", "runid3", "p_bert"]
MARGIN = 0.02
_VERDICTS = "select system_name, verdict from rankmart__gate"


def true_means(labels: pl.DataFrame, tops: dict[str, pl.DataFrame]) -> dict[str, float]:
    gains = {(query, doc): 2**grade - 1 for query, doc, grade in labels.iter_rows()}

    def dcg(values: list[int]) -> float:
        return sum(gain / np.log2(rank + 2) for rank, gain in enumerate(values[:10]))

    ideals = {
        query: dcg(sorted((2**grade - 1 for grade in own["grade"]), reverse=True))
        for (query,), own in labels.group_by("query_id")
    }
    return {
        name: sum(
            dcg([gains.get((query, doc), 0) for doc in own["doc_id"]]) / ideals[query]
            for (query,), own in top.group_by("query_id")
        )
        / len(ideals)
        for name, top in tops.items()
    }


def verdicts(tables: dict[str, pl.DataFrame], baseline: str, python_models: bool) -> dict[str, str]:
    """With Python models this is the CLI. Without them it is a plain `dbt build`."""
    with tempfile.TemporaryDirectory() as folder:
        db = Path(folder, "rankmart.duckdb")
        if python_models:
            rankmart.evaluate(**tables, baseline=baseline, max_drop=0.01, db=db)
            return dict(rankmart.sql(_VERDICTS, db=db).iter_rows())
        with duckdb.connect(db) as client:
            for kind, rows in tables.items():
                rows.write_parquet(file := Path(folder, f"{kind}.parquet"))
                client.execute(f"create table own_{kind} as select * from '{file}'")
        Path(folder, "profiles.yml").write_text(
            f"rankmart: {{target: own, outputs: {{own: {{type: duckdb, path: '{db}'}}}}}}"
        )
        own = {kind: f"own_{kind}" for kind in tables} | {"baseline": baseline, "max_drop": 0.01}
        own |= {"python_models": False, "demo": False, "warn_only": True}
        variables = {f"rankmart_{name}": value for name, value in own.items()}
        places = ["--profiles-dir", folder, "--target-path", folder, "--log-path", folder]
        command = ["build", "--project-dir", str(ROOT), *places, "--log-level", "none"]
        outcome = dbtRunner().invoke([*command, "--vars", str(variables)])
        if not outcome.success:
            raise RuntimeError(outcome.exception or "The dbt build failed.")
        with duckdb.connect(db) as client:
            return dict(client.execute(_VERDICTS).fetchall())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baselines", nargs="*", default=BASELINES)
    baselines = parser.parse_args().baselines
    tops, labels = read_top_tens(DATA / "dl2019/runs"), read_labels(DATA / "dl2019/qrels.txt")
    runs = pl.concat(top.with_columns(system_name=pl.lit(name)) for name, top in tops.items())
    truth = true_means(labels, tops)

    print(
        "| Python models | Judge | Worse systems passed | Better ones passed | Better ones failed |"
    )
    print("|---|---|---|---|---|")
    for python_models in (True, False):
        total: Counter[tuple[str, str]] = Counter()
        for file in sorted((DATA / "dl2019/judges").iterdir()):
            votes = read_labels(file).with_columns(judge_name=pl.lit(file.stem))
            counts: Counter[tuple[str, str]] = Counter()
            for baseline in baselines:
                gold = labels.join(tops[baseline], on=PAIR, how="semi")
                tables = {"runs": runs, "qrels": gold, "judgments": votes}
                for name, verdict in verdicts(tables, baseline, python_models).items():
                    delta = truth[name] - truth[baseline]
                    if abs(delta) > MARGIN:
                        counts["better" if delta > 0 else "worse", verdict] += 1
            print_row(python_models, file.stem, counts)
            total += counts
        print_row(python_models, "all four", total)


def print_row(python_models: bool, judge: str, counts: Counter[tuple[str, str]]) -> None:
    n_worse, n_better = (
        sum(n for (truth, _), n in counts.items() if truth == kind) for kind in ("worse", "better")
    )
    n_passed = counts["better", "pass"]
    print(
        f"| {'With' if python_models else 'Without'} | {judge}"
        f" | {counts['worse', 'pass']} of {n_worse}"
        f" | {n_passed} of {n_better} ({n_passed / max(n_better, 1):.0%})"
        f" | {counts['better', 'fail']} |",
        flush=True,
    )


if __name__ == "__main__":
    main()
