"""The Python API as a notebook uses it."""

import html
import pickle
from dataclasses import dataclass
from pathlib import Path

import polars as pl
import pytest

import rankmart
from rankmart.judges import Judge, Vote
from rankmart.judges.objects import with_specs
from support.collections import long_frame, per_query, random_collection
from support.plain_metrics import FAMILIES

QRELS = {f"q{n}": {"a": 3, "b": 0} for n in range(8)}
RUNS = {"old_1": dict.fromkeys(QRELS, ("b", "a")), "<new> & 5%": dict.fromkeys(QRELS, ("a", "b"))}


@pytest.mark.parametrize(
    "settings", [{}, {"preset": "trec", "depth": 5}, {"gain": {1: 0, 2: 1, 3: 1, 4: 9}}]
)
def test_score_gives_the_values_of_an_evaluation_and_stores_nothing(settings, tmp_path):
    runs, qrels = random_collection(51, n_queries=40, n_systems=1)
    metrics = [*FAMILIES, "ndcg@5:judged", "map:rel1"]
    scored = rankmart.score(runs["s0"], qrels, metrics, **settings)
    frames = long_frame(runs["s0"], "score").to_pandas(), long_frame(qrels, "grade")
    assert rankmart.score(*frames, metrics, **settings).equals(scored)
    assert list(tmp_path.iterdir()) == []
    evaluation = rankmart.evaluate(runs=runs, qrels=qrels, metric=metrics, **settings)
    assert {("s0", q, metric): value for q, metric, value in scored.rows()} == per_query(evaluation)


def test_score_combines_raters_and_refuses_what_would_mislead():
    votes = pl.DataFrame({"qid": "q", "docid": "a", "rater": [*"xyz"], "grade": [0, 2, 3]})
    assert rankmart.score({"q": ["a"]}, votes, "dcg").rows() == [("q", "dcg", 3)]
    for run, qrels, keywords, words in [
        ({"1": ["a"]}, {"01": {"a": 1}}, {}, "share no"),
        ({"q": ["a"]}, {"q": {"a": 100}}, {}, "would outweigh"),
        ({"q": ["a"]}, {"q": {"a": 2}}, {"gain": {1: 1}}, "lacks a grade"),
        ({"q": ["a"]}, {"q": {"a": 2}}, {"weight": "visits"}, "does not take weight"),
    ]:
        with pytest.raises(rankmart.RankmartError, match=words):
            rankmart.score(run, qrels, **keywords)


def test_tables_charts_and_the_commands():
    evaluation = rankmart.evaluate(runs=RUNS, qrels=QRELS, metric=["mrr", "recall@2"])
    assert evaluation.to_markdown(digits=2).splitlines()[:4] == [
        "| System | mrr | recall@2 |",
        "| --- | ---: | ---: |",
        "| &lt;new&gt; &amp; 5% | **1.00**▲ | **1.00** |",
        "| old\\_1 | 0.50 | **1.00** |",
    ]
    row = r"\textless{}new\textgreater{} \& 5\% & \textbf{1.0}$^{\uparrow}$ & \textbf{1.0} \\"
    assert row in pickle.loads(pickle.dumps(evaluation)).to_latex(digits=1).splitlines()
    assert "<new>" not in evaluation._repr_html_()
    assert 'id="queries"' in html.unescape(evaluation.charts()._repr_html_())

    assert rankmart.gate(max_drop=0)
    failed = rankmart.gate(min=1.5)
    assert not failed and failed.verdict == "fail" and failed.rules["value"].to_list() == [1]
    with pytest.raises(rankmart.SettingsError, match="does not take gain"):
        rankmart.gate(min=0, gain="linear")
    assert rankmart.export("labels.qrels") == [Path("labels.qrels")]

    rankmart.evaluate(runs={"old_1": RUNS["<new> & 5%"]}, qrels=QRELS, metric="mrr")
    compared = rankmart.compare(top=3, metric="RR")
    assert (compared.before, compared.after, compared.moved.height) == (1, 2, 3)
    assert compared.comparisons["system_name", "delta"].rows() == [("old_1", 0.5)]
    with pytest.raises(rankmart.WarehouseError, match="later evaluation"):
        evaluation.charts()


class Fixed(Judge):
    def __init__(self, grade, api_key=""):
        self.answer, self.n_calls = int(grade), 0

    def grade(self, pair):
        self.n_calls += 1
        return Vote(self.answer)


class FreeFixed(Fixed):
    is_free = True


def test_a_judge_can_be_an_object():
    texts = {
        "runs": {"q": ["a"]},
        "queries": pl.DataFrame({"query_id": ["q"], "query_text": ["rug"]}),
        "docs": pl.DataFrame({"doc_id": ["a"], "title": ["A rug"]}),
    }

    def grade_of(judge):
        evaluation = rankmart.evaluate(**texts, judge=judge)
        assert "hunter2" not in str(evaluation.settings)
        return rankmart.sql("select grade from rankmart__labels").item()

    paid = Fixed(2, api_key="hunter2")
    estimate = rankmart.estimate(**texts, judge=paid, max_judgments=0)
    assert (estimate.judges["calls"][0], estimate.over_budget) == (1, ("max_judgments",))
    assert (grade_of(paid), paid.n_calls) == (2, 1)
    again = Fixed(grade=2)
    assert (grade_of([again]), again.n_calls) == (2, 0)
    assert grade_of(Fixed(3)) == 3

    free = FreeFixed(1)
    assert grade_of(free) == 1
    free.answer = 3
    assert grade_of(free) == 3


@dataclass(frozen=True)
class Frozen(Judge):
    name: str = ""
    model_key: str = ""
    config: object = None
    apikey: str = ""


def test_paid_objects_share_votes_only_if_they_were_made_alike():
    unlike = [{}, {"name": "a"}, {"name": "b"}, {"model_key": "a"}, {"model_key": "b"}]
    unlike += [{"config": Frozen("a")}, {"config": Frozen("b")}, {"config": {"a": 1, "b": 2}}]
    specs = [with_specs(Frozen(**keywords)) for keywords in unlike]
    assert len(set(specs)) == len(unlike)
    assert not any(",name=" in spec or "key=" in spec for spec in specs)
    assert with_specs(Frozen(config={"b": 2, "a": 1}, apikey="hunter2")) == specs[-1]


def test_score_warns_of_ids_that_do_not_join():
    with pytest.warns(UserWarning, match="'D1'.*'d1'"):
        rankmart.score({"q": ["D1"]}, {"q": {"d1": 2}})
    with pytest.warns(UserWarning, match="lacks 1 of the labelled queries"):
        rankmart.score({"q": ["a"], "R": ["a"]}, {"q": {"a": 2}, "r": {"a": 2}})
