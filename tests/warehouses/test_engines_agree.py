from support.consumer import Consumer
from support.engines import assert_engine_agrees, dl2019_with_awkward_ids, shop_with_every_setting


def test_dl2019_with_a_recorded_panel(target, dl2019):
    assert_engine_agrees(Consumer(target, bare=True), dl2019_with_awkward_ids(dl2019))


def test_sampling_languages_weights_and_live_judges(postgres):
    assert_engine_agrees(Consumer("postgres", bare=True), shop_with_every_setting())
