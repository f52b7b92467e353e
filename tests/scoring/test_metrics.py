import math

import pytest
import pytrec_eval

import rankmart
from support.collections import grades, long_frame, per_query, random_collection, ranked, run_frames
from support.commands import write
from support.plain_metrics import FAMILIES, in_order, plain_metric

EVERY_METRIC = [family + k for family in FAMILIES for k in ("", "@1", "@7", "@100")]
TREC_NAMES = {
    "ndcg": "ndcg",
    "map": "map",
    "mrr": "recip_rank",
    "rprec": "Rprec",
    "bpref": "bpref",
    "precision": "set_P",
    "f1": "set_F",
} | {
    f"{ours}@{k}": f"{theirs}_{k}"
    for ours, theirs in {
        "ndcg": "ndcg_cut",
        "precision": "P",
        "recall": "recall",
        "map": "map_cut",
        "success": "success",
    }.items()
    for k in (1, 3, 10, 50)
}


@pytest.mark.parametrize(("seed", "threshold"), [(1, 1), (2, 2), (3, 3)])
def test_random_runs_agree_with_pytrec_eval(seed, threshold):
    runs, qrels = random_collection(seed)
    # pytrec_eval reads past its arrays when all of a query's grades are negative.
    qrels = {query: labels for query, labels in qrels.items() if max(labels.values()) >= 0}
    ours = rankmart.evaluate(
        runs=run_frames(runs),
        qrels=long_frame(qrels, "grade"),
        metric=list(TREC_NAMES),
        preset="trec",
        threshold=threshold,
    )
    oracle = pytrec_eval.RelevanceEvaluator(qrels, set(TREC_NAMES.values()), threshold)
    expected = {}
    for system, run in runs.items():
        theirs = oracle.evaluate(run)
        for query in qrels:
            for metric, name in TREC_NAMES.items():
                expected[system, query, metric] = theirs[query][name] if query in run else 0
    assert per_query(ours) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    ("seed", "settings"), [(4, {}), (5, {"gain": "linear", "threshold": 1, "depth": 5})]
)
def test_every_metric_agrees_with_a_plain_loop(seed, settings):
    runs, qrels = random_collection(seed)
    ours = rankmart.evaluate(
        runs=run_frames(runs), qrels=long_frame(qrels, "grade"), metric=EVERY_METRIC, **settings
    )
    scale = {name: settings[name] for name in ("gain", "threshold") if name in settings}
    expected = {
        (system, query, metric): value
        for system, run in runs.items()
        for query, labels in qrels.items()
        for ranking in [in_order(run.get(query, {}))[: settings.get("depth")]]
        for metric in EVERY_METRIC
        if (value := plain_metric(metric, ranking, labels, max_grade=4, **scale)) is not None
    }
    assert per_query(ours) == pytest.approx(expected, abs=1e-9)

    for row in ours.system_metrics.to_dicts():
        own = [
            v for (s, _, m), v in expected.items() if (s, m) == (row["system_name"], row["metric"])
        ]
        assert row["mean"] == pytest.approx(sum(own) / len(own), abs=1e-9)
        assert (row["n_queries"], row["n_nothing_relevant"]) == (len(own), len(qrels) - len(own))


def test_worked_example():
    evaluation = rankmart.evaluate(
        runs={"s": ranked(q="fair gap best dull")},
        qrels=grades(q={"fair": 1, "best": 3, "dull": 0, "missed": 2}),
        metric=["dcg@3", "NDCG@3", "err@3", "rbp", "f1@4", "judged@10"],
    )
    assert {metric: v for (_, _, metric), v in per_query(evaluation).items()} == pytest.approx(
        {
            "dcg@3": 1 + 7 / 2,
            "ndcg@3": 4.5 / (7 + 3 / math.log2(3) + 1 / 2),
            "err@3": 1 / 8 + (7 / 8) * (7 / 8) / 3,
            "rbp": 0.081,
            "rbp_residual": 0.09 + 0.6561,
            "f1@4": 1 / 3,
            "judged@10": 3 / 4,
        }
    )
    assert evaluation.primary_metric == "ndcg@3"
    assert evaluation.settings["pool_depth"] == 3


def test_shuffled_rows_change_no_number():
    runs, qrels = random_collection(6)

    def evaluate(seed):
        def shuffled(frame):
            return frame.sample(fraction=1, shuffle=True, seed=seed)

        return rankmart.evaluate(
            runs={name: shuffled(run) for name, run in run_frames(runs).items()},
            qrels=shuffled(long_frame(qrels, "grade")),
            metric=FAMILIES,
        )

    first, second = evaluate(1), evaluate(2)
    for table in ("query_metrics", "system_metrics", "comparisons", "segment_metrics", "coverage"):
        assert getattr(first, table).equals(getattr(second, table)), table


def test_a_failed_query_is_unknown_and_an_unanswered_one_is_zero():
    flaky = write(
        "flaky.jsonl",
        '{"query_id": "hit", "results": ["a"]}\n'
        '{"query_id": "broke", "status": "failed"}\n'
        '{"query_id": "empty", "results": []}',
    )
    evaluation = rankmart.evaluate(
        runs={"steady": ranked(hit="a", broke="a", empty="a", absent="a"), "flaky": flaky},
        qrels=grades(hit={"a": 2}, broke={"a": 2}, empty={"a": 2}, absent={"a": 2}),
        metric="mrr",
    )
    mean = evaluation.system_metrics.row(1, named=True)
    assert (mean["mean"], mean["n_queries"], mean["n_failed_queries"]) == (1 / 3, 3, 1)
    comparison = evaluation.comparisons.row(0, named=True)
    assert [comparison[c] for c in ("n_queries", "wins", "ties", "losses")] == [3, 0, 1, 2]
    assert evaluation.coverage["zero_result_rate"].to_list() == [0, 2 / 3]
    assert {"failed_queries", "too_few_queries"} <= set(evaluation.cautions["code"])


def test_judged_only_and_own_thresholds_agree_with_trec_eval():
    runs, qrels = random_collection(6, n_queries=60)
    qrels = {query: labels for query, labels in qrels.items() if max(labels.values()) >= 0}
    variants = {
        ":judged": (1, True),
        ":rel3": (3, False),
        ":rel2:judged": (2, True),
        "": (1, False),
    }
    expected = {}
    for variant, (threshold, is_judged_only) in variants.items():
        names = {m: n for m, n in TREC_NAMES.items() if "rel" not in variant or "ndcg" not in m}
        oracle = pytrec_eval.RelevanceEvaluator(qrels, {*names.values()}, threshold, is_judged_only)
        for system, run in runs.items():
            theirs = oracle.evaluate(run)
            expected |= {
                (system, query, metric + variant): theirs[query][name] if query in run else 0
                for query in qrels
                for metric, name in names.items()
            }
    metrics = sorted({metric for *_, metric in expected})
    ours = rankmart.evaluate(runs=runs, qrels=qrels, metric=metrics, preset="trec", test="t")
    assert per_query(ours) == pytest.approx(expected, abs=1e-9)


def test_a_query_that_only_a_lower_threshold_counts_is_missed_when_it_fails():
    run = '{"qid": "q", "results": ["a"]}\n{"qid": "r", "status": "failed"}'
    rankmart.evaluate(
        runs=write("a.jsonl", run), qrels={"q": {"a": 3}, "r": {"a": 1}}, metric="mrr,RR(rel=1)"
    )
    found = rankmart.sql("select metric, value_min from rankmart__evidence where dimension = 'all'")
    assert dict(found.rows()) == {"mrr": 1, "mrr:rel1": 0.5}
