"""A true regression never passes for want of evidence, and an undamaged gain always does."""

import json
import random

import polars as pl
import pytest

import rankmart
from support.collections import long_frame
from support.commands import write

DOCS = list("abcd")
LIMIT = 0.01


class Case:
    """Each query has one relevant document, a. The worse system ranks it lower on some."""

    def __init__(self, seed):
        self.draw = draw = random.Random(seed)
        self.queries = [f"q{n}" for n in range(draw.choice([25, 60, 100]))]
        # A sample, other weights or a few missing labels can miss a narrow regression, and are
        # the user's own choice. So only a broad one meets those unguarded.
        self.is_broad = draw.random() < 0.4
        n_hit = len(self.queries) if self.is_broad else len(self.queries) // draw.choice([8, 12])
        self.hit = draw.sample(self.queries, n_hit)
        good = {q: self.ranking(0 if q in self.hit else draw.randrange(4)) for q in self.queries}
        bad = good | {q: self.ranking(draw.randint(1, 3)) for q in self.hit}
        self.runs = {"good": good, "bad": bad}
        self.qrels = {q: {doc: 3 * (doc == "a") for doc in DOCS} for q in self.queries}
        self.weights = dict.fromkeys(self.queries, 1)
        self.settings = {
            "min_coverage": 0.8 if self.is_broad else 1,
            "min_answered": 0.8,
            "min_present": 0.8,
        }
        self.settings["significant_only"] = draw.random() < 0.3

    @staticmethod
    def ranking(place):
        return [*DOCS[1 : place + 1], "a", *DOCS[place + 1 :]]

    def victims(self):
        """Often the very queries that show the regression."""
        among = self.draw.choice([self.hit, self.hit, self.queries])
        return self.draw.sample(
            among, self.draw.choice([len(among), self.draw.randint(1, len(among))])
        )

    def sides(self):
        return [self.runs[name] for name in self.draw.choice([["good"], ["bad"], ["good", "bad"]])]

    def drop_rows(self):
        for run in self.sides():
            for query in self.victims():
                run.pop(query, None)

    def fail_queries(self):
        for run in self.sides():
            run |= dict.fromkeys(self.victims())

    def hide_labels(self):
        for query in self.victims():
            self.qrels[query].pop(self.draw.choice(["a", "a", "b"]), None)

    def sample(self):
        if self.is_broad:
            self.settings |= {"sample": self.draw.randint(2, 20), "seed": self.draw.randrange(99)}
        else:
            self.settings |= {"sample": "30%", "max_drop": f"{LIMIT},by=band", "stratify": "band"}

    def reweight(self):
        for query in self.victims()[:3] if self.is_broad else self.hit:
            self.weights[query] = self.draw.choice([5, 1000])

    def gate(self, *names):
        """The rows of each input come in a new order."""

        def shuffled(rows):
            return self.draw.sample(list(rows), len(rows))

        for name, run in self.runs.items():
            lines = [
                {"query_id": q} | ({"results": docs} if docs else {"status": "failed"})
                for q, docs in (run or {"other": DOCS}).items()
            ]
            write(f"{name}.jsonl", "\n".join(map(json.dumps, shuffled(lines))))
        queries = [(q, self.weights[q], "ab"[q in self.hit]) for q in self.queries]
        evaluation = rankmart.evaluate(
            runs=[f"{name}.jsonl" for name in names],
            qrels=long_frame(dict(shuffled(self.qrels.items())), "grade"),
            queries=pl.DataFrame(shuffled(queries), ["query_id", "hits", "band"], orient="row"),
            **{"metric": "mrr", "weight": "hits", "max_drop": LIMIT} | self.settings,
        )
        return evaluation.gate


DAMAGE = [Case.drop_rows, Case.fail_queries, Case.hide_labels, Case.sample, Case.reweight]


def seeds(n_quick, n_all):
    return [pytest.param(n, marks=[pytest.mark.slow] * (n >= n_quick)) for n in range(n_all)]


@pytest.mark.parametrize("seed", seeds(15, 300))
def test_a_damaged_regression_never_passes(seed):
    case = Case(seed)
    for damage in case.draw.sample(DAMAGE, case.draw.randint(1, 3)):
        damage(case)
    try:
        gate = case.gate("good", "bad")
    except rankmart.InputError as refusal:
        assert "No query can be scored" in str(refusal)
        return
    # A gate with no verdict at all would let the change through too.
    assert set(gate["verdict"]) & {"fail", "inconclusive"}, gate["reason"].to_list()


@pytest.mark.parametrize("seed", seeds(4, 40))
def test_undamaged_a_gain_passes_and_its_reverse_does_not(seed):
    case = Case(seed)
    assert case.gate("bad", "good")["verdict"].to_list() == ["pass"]
    case.settings["significant_only"] = False
    assert case.gate("good", "bad")["verdict"].to_list() == ["fail"]
