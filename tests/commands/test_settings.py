import pytest

import rankmart
from rankmart._arguments import Settings
from rankmart.common.settings import DEFINITIONS
from support.collections import grades, ranked
from support.commands import dbt, refusal, write


def test_a_flag_beats_the_file_which_beats_the_preset():
    write("rankmart.yml", "preset: trec\nthreshold: 3\nmetrics: map, mrr\npool-depth: 4\ndepth: 9")
    settings = rankmart.evaluate(runs=ranked(q="a"), qrels=grades(q={"a": 3}), depth=7).settings
    chosen = [settings[name] for name in ("gain", "threshold", "metric", "pool_depth", "depth")]
    assert chosen == ["linear", 3, ["map", "mrr"], 4, 7]


@pytest.mark.parametrize(
    ("flags", "file", "words"),
    [
        (["--depth", "0"], "", "--depth is 0. Set it to a whole number from 1 up."),
        (["--gain", "cubic"], "", "exponential, linear, or"),
        (["--max-drop", ""], "", "--max-drop is empty"),
        (["--alpha", "nan"], "", "--alpha is nan. Set it to a number"),
        (["--segment", "head"], "", "NAME=VALUE"),
        (["--guidelines", "guide.md"], "", "guide.md is the name of a file"),
        (["--db", "a.duckdb", "--target", "prod"], "", "either --db"),
        ([], "treshold: 2", "Did you mean threshold?"),
        ([], "threshold: high", "threshold in rankmart.yml"),
        ([], "- a list", "setting: value"),
        ([], "a: [", "rankmart.yml cannot be read"),
    ],
)
def test_a_bad_setting_is_named(flags, file, words):
    write("rankmart.yml", file)
    assert words in refusal("build", *flags)


def test_a_bad_var_is_named():
    output = dbt("build", ok=False, variables={"rankmart_depth": 2.5})
    assert "The var rankmart_depth is 2.5. Set it to a whole number from 1 up." in output


def test_the_api_has_a_typed_keyword_for_each_setting():
    assert set(Settings.__annotations__) == set(DEFINITIONS)
