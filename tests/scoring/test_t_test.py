"""The t-test in SQL, against SciPy and statsmodels."""

import io
from contextlib import contextmanager

import duckdb
import numpy as np
import polars as pl
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.power import TTestPower

import rankmart
from rankmart.common.macros import Macros
from rankmart.warehouse.engine.graph import MODELS
from support.collections import long_frame, random_collection, run_frames
from support.commands import cli, values
from support.nightly import LIVE, NEXT, QRELS, dated_runs, mrr


@contextmanager
def _on(target, request, samples):
    if target == "duckdb":
        with duckdb.connect() as client:
            client.register("samples", samples)
            yield client
        return
    with request.getfixturevalue("postgres").cursor() as cursor:
        cursor.execute("create table samples (name int, value float8, weight_share float8)")
        rows = io.StringIO(samples.write_csv(include_header=False))
        cursor.copy_expert("copy samples from stdin (format csv)", rows)
        yield cursor


STEPS = """
create table directions as select 'm' as metric, true as higher_is_better;
create table int_rankmart__resampled as {no_rows};
create table moments as
with scoped as (
    select
        'whole' as scope, 'delta' as statistic, cast(name as text) as system_name, '' as other_name,
        'm' as metric, 'all' as dimension, 'all' as segment, 'labels' as basis,
        value, weight_share, {unknowns}
    from samples
),
{moments};
create table estimates as {estimates};
select ci_low, ci_high, p_value, p_adjusted, min_detectable_delta, queries_needed, critical_delta
from estimates left join ({power}) as detection using (system_name)
order by cast(system_name as integer)
"""
UNKNOWNS = "other_value lowest highest"


def t_tests(samples, weights=None, target="duckdb", request=None, **settings):
    """One row for each sample, with the columns that STEPS ends with."""
    frame = pl.concat(
        pl.DataFrame({"name": n, "value": np.array(sample, float), "weight_share": share})
        for n, (sample, share) in enumerate(
            zip(samples, weights or [1.0] * len(samples), strict=True)
        )
    )
    variables = {"rankmart_demo": False, "rankmart_weight": "hits" if weights else None}
    nodes = {"model.rankmart.int_rankmart__resampled": None}
    context = {"ref": str, "graph": {"nodes": nodes}}
    macros = Macros(variables, {"demo": False, "flags": settings}, target, context)
    script = STEPS.format(
        no_rows=macros.literal_rows(MODELS["int_rankmart__resampled"].columns),
        unknowns=", ".join(f"cast(null as float8) as {name}" for name in UNKNOWNS.split()),
        moments=macros.moments("select * from scoped", False),
        estimates=macros.estimates(
            "moments",
            "(select 0 as input_hash) as input",
            "int_rankmart__resampled",
            "select * from directions",
            "select '' as system_name, '' as other_name, '' as metric, 1 as coverage,"
            " 1 as other_coverage",
        ),
        power=macros.power_of_tests("estimates", "system_name", "metric"),
    )
    with _on(target, request, frame) as client:
        client.execute(script)
        return np.array(client.fetchall(), float)


@pytest.mark.parametrize("target", ["duckdb", "postgres"])
def test_p_values_and_intervals_equal_scipys(target, request):
    random = np.random.default_rng(0)
    samples = [
        scale * (random.normal(size=n) + t / n**0.5)
        for n in (2, 3, 4, 7, 30, 1000)
        for t in (0, 2, 12)
        for scale in (1e-5, 1, 1e11)
    ] + [random.uniform(-1, 1.01, 100_000), 1 + 1e-7 * random.normal(size=5)]
    found = t_tests(samples, target=target, request=request)
    expected = [stats.ttest_1samp(sample, 0) for sample in samples]
    assert found[:, :2] == pytest.approx(
        np.array([e.confidence_interval() for e in expected]), rel=1e-7, abs=0
    )
    p_values = [each.pvalue for each in expected]
    assert found[:, 2] == pytest.approx(p_values, rel=1e-6, abs=0)
    assert found[:, 3] == pytest.approx(multipletests(p_values, method="holm")[1], rel=1e-6, abs=0)


def test_samples_without_spread():
    found = t_tests([[0.5], [0, 0, 0], [0.25, 0.25, 0.25], [-1, 1]])
    missed = 1 - stats.binomtest(3, 3).proportion_ci().low
    np.testing.assert_allclose(
        found[:3, :3],
        [[np.nan, np.nan, 1], [0, 0, 1], [0.25 - 0.25 * missed, 0.25 + missed, 0]],
    )
    assert found[3, 2] == 1


def test_the_detectable_delta_has_80_percent_power():
    sample = np.random.default_rng(1).normal(size=40)
    shift = t_tests([sample])[0, 4] / stats.sem(sample)
    assert stats.nct.sf(stats.t.ppf(0.975, 39), 39, shift) == pytest.approx(0.8, abs=0.005)


@pytest.mark.parametrize("alpha", [0.05, 0.001])
@pytest.mark.parametrize("size", [2, 3, 6, 50])
def test_the_quantiles_are_exact_for_tiny_samples_too(size, alpha):
    sample = np.random.default_rng(3).normal(size=size)
    critical = t_tests([sample], alpha=alpha)[0, 6]
    assert critical / stats.sem(sample) == pytest.approx(stats.t.isf(alpha / 2, size - 1), rel=1e-6)


def test_power_agrees_with_statsmodels():
    deltas = np.random.default_rng(0).normal(0, 0.2, 50)
    found = t_tests([deltas], alpha=0.01, target_delta=0.05)[0]
    solve, spread = TTestPower().solve_power, deltas.std(ddof=1)
    assert found[4] == pytest.approx(spread * solve(nobs=50, alpha=0.01, power=0.8), rel=0.005)
    assert found[5] == pytest.approx(solve(0.05 / spread, alpha=0.01, power=0.8), abs=1.1)


def test_a_verdict_turns_at_holms_level_for_its_place():
    noise = stats.zscore(np.random.default_rng(0).normal(size=41), ddof=1) * 41**0.5
    critical = t_tests([noise + t for t in (4, 1.5, 0.1)])[:, 6]
    assert critical == pytest.approx(stats.t.isf([0.05 / 6, 0.05 / 4, 0.05 / 4], 40))


@pytest.mark.parametrize("spread", [0.5, 1, 2.5])
def test_with_weights_a_true_null_is_rejected_at_most_as_often_as_alpha(spread):
    random = np.random.default_rng(2)
    weights = list(random.lognormal(sigma=spread, size=(2000, 25)))
    found = t_tests(list(random.normal(size=(2000, 25))), weights)
    assert 0.01 < np.mean(found[:, 2] <= 0.05) < 0.062
    assert np.array_equal(found[:, 2] <= 0.05, found[:, 0] * found[:, 1] > 0)


def test_equal_weights_and_those_of_0_change_nothing():
    sample = [0.3, -0.1, 0.2, 0.6]
    weighted = t_tests([[*sample, 9]], [np.array([1e-9] * 4 + [0])])
    assert weighted == pytest.approx(t_tests([sample]), nan_ok=True)


def test_the_setting_picks_it_everywhere():
    flags = {"runs": dated_runs(), "qrels": QRELS, "metric": "mrr", "test": "t", "min_coverage": 0}
    rules = {"max_drop": 0, "significant_only": True, "baseline": "live"}
    for day, verdict in [(2, "pass"), (3, "fail")]:
        found = rankmart.evaluate(**flags, **rules, as_of=f"2026-01-0{day}")
        expected = stats.ttest_rel(mrr(NEXT[day]), mrr(LIVE))
        assert found.comparisons.select("p_value", "ci_low", "ci_high").row(0) == pytest.approx(
            (expected.pvalue, *expected.confidence_interval())
        )
        assert found.gate["verdict"].to_list() == [verdict]
        assert set(found.system_metrics["test_method"]) == {"t"}
    assert values("select distinct has_statistics from rankmart__evaluations") == [(True,)]
    assert "on mrr, worse" in cli("compare").stdout
    assert values("select count(*) from rankmart__unknowns where queries_needed > 30") == [(1,)]


def test_segments_get_t_intervals_beside_resampled_means():
    runs, qrels = random_collection(3, n_queries=24, n_systems=2)
    queries = pl.DataFrame({"query_id": list(qrels), "query_text": "x", "band": ["a", "b"] * 12})
    given = {"runs": run_frames(runs), "qrels": long_frame(qrels, "grade"), "queries": queries}
    rankmart.evaluate(**given, metric="ndcg@5", stratify="band")
    deltas = values(
        "select delta from rankmart__query_deltas join rankmart__query_segments using (query_id)"
        " where segment = 'a'"
    )
    assert values(
        "select delta_ci_low, delta_ci_high from rankmart__trend"
        " where segment = 'a' and delta is not null"
    ) == [pytest.approx(stats.ttest_1samp(np.ravel(deltas), 0).confidence_interval())]
    methods = values(
        "select distinct dimension = 'all', test_method from rankmart__trend order by 1"
    )
    assert methods == [(False, "t"), (True, "sign_flip")]
