from support.collections import long_frame, random_collection, run_frames
from support.consumer import Consumer
from support.engines import assert_engine_agrees, dl2019_with_awkward_ids, shop_with_every_setting
from support.eval_engines import assert_evals_agree


def test_on_duckdb_a_relation_ranks_as_a_file_does():
    runs, qrels = random_collection(13)
    arguments = {"runs": run_frames(runs), "qrels": long_frame(qrels, "grade")}
    assert_engine_agrees(Consumer("duckdb", bare=True), arguments)


def test_dl2019_with_a_recorded_panel(postgres, dl2019):
    assert_engine_agrees(Consumer("postgres", bare=True), dl2019_with_awkward_ids(dl2019))


def test_sampling_languages_weights_and_live_judges(postgres):
    assert_engine_agrees(Consumer("postgres", bare=True), shop_with_every_setting())


def test_python_evals(postgres):
    assert_evals_agree(Consumer("postgres", bare=True))
