import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from rankmart.stats.correction import SCHEMA, corrected
from scipy.stats import linregress, ttest_1samp


def frame(predicted, human, n_audited=30, weights=1.0, statistic="mean", system="a"):
    is_audited = np.arange(len(human)) < n_audited
    columns = {
        "statistic": statistic,
        "dimension": "all",
        "segment": "all",
        "system_name": system,
        "metric": "m",
        "query_id": np.arange(len(human)).astype(str),
        "weight_share": weights,
        "is_audited": is_audited,
        "predicted": 1.0 * predicted,
        "human": np.where(is_audited, human, np.nan),
    }
    return pl.DataFrame(columns).fill_nan(None)


def row(*args, **options):
    return corrected(frame(*args, **options)).row(0, named=True)


def biased(seed=0):
    generator = np.random.default_rng(seed)
    human = generator.uniform(0, 0.7, 200)
    return human + generator.uniform(0, 0.3, 200), human


@pytest.mark.parametrize("seed", range(4))
def test_it_matches_a_regression_estimate_and_the_t_interval(seed):
    predicted, human = biased(seed)
    found, fit = row(predicted, human), linregress(predicted[:30], human[:30])
    assert found["estimate"] == pytest.approx(fit.intercept + fit.slope * predicted.mean())
    weight = found["predicted_weight"]
    ppi = weight * predicted[30:].mean() + (human - weight * predicted)[:30].mean()
    assert found["estimate"] == pytest.approx(ppi)
    alone = ttest_1samp(human[:30], 0).confidence_interval()
    assert (found["audit_ci_low"], found["audit_ci_high"]) == pytest.approx(alone)
    assert found["ci_high"] - found["ci_low"] < 0.7 * (alone.high - alone.low)


@pytest.mark.parametrize("case", ["all audited", "constant", "backwards", "no values"])
def test_predictions_that_add_nothing_get_no_weight(case):
    predicted, human = biased()
    others = {"constant": np.full(200, 0.3), "backwards": 1 - human, "no values": human * np.nan}
    n_audited = 200 if case == "all audited" else 30
    found = row(others.get(case, predicted), human, n_audited)
    assert found["predicted_weight"] == 0
    alone = ttest_1samp(human[:n_audited], 0).confidence_interval()
    assert (found["ci_low"], found["ci_high"]) == pytest.approx(alone)


def test_an_audit_that_saw_no_difference_allows_for_what_it_missed():
    found = row(np.zeros(200), np.zeros(200), statistic="delta")
    bound = 1 - 0.025 ** (1 / 30)
    assert (found["ci_low"], found["estimate"], found["ci_high"]) == pytest.approx(
        (-bound, 0, bound)
    )
    found = row(np.ones(200), np.ones(200))
    assert (found["ci_low"], found["ci_high"]) == pytest.approx((1 - bound, 1))


def test_an_unbounded_metric_is_not_clipped():
    predicted, human = biased()
    small, large = row(predicted, human), row(20 * predicted, 20 * human)
    assert large["ci_high"] == pytest.approx(20 * small["ci_high"])


def test_too_few_values_give_a_reason():
    predicted, human = biased()
    human[0], weights = np.nan, np.where(np.arange(200) == 1, 0.0, 1.0)
    found = row(predicted, human, 6, weights)
    assert (found["estimate"], found["n_audited"], found["n_queries"]) == (None, 4, 200)
    assert "has 4" in found["reason"]
    assert row(predicted, human, 7, weights)["reason"] is None


def gaps_and_weights(generator, n):
    merit = generator.random(n)
    human = np.where(generator.random(n) < 0.5 * (1 - merit), np.nan, merit)
    predicted = 0.3 + 0.6 * merit + generator.normal(0, 0.03, n)
    return np.where(merit < 0.1, np.nan, predicted), human, 0.2 + 2 * merit


def rare_misses(generator, n):
    human = generator.random(n) < 0.94
    return human | (generator.random(n) < 0.5), human, np.ones(n)


def rare_judge_errors(generator, n):
    human = generator.random(n) < 0.5
    return human | (generator.random(n) < 0.1), human, np.ones(n)


@pytest.mark.slow
@pytest.mark.parametrize("draw", [gaps_and_weights, rare_misses, rare_judge_errors])
def test_coverage_in_awkward_populations(draw):
    generator = np.random.default_rng(0)
    _, human, weights = draw(generator, 500_000)
    truth = float(np.average(human[~np.isnan(human)], weights=weights[~np.isnan(human)]))
    trials = [draw(generator, 200) for _ in range(600)]
    result = corrected(
        pl.concat(frame(p, h, weights=w, system=str(i)) for i, (p, h, w) in enumerate(trials))
    )
    assert ((result["ci_low"] <= truth) & (truth <= result["ci_high"])).mean() >= 0.93
    # Fitting the weight on the audit itself costs up to 0.012 here, where misses are rare.
    assert result["estimate"].mean() == pytest.approx(truth, abs=0.015)


def test_row_order_does_not_matter():
    values = pl.concat(frame(*biased(seed), system=str(seed)) for seed in range(3))
    assert corrected(values).equals(corrected(values.sample(fraction=1, shuffle=True, seed=1)))


def test_empty_values_give_the_schema():
    assert_frame_equal(corrected(frame(*biased()).clear()), pl.DataFrame(schema=SCHEMA))


@pytest.mark.slow
def test_the_simulation_on_dl2019(benchmark):
    simulation = benchmark("corrected_intervals")
    population = simulation.dl2019()
    means, deltas = (simulation.simulate(s, *population[s], 100) for s in ("mean", "delta"))
    assert min(means["coverage"], deltas["coverage"]) >= 0.93
    assert deltas["narrower"] >= 0.3
    assert 0.04 <= simulation.false_alarms(population["delta"][1][:, ::6], 600) <= 0.06
