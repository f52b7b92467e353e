"""The Python peers, each as a program that prints what it has worked out as JSON.

python peers.py ranx|pytrec_eval QRELS RUN...
"""

import json
import sys
from pathlib import Path
from statistics import fmean

# Our names for the metrics, and trec_eval's.
METRICS = {
    "ndcg@10": "ndcg_cut.10",
    "precision@10": "P.10",
    "recall@100": "recall.100",
    "mrr": "recip_rank",
    "map": "map",
}


def ranx(qrels: str, *runs: str) -> list[float]:
    from ranx import Qrels, Run, evaluate

    labels = Qrels.from_file(qrels, kind="trec")
    means = (evaluate(labels, Run.from_file(run, kind="trec"), list(METRICS)) for run in runs)
    return [float(of_run[metric]) for of_run in means for metric in METRICS]


def pytrec_eval(qrels: str, *runs: str) -> list[float]:
    from pytrec_eval import RelevanceEvaluator, parse_qrel, parse_run

    with Path(qrels).open() as lines:
        evaluator = RelevanceEvaluator(parse_qrel(lines), set(METRICS.values()))
    means = []
    for run in runs:
        with Path(run).open() as lines:
            queries = evaluator.evaluate(parse_run(lines)).values()
        means += [fmean(q[name.replace(".", "_")] for q in queries) for name in METRICS.values()]
    return means


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
