import polars as pl
import pytest
from scipy.stats import kendalltau

import rankmart
from support.collections import per_query
from support.commands import cli, values

TREC_EVAL_NAMES = {
    "ndcg": "ndcg",
    "map": "map",
    "recip_rank": "mrr",
    "Rprec": "rprec",
    "bpref": "bpref",
    **{f"success_{k}": f"success@{k}" for k in (1, 5, 10)},
    **{
        f"{theirs}_{k}": f"{ours}@{k}"
        for theirs, ours in [
            ("ndcg_cut", "ndcg"),
            ("P", "precision"),
            ("recall", "recall"),
            ("map_cut", "map"),
        ]
        for k in (5, 10, 15, 20, 30, 100, 200, 500, 1000)
    },
}


@pytest.fixture
def nist(dl2019):
    return pl.read_csv(dl2019 / "expected-systems.csv")


def test_all_37_runs_match_nist(dl2019, nist):
    cli(
        *("evaluate", "--qrels", dl2019 / "qrels.txt", "--run", dl2019 / "runs"),
        *("--preset", "trec", "--threshold", 2),
        *("--metric", "ndcg@10", "--metric", "precision@10", "--metric", "recall@100"),
    )
    ours = values("select system_name, metric, round(mean, 4) from rankmart__system_metrics")
    assert sorted(ours) == sorted(nist.unpivot(index="system_name").rows())
    assert len(ours) == 37 * 3


@pytest.mark.parametrize(
    ("output", "qrels", "run", "settings"),
    [
        ("aq", "qrels.test.with-comments", "results.test", {}),
        ("aqc", "qrels.test", "results.trunc", {}),
        ("aqcM", "qrels.test", "results.trunc", {"depth": 100}),
        ("aql", "qrels.rel_level", "results.test", {"threshold": 2}),
    ],
)
def test_trec_evals_own_expected_output(shared, output, qrels, run, settings):
    folder = shared / "data" / "trec_eval"
    evaluation = rankmart.evaluate(
        qrels=folder / qrels,
        runs={"run": folder / run},
        metric=list(TREC_EVAL_NAMES.values()),
        preset="trec",
        **settings,
    )
    lines = map(str.split, (folder / f"out.test.{output}").read_text().splitlines())
    expected = {
        ("run", query, TREC_EVAL_NAMES[name]): float(value)
        for name, query, value in lines
        if name in TREC_EVAL_NAMES and query != "all"
    }
    assert per_query(evaluation) == pytest.approx(expected, abs=0.0000501)


def test_a_recorded_judge_repairs_stale_gold(dl2019, nist):
    def tau_and_output(*more):
        result = cli(
            *("evaluate", "--qrels", dl2019 / "stale-qrels.txt", "--run", dl2019 / "runs"),
            *("--preset", "trec", "--metric", "ndcg@10", *more),
        )
        ours = dict(values("select system_name, mean from rankmart__system_metrics"))
        tau = kendalltau([ours[name] for name in nist["system_name"]], nist["ndcg@10"]).statistic
        return tau, result

    tau, result = tau_and_output()
    assert tau < 0
    assert "Warning: Coverage is too low to trust" in result.stderr
    assert "But coverage is too low to trust." in result.stdout

    tau, result = tau_and_output("--judgments", dl2019 / "judges" / "gpt-4o.txt")
    assert tau > 0.88
    assert "too low" not in result.output
