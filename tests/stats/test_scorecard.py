import krippendorff
import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy.stats import kendalltau, spearmanr
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from rankmart.stats.scorecard import SCHEMA, agreement_table

LABEL = {"query_id": pl.String, "doc_id": pl.String, "grade": pl.Int32}
MEANS = {"gold_mean": pl.Float64, "judge_mean": pl.Float64}
EMPTY = {
    "votes": pl.DataFrame(schema={"judge_name": pl.String, **LABEL, "is_panel": pl.Boolean}),
    "repeats": pl.DataFrame(schema={"judge_name": pl.String, **LABEL}),
    "gold": pl.DataFrame(schema=LABEL),
    "raters": pl.DataFrame(schema={"rater": pl.String, **LABEL}),
    "queries": pl.DataFrame(schema={"query_id": pl.String, "language": pl.String}),
    "rankings": pl.DataFrame(schema={"judge_name": pl.String, "system_name": pl.String, **MEANS}),
}
LEVELS = ("nominal", "ordinal", "interval")


def table(seed=0, **frames):
    return agreement_table(**(EMPTY | frames), seed=seed)


def labels(grades, per_query=10):
    rows = [
        (f"q{i // per_query}", f"d{i}", int(g)) for i, g in enumerate(grades) if not np.isnan(g)
    ]
    return pl.DataFrame(rows, schema=LABEL, orient="row")


def voted(*judges):
    return pl.concat(
        labels(grades).with_columns(judge_name=pl.lit(f"j{i}"), is_panel=False)
        for i, grades in enumerate(judges)
    )


def values(result, column="value", **where):
    return dict(result.filter(**where).select("statistic", column).iter_rows())


def noisy(seed, scale=(0, 1, 2, 3), missing=0.0, n_voters=4):
    generator = np.random.default_rng(seed)
    truth, guesses = generator.choice(scale, 120), generator.choice(scale, (n_voters, 120))
    grades = np.where(generator.random(guesses.shape) < 0.5, truth, guesses)
    return truth, np.where(generator.random(grades.shape) < missing, np.nan, grades)


def oracle_alphas(grades):
    return {f"alpha_{x}": krippendorff.alpha(grades, level_of_measurement=x) for x in LEVELS}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("scale", [(0, 1, 2, 3), (0, 1, 3)])
def test_against_gold_matches_the_oracles(seed, scale):
    truth, (judge,) = noisy(seed, scale, n_voters=1)
    expected = {
        "exact": np.mean(judge == truth),
        "within_one": np.mean(abs(judge - truth) <= 1),
        "mean_bias": np.mean(judge - truth),
        "kappa": cohen_kappa_score(judge, truth),
        "kappa_quadratic": cohen_kappa_score(judge, truth, labels=range(4), weights="quadratic"),
        "kendall_tau": None,
        "spearman_rho": None,
        **oracle_alphas([judge, truth]),
    }
    for cut in (1, 2, 3):
        expected[f"binary_agreement_{cut}"] = np.mean((judge >= cut) == (truth >= cut))
        expected[f"kappa_binary_{cut}"] = cohen_kappa_score(judge >= cut, truth >= cut)
    gold = labels(np.where(truth == 0, -2, truth))
    assert values(table(votes=voted(judge), gold=gold)) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(4))
def test_complete_votes_match_fleiss(seed):
    _, grades = noisy(seed)
    found = values(table(votes=voted(*grades)), comparison="judges", judge_name="all")
    assert found["fleiss_kappa"] == pytest.approx(fleiss_kappa(aggregate_raters(grades.T)[0]))
    assert found["unanimous_share"] == pytest.approx(np.mean(np.ptp(grades, axis=0) == 0))


@pytest.mark.parametrize("seed", range(4))
def test_raters_with_missing_votes_on_any_scale_match_the_oracles(seed):
    _, grades = noisy(seed, (-1, 0, 10, 100), missing=0.4)
    result = table(raters=voted(*grades).rename({"judge_name": "rater"}))
    found = values(result, judge_name="all")
    assert found == pytest.approx(found | oracle_alphas(grades))
    pairwise = result.filter(statistic="kappa")
    assert pairwise.height == 6
    for row in pairwise.iter_rows(named=True):
        both = grades[[int(row["judge_name"][1]), int(row["other_name"][1])]]
        both = both[:, ~np.isnan(both).any(axis=0)]
        assert row["value"] == pytest.approx(cohen_kappa_score(*both))
        assert row["n_pairs"] == both.shape[1]


def test_self_agreement_compares_every_two_votes():
    grades = np.array([[0, 1, 2, 3], [0, 1, 3, np.nan], [0, 2, np.nan, np.nan]])
    result = table(repeats=voted(*grades).with_columns(judge_name=pl.lit("a")))
    assert values(result) == pytest.approx({"exact": (1 + 1 / 3) / 3, **oracle_alphas(grades)})
    assert set(result["n_pairs"]) == {3}


@pytest.mark.parametrize("seed", range(4))
def test_system_order_matches_scipy_with_ties(seed):
    truth, (judge,) = noisy(seed, n_voters=1)
    rankings = pl.DataFrame(
        {"judge_name": "j0", "gold_mean": [*truth / 7, 0.5], "judge_mean": [*judge / 7, None]}
    ).with_columns(checked_share=1.0)
    found = values(table(votes=voted(judge), gold=labels(truth), rankings=rankings))
    assert found["kendall_tau"] == pytest.approx(kendalltau(truth, judge).statistic)
    assert found["spearman_rho"] == pytest.approx(spearmanr(truth, judge).statistic)


def test_effective_size_follows_the_correlation_of_errors():
    truth, grades = noisy(0)

    def size(*judges):
        return values(table(votes=voted(*judges), gold=labels(truth)))["effective_panel_size"]

    correlation = np.corrcoef(grades - truth)[np.triu_indices(4, 1)].mean()
    assert size(*grades) == pytest.approx(4 / (1 + 3 * correlation))
    assert size(*[grades[0]] * 3) == pytest.approx(1)


def test_intervals_resample_whole_queries():
    truth = np.tile([0, 1], 200)
    # Right on half of the 40 queries and wrong on the rest: as uncertain as 40 coins, not 400.
    judge = np.where(np.arange(400) < 200, truth, 1 - truth)
    row = table(votes=voted(judge), gold=labels(truth)).filter(statistic="exact")
    assert row.select("ci_low", "ci_high").row(0) == pytest.approx((0.35, 0.65), abs=0.026)


def test_each_language_is_scored_as_if_it_were_alone():
    truth, (judge,) = noisy(0, n_voters=1)
    queries = pl.DataFrame(
        {"query_id": [f"q{i}" for i in range(13)], "language": ["de"] * 5 + ["en"] * 7 + ["fa"]}
    )
    result = table(votes=voted(judge), gold=labels(truth), queries=queries)
    alone = table(votes=voted(judge[:50]), gold=labels(truth)).drop_nulls("value")
    assert_frame_equal(result.filter(language="de").drop("language"), alone.drop("language"))
    assert set(result.filter(language="fa")["n_pairs"]) == {0}


def test_the_panel_is_compared_only_with_gold():
    truth, grades = noisy(0, n_voters=2)
    votes = voted(*grades).with_columns(is_panel=pl.col("judge_name") == "j1")
    result = table(votes=votes, gold=labels(truth))
    assert set(result["comparison"]) == {"gold", "gold_delta"}
    assert set(result["judge_name"]) == {"j0", "j1"}


def test_undefined_statistics_are_null_with_a_reason():
    result = table(votes=voted([2, 2], [2, 2], [np.nan, np.nan, 1]), gold=labels([2, 2]))
    assert (result["value"].is_null() == result["reason"].is_not_null()).all()
    assert "same grade" in values(result, "reason", judge_name="j0", other_name="gold")["kappa"]
    assert "in common" in values(result, "reason", judge_name="j0", other_name="j2")["kappa"]
    assert set(values(result, judge_name="j2").values()) == {None}
    assert values(result, judge_name="all")["fleiss_kappa"] is None
    assert result["ci_low"].is_null().all()


def test_only_the_inputs_and_the_seed_matter():
    truth, grades = noisy(0, missing=0.2)
    frames = {"votes": voted(*grades), "gold": labels(truth)}
    shuffled = {
        name: frame.sample(fraction=1, shuffle=True, seed=1) for name, frame in frames.items()
    }
    assert table(**frames).equals(table(**shuffled))
    assert not table(**frames).equals(table(seed=1, **frames))


def test_empty_inputs_give_the_schema():
    assert_frame_equal(table(), pl.DataFrame(schema=SCHEMA))
    assert_frame_equal(table(gold=labels([0, 100])), pl.DataFrame(schema=SCHEMA))


def assert_published(result, path, n_judges):
    expected = pl.read_csv(path).drop("n_pairs", strict=False)
    assert expected.height == n_judges
    for row in expected.iter_rows(named=True):
        found = values(result, comparison="gold", judge_name=row.pop("judge_name"))
        assert {name: found[name] for name in row} == pytest.approx(row, abs=5.1e-5)


def test_llmjudge_reproduces(benchmark, shared):
    votes, gold = benchmark("calibrated_panel").llmjudge()
    result = table(votes=votes.with_columns(is_panel=False), gold=gold)
    assert_published(result, shared / "data/llmjudge/expected-judges.csv", 33)


def test_dl2019_reproduces(benchmark, dl2019):
    panel = benchmark("calibrated_panel")
    votes, gold = panel.read_votes(dl2019 / "judges"), panel.read_labels(dl2019 / "qrels.txt")
    tops = panel.read_top_tens(dl2019 / "runs")
    rankings = pl.concat(
        pl.DataFrame(
            {
                "judge_name": judge,
                "checked_share": 1.0,
                "gold_mean": panel.ndcg(gold, tops).mean(axis=0),
                "judge_mean": panel.ndcg(own, tops).mean(axis=0),
            }
        )
        for (judge,), own in votes.group_by("judge_name")
    )
    result = table(votes=votes.with_columns(is_panel=False), gold=gold, rankings=rankings)
    assert_published(result, dl2019 / "expected-judges.csv", 4)


def test_the_difference_of_two_kappas_is_paired():
    generator = np.random.default_rng(5)
    truth = generator.integers(4, size=200)
    # Queries differ far more than the judges do, so only a paired interval can tell them apart.
    is_hard = np.repeat(generator.random(20) < 0.5, 10)
    good = np.where(is_hard, generator.integers(4, size=200), truth)
    worse = np.where(generator.random(200) < 0.15, generator.integers(4, size=200), good) * 1.0
    worse[generator.random(200) < 0.1] = np.nan

    def delta(places):
        places = places[~np.isnan(worse[places])]
        first, second = (cohen_kappa_score(j[places], truth[places]) for j in (good, worse))
        return first - second

    by_query = np.arange(200).reshape(20, 10)
    draws = [delta(by_query[generator.integers(20, size=20)].ravel()) for _ in range(300)]
    result = table(votes=voted(good, worse), gold=labels(truth)).filter(statistic="kappa")
    ahead, behind = result.filter(comparison="gold_delta").to_dicts()
    assert (ahead["judge_name"], ahead["n_pairs"]) == ("j0", (~np.isnan(worse)).sum())
    assert ahead["value"] == -behind["value"] == pytest.approx(delta(np.arange(200)))
    interval = [ahead["ci_low"], ahead["ci_high"]]
    assert interval == pytest.approx(np.quantile(draws, [0.025, 0.975]), abs=0.015)
    own = result.filter(comparison="gold")
    assert interval[0] > 0 and own["ci_low"][0] < own["ci_high"][1]
