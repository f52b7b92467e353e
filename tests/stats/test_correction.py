"""The correction by a random sample of whole queries, against SciPy."""

import numpy as np
import polars as pl
import pytest
from scipy.stats import linregress, t, ttest_1samp

import rankmart
from support.collections import ranked
from support.commands import cli, rows, values

QUERIES = [f"q{n:03}" for n in range(200)]
SETTINGS = {"metric": "dcg@1", "gain": "linear", "nothing_relevant": "zero"}


def labels(**systems):
    """Each system returns one document, of its own name, so that its dcg@1 is that grade."""
    return pl.concat(
        pl.DataFrame({"query_id": QUERIES[: len(grades)], "doc_id": name, "grade": grades})
        for name, grades in systems.items()
    )


def estimates(judged, human, n_audited=30, **settings):
    runs = {name: ranked(**dict.fromkeys(QUERIES, name)) for name in judged}
    audit = labels(**{name: grades[:n_audited] for name, grades in human.items()})
    rankmart.evaluate(runs=runs, judgments=labels(**judged), audit=audit, **SETTINGS | settings)
    found = rows("select * from rankmart__estimates where scope in ('whole', 'audit alone')")
    return {(row["scope"], row["statistic"], row["system_name"]): row for row in found}


def lenient(seed):
    generator = np.random.default_rng(seed)
    human = generator.integers(4, size=200)
    return np.minimum(human + generator.integers(2, size=200), 3), human


@pytest.mark.parametrize("seed", range(2))
def test_a_mean_and_a_delta_are_regression_estimates(seed):
    (judged, human), (other_judged, other_human) = lenient(seed), lenient(seed + 10)
    alone = estimates({"a": judged}, {"a": human})
    both = estimates({"a": judged, "b": other_judged}, {"a": human, "b": other_human})
    for found, key, x, y in [
        (alone, ("mean", "a"), judged, human),
        (both, ("delta", "b"), other_judged - judged, other_human - human),
    ]:
        fit, row = linregress(x[:30], y[:30]), found["whole", *key]
        assert row["value"] == pytest.approx(fit.intercept + fit.slope * x.mean())
        assert row["raw_value"] == pytest.approx(x.mean())

        best = fit.intercept + fit.slope * x
        best[:30] += (y - best)[:30] * 200 / 30
        error = best.std(ddof=1) / np.sqrt(200) * np.sqrt(1 + 4 * 0.85 / 29)
        assert (row["ci_low"], row["ci_high"]) == pytest.approx(
            t.interval(0.95, 28, best.mean(), error)
        )

        audit = found["audit alone", *key]
        plain = ttest_1samp(y[:30], 0).confidence_interval()
        assert (audit["ci_low"], audit["ci_high"]) == pytest.approx(plain)
        assert row["ci_high"] - row["ci_low"] < 0.8 * (plain.high - plain.low)
    means = [both["whole", "mean", name]["value"] for name in "ab"]
    assert both["whole", "delta", "b"]["value"] == pytest.approx(means[1] - means[0])


@pytest.mark.parametrize("case", ["all audited", "constant", "backwards"])
def test_labels_that_tell_nothing_leave_the_audits_own_mean(case):
    judged, human = lenient(0)
    judged = {"constant": np.full(200, 2), "backwards": 3 - human}.get(case, judged)
    n_audited = 200 if case == "all audited" else 30
    row = estimates({"a": judged}, {"a": human}, n_audited)["whole", "mean", "a"]
    plain = ttest_1samp(human[:n_audited], 0).confidence_interval()
    assert row["value"] == pytest.approx(human[:n_audited].mean())
    width = (row["ci_high"] - row["ci_low"]) / (plain.high - plain.low)
    assert width == pytest.approx(1, abs=1e-6 if case == "all audited" else 0.06)


def test_an_audit_that_saw_no_difference_allows_for_what_it_missed():
    same = {"a": np.full(200, 3), "b": np.full(200, 3)}
    found, missed = estimates(same, same), 3 * (1 - 0.025 ** (1 / 30))
    delta, mean = found["whole", "delta", "b"], found["whole", "mean", "b"]
    assert (delta["ci_low"], delta["ci_high"]) == pytest.approx((-missed, missed), rel=0.03)
    assert (mean["ci_low"], mean["ci_high"]) == pytest.approx((3 - missed, 3), rel=0.005)


def test_each_larger_sample_counts_as_another_look():
    judged, human = (
        dict(zip("ab", both, strict=True)) for both in zip(lenient(0), lenient(1), strict=True)
    )
    runs = {name: ranked(**dict.fromkeys(QUERIES, name)) for name in judged}
    inputs = {"runs": runs, "judgments": labels(**judged), **SETTINGS}
    rankmart.evaluate(**inputs)
    for look, size in enumerate((20, 40, 40), start=1):
        cli("audit", "--size", size, "--output", f"{look}.csv")
        sheet = (
            pl.read_csv(f"{look}.csv").drop("grade").join(labels(**human), ["query_id", "doc_id"])
        )
        rankmart.evaluate(**inputs, audit=sheet)
        (row,) = rows(
            "select * from rankmart__estimates where scope = 'whole' and statistic = 'delta'"
        )
        n_looks = min(look, 2)
        assert (row["n_looks"], row["n_audited"]) == (n_looks, size)
        ends = t.interval(1 - 0.05 / n_looks**2, size - 2, row["value"], row["standard_error"])
        assert (row["ci_low"], row["ci_high"]) == pytest.approx(ends)
        p_value = 2 * t.sf(abs(row["value"]) / row["standard_error"], size - 2)
        assert row["p_value"] == pytest.approx(min(p_value * n_looks**2, 1))
    assert values("select count(*) from rankmart__cautions where code = 'audit_not_our_draw'") == [
        (0,)
    ]


@pytest.mark.slow
@pytest.mark.parametrize("judge", ["gpt-4o", "llama3-8b", "none"])
def test_the_simulations_on_dl2019(benchmark, judge):
    simulation = benchmark("corrected_intervals")
    assert simulation.coverage(judge, 60)["coverage"].mean() >= 0.93
    assert simulation.rounds(judge, 40)["verdicts"].mean() <= 0.07
