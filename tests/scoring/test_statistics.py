import numpy as np
import polars as pl
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

import rankmart
from rankmart.stats.resampling import bootstrap_intervals, sign_flip_p_values
from support.collections import long_frame, random_collection, run_frames


def scipy_p_value(deltas, n_resamples=np.inf):
    return stats.permutation_test(
        (deltas,), np.mean, permutation_type="samples", n_resamples=n_resamples, rng=0
    ).pvalue


@pytest.mark.parametrize("n_queries", [2, 5, 9, 13])
def test_exact_p_values_agree_with_scipy(n_queries):
    generator = np.random.default_rng(n_queries)
    # Tenths tie often, and not exactly in binary.
    tenths = generator.integers(-3, 5, (n_queries, 12))
    weights = generator.integers(1, 4, tenths.shape)
    ours = sign_flip_p_values(tenths / 10, weights / 3, seed=0)
    assert ours == pytest.approx([scipy_p_value(c) for c in (tenths * weights).T], abs=1e-12)


def test_sampled_p_values_are_near_scipys_and_never_zero():
    deltas = np.random.default_rng(0).normal([0, 0.2, 5], 1, (60, 3))
    ours = sign_flip_p_values(deltas, np.ones_like(deltas), seed=0)
    assert ours[:2] == pytest.approx([scipy_p_value(c, 50_000) for c in deltas.T[:2]], abs=0.02)
    assert ours[2] == 1 / 10_001


def test_intervals_are_near_scipys():
    generator = np.random.default_rng(1)
    values, weights = generator.beta(1, 3, (2, 80, 1))
    for weight in (np.ones_like(weights), weights):
        theirs = stats.bootstrap(
            (values[:, 0], weight[:, 0]),
            lambda v, w, axis: np.average(v, weights=w, axis=axis),
            paired=True,
            method="percentile",
            n_resamples=50_000,
            rng=0,
        ).confidence_interval
        assert bootstrap_intervals(values, weight, seed=0)[:, 0] == pytest.approx(theirs, abs=0.003)


def test_very_many_queries_agree_with_the_normal_limit():
    generator = np.random.default_rng(2)
    ids = np.arange(100_000, 125_003).astype(str)
    weights = generator.integers(1, 9, len(ids))
    # The wins come last, so buckets of neighbouring queries would give far too wide an interval.
    wins = np.arange(len(ids)) > 12_380
    evaluation = rankmart.evaluate(
        runs={
            name: pl.DataFrame({"query_id": ids, "doc_id": np.where(hits, "a", "b"), "rank": 1})
            for name, hits in [("old", ~wins), ("new", wins)]
        },
        qrels=pl.DataFrame({"query_id": ids, "doc_id": "a", "grade": 3}),
        queries=pl.DataFrame({"query_id": ids, "query_text": "rug", "weight": weights}),
        metric="mrr",
    )
    deltas = np.where(wins, 1, -1)
    mean = np.average(deltas, weights=weights)
    error = np.sqrt(((weights * (deltas - mean)) ** 2).sum()) / weights.sum()
    found = evaluation.comparisons.row(0, named=True)
    assert found["test_method"] == "sign_flip"
    ends = stats.norm.interval(0.95, mean, error)
    assert (found["ci_low"], found["ci_high"]) == pytest.approx(ends, abs=0.1 * error)
    assert found["p_value"] == pytest.approx(2 * stats.norm.sf(abs(mean) / error), abs=0.02)


def test_a_result_depends_on_the_seed_and_not_on_its_neighbours():
    values = np.random.default_rng(2).normal(0.1, 1, (40, 5))
    ones = np.ones_like(values)
    for resample in (sign_flip_p_values, bootstrap_intervals):
        alone = resample(values[:, :1], ones[:, :1], 7)
        assert alone == pytest.approx(resample(values, ones, 7)[..., :1], abs=1e-12)
        assert alone != pytest.approx(resample(values[:, :1], ones[:, :1], 8), abs=1e-12)


def test_weighted_comparisons_and_segments_from_end_to_end():
    runs, qrels = random_collection(8, n_queries=12, n_systems=3)
    queries = pl.DataFrame(
        {
            "query_id": list(qrels),
            "query_text": ["shoes", "کفش ورزشی"] * 6,
            "searches": [1, 50, 3, 0, 7, 200, 1, 1, 9, 30, 2, 5],
            "band": ["head", "tail", None] * 4,
        }
    )
    evaluation = rankmart.evaluate(
        runs=run_frames(runs | {"twin": runs["s0"]}),
        qrels=long_frame(qrels, "grade"),
        queries=queries,
        metric=["ndcg@10", "rbp_residual"],
        weight="searches",
        stratify="Band",
    )
    values = evaluation.query_metrics.join(queries, on="query_id").sort("query_id")

    for (metric,), rows in evaluation.comparisons.group_by("metric"):
        baseline = values.filter(system_name="s0", metric=metric)
        weights = baseline["searches"].to_numpy()
        for row in rows.to_dicts():
            own = values.filter(system_name=row["system_name"], metric=metric)
            deltas = (own["value"] - baseline["value"]).to_numpy()
            assert row["delta"] == pytest.approx(np.average(deltas, weights=weights))
            assert row["p_value"] == pytest.approx(scipy_p_value(deltas * weights))
            better = deltas > 0 if metric == "ndcg@10" else deltas < 0
            assert (row["wins"], row["ties"]) == (better.sum(), (deltas == 0).sum())
        adjusted = multipletests(rows["p_value"], method="holm")[1]
        assert rows["p_adjusted"].to_list() == pytest.approx(adjusted)

    twin = evaluation.comparisons.filter(system_name="twin")
    assert twin.select("p_value", "ci_low", "ci_high").unique().rows() == [(1, 0, 0)]

    values = values.with_columns(
        band=pl.col("band").fill_null("(none)"),
        language=pl.col("query_text").replace({"shoes": "en", "کفش ورزشی": "fa"}),
    )
    assert evaluation.segment_metrics.select("dimension", "segment").n_unique() == 5
    for row in evaluation.segment_metrics.to_dicts():
        own = values.filter(
            system_name=row["system_name"],
            metric=row["metric"],
            **{row["dimension"]: row["segment"]},
        )
        assert row["mean"] == pytest.approx(np.average(own["value"], weights=own["searches"]))
        assert row["n_queries"] == own.height


@pytest.mark.parametrize("test", ["sign_flip", "t"])
def test_no_interval_is_overconfident_or_leaves_the_range(test):
    qrels = {f"q{n}": {"good": 3} for n in range(8)}
    runs = {
        name: {query: ["good" if n < n_passes else "bad"] for n, query in enumerate(qrels)}
        for name, n_passes in [("none", 0), ("seven", 7), ("eight", 8)]
    }
    found = rankmart.evaluate(runs=runs, qrels=qrels, metric="success@1", test=test)
    means = {
        name: ends
        for name, *ends in found.system_metrics["system_name", "ci_low", "ci_high"].rows()
    }
    for name, n_passes in [("none", 0), ("eight", 8)]:
        assert means[name] == pytest.approx(stats.binomtest(n_passes, 8).proportion_ci())
    assert means["seven"][1] == found.comparisons["ci_high"].max() == 1
    assert found.comparisons["ci_low"].max() < 0.7
