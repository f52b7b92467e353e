"""The Python peers, each as a program that prints what it has worked out as JSON.

python peers.py ranx|pytrec_eval QRELS RUN...
python peers.py ir_measures|score QRELS RUN
python peers.py fisher|sign_flip SAMPLES.npy
"""

import json
import sys
import timeit
from collections.abc import Callable
from pathlib import Path
from statistics import fmean, median
from typing import Any

# Our names for the metrics, and trec_eval's.
METRICS = {
    "ndcg@10": "ndcg_cut.10",
    "precision@10": "P.10",
    "recall@100": "recall.100",
    "mrr": "recip_rank",
    "map": "map",
}
DRAWS = 10_000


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


def ir_measures(qrels: str, run: str) -> list[float]:
    import ir_measures

    measures = [
        ir_measures.parse_measure(name) for name in ["nDCG@10", "P@10", "R@100", "RR", "AP"]
    ]
    return _warm(lambda q, r: [m.value for m in ir_measures.iter_calc(measures, q, r)], qrels, run)


def score(qrels: str, run: str) -> list[float]:
    import rankmart

    return _warm(
        lambda q, r: rankmart.score(r, q, list(METRICS), preset="trec")["value"], qrels, run
    )


def _warm(values: Callable[[Any, Any], Any], qrels: str, run: str) -> list[float]:
    """The median seconds of a call on dicts, and the mean of its values."""
    nested: list[dict[str, dict[str, Any]]] = [{}, {}]
    for by_query, file, place, kind in zip(nested, (qrels, run), (3, 4), (int, float), strict=True):
        for fields in map(str.split, Path(file).read_text().splitlines()):
            by_query.setdefault(fields[0], {})[fields[2]] = kind(fields[place])
    return [
        median(timeit.repeat(lambda: values(*nested), number=1, repeat=51)),
        fmean(values(*nested)),
    ]


def fisher(samples: str) -> list[float]:
    import numpy as np
    from ranx.statistical_tests import fisher_randomization_test

    baseline, *others = np.load(samples)
    return [float(fisher_randomization_test(baseline, other, DRAWS)[0]) for other in others]


def sign_flip(samples: str) -> list[float]:
    """Ours, as the statistics model calls it."""
    import numpy as np

    from rankmart.stats.resampling import sign_flip_p_values

    values = np.load(samples)
    deltas = (values[1:] - values[0]).T
    return [float(p) for p in sign_flip_p_values(deltas, np.ones_like(deltas), seed=0)]


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
