import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from sklearn.metrics import cohen_kappa_score

from rankmart.stats.calibration import GRADES_SCHEMA, METHODS_SCHEMA, calibrate

PAIR = ["query_id", "doc_id"]
QUERIES = np.repeat(np.arange(30), 20)
PAIRS = pl.DataFrame({"query_id": QUERIES.astype(str), "doc_id": np.arange(600).astype(str)})
EVEN = np.arange(600) % 2 == 0


def graded(scores):
    return np.searchsorted([-0.3, 0.5, 1.2], scores)


def voted(*judges):
    majority = np.ceil(np.nanmedian(judges, axis=0)).astype(int)
    frames = [
        PAIRS.with_columns(judge_name=pl.lit(f"j{i}"), grade=1.0 * own, majority_grade=majority)
        for i, own in enumerate(judges)
    ]
    return pl.concat(frames).drop_nans("grade").cast({"grade": pl.Int32})


def gold_of(truth, among=EVEN):
    return PAIRS.with_columns(grade=truth).filter(among)


def grades_of(result):
    return PAIRS.join(result.grades, on=PAIR, maintain_order="left")["grade"].to_numpy()


def lenient_panel(seed=0):
    """Judges who are too kind, and assessors whose bar differs by query."""
    generator = np.random.default_rng(seed)
    merit = generator.normal(size=600)
    truth = graded(merit + generator.normal(0, 0.7, 30)[QUERIES])
    return truth, 1.0 * graded(merit + 0.7 + generator.normal(0, 0.4, (3, 600)))


@pytest.mark.parametrize("missing", [0, 0.3])
def test_it_learns_leniency_and_each_querys_bar(missing):
    truth, judges = lenient_panel()
    judges[1:][np.random.default_rng(0).random((2, 600)) < missing] = np.nan
    result = calibrate(voted(*judges), gold_of(truth), 0)
    grades, (method,) = grades_of(result), result.methods.rows(named=True)
    on_gaps = cohen_kappa_score(grades[~EVEN], truth[~EVEN])
    assert (method["method"], method["n_pairs"]) == ("calibrated", 300)
    assert on_gaps > method["kappa_majority"] + 0.25
    assert method["kappa"] == pytest.approx(cohen_kappa_score(grades[EVEN], truth[EVEN]))
    assert method["kappa"] == pytest.approx(on_gaps, abs=0.1)


def test_a_gold_label_never_informs_its_own_grade():
    truth, judges = lenient_panel()
    before = grades_of(calibrate(voted(*judges), gold_of(truth), 0))
    for pair in range(0, 600, 100):
        changed = truth.copy()
        changed[pair] = 0 if before[pair] > 1 else 3
        assert grades_of(calibrate(voted(*judges), gold_of(changed), 0))[pair] == before[pair]


def test_many_useless_judges_do_not_look_good():
    truth, *judges = np.random.default_rng(0).integers(4, size=(34, 600))
    grades = grades_of(calibrate(voted(*judges), gold_of(truth), 0))
    assert cohen_kappa_score(grades[EVEN], truth[EVEN]) < 0.08


def test_queries_without_gold_are_validated_on_held_out_queries():
    # The grade depends only on the query, so nothing carries over to a new one.
    truth, judges = QUERIES % 4, np.random.default_rng(0).integers(4, size=(3, 600))
    gold = gold_of(truth, EVEN & (QUERIES < 12))
    result = calibrate(voted(*judges), gold, 0)
    with_gold, without = result.methods.rows(named=True)
    assert (with_gold["n_pairs"], without["n_pairs"]) == (120, 360)
    assert with_gold["kappa"] > 0.9
    assert without["kappa"] < 0.2
    # Most gaps have no gold on their query, so the gold pairs' grades must not use any either.
    both = result.grades.join(gold, on=PAIR)
    assert cohen_kappa_score(both["grade"], both["grade_right"]) < 0.2


def test_it_keeps_a_perfect_majority_or_judge():
    truth, *noise = np.random.default_rng(0).integers(4, size=(3, 600))
    for judges, method in [([truth] * 3, "majority"), ([*noise, truth], "best single judge")]:
        result = calibrate(voted(*judges), gold_of(truth), 0)
        assert result.methods["method"].to_list() == [method]
        assert (grades_of(result) == truth).all()


def test_a_judge_who_skipped_the_gaps_is_not_credited():
    truth, noise = np.random.default_rng(0).integers(4, size=(2, 600))
    votes = voted(noise, noise, np.where(EVEN, truth, np.nan))
    assert calibrate(votes, gold_of(truth), 0).methods["kappa"].item() < 0.15


def test_it_gives_only_grades_that_the_gold_uses():
    truth, judges = lenient_panel()
    assert set(grades_of(calibrate(voted(*judges), gold_of(3 * (truth > 1)), 0))) == {0, 3}


@pytest.mark.parametrize(
    ("keep", "why"),
    [
        (pl.lit(False), "has 0"),
        (pl.int_range(pl.len()) < 29, "has 29"),
        (pl.col("grade") == 3, "same grade"),
        (pl.col("grade") > 0, "no gold pair is irrelevant"),
        (pl.col("query_id").is_in(["0", "1", "2"]), "gold on 5 queries"),
    ],
)
def test_unfit_gold_falls_back_to_the_majority(keep, why):
    truth, judges = lenient_panel()
    result = calibrate(voted(*judges), PAIRS.with_columns(grade=truth).filter(keep), 0)
    assert why in result.methods["note"][-1]
    assert (grades_of(result) == np.median(judges, axis=0)).all()


def test_row_order_and_unvoted_gold_do_not_matter():
    truth, judges = lenient_panel()
    votes, gold = voted(*judges), gold_of(truth, EVEN & (QUERIES < 20))
    more = pl.concat([gold, gold.with_columns(doc_id="x" + pl.col("doc_id"))])
    first = calibrate(votes, gold, 0)
    second = calibrate(votes.sample(fraction=1, shuffle=True, seed=1), more.reverse(), 0)
    assert first.grades.equals(second.grades)
    assert first.methods.equals(second.methods)


def test_empty_votes_give_the_schemas():
    truth, judges = lenient_panel()
    result = calibrate(voted(*judges).clear(), gold_of(truth), 0)
    assert_frame_equal(result.grades, pl.DataFrame(schema=GRADES_SCHEMA))
    assert_frame_equal(result.methods, pl.DataFrame(schema=METHODS_SCHEMA))


@pytest.mark.parametrize("seed", range(2))
def test_stale_gold_on_dl2019(benchmark, dl2019, seed):
    panel = benchmark("calibrated_panel")
    votes, truth, tops = panel.dl2019()
    stale = panel.read_labels(dl2019 / "stale-qrels.txt")
    kappa, tau, delta_error = panel.trial(votes, stale, truth, tops, seed)["calibrated"]
    assert kappa >= 0.57
    assert tau >= 0.91
    assert delta_error <= 0.015


@pytest.mark.parametrize("seed", range(3))
def test_a_fifth_of_llmjudge_as_gold(benchmark, seed):
    panel = benchmark("calibrated_panel")
    votes, truth = panel.llmjudge()
    assert panel.trial(votes, panel.some_pairs(truth, 0.2, seed), truth)["calibrated"][0] >= 0.43
