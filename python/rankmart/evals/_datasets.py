"""An eval's trials in the shapes that the store keeps."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from statistics import fmean
from typing import Any

import polars as pl

from rankmart.evals._cases import Case, field_name
from rankmart.evals._definition import Eval
from rankmart.evals._human_scores import item_id
from rankmart.evals._results import TrialResult
from rankmart.evals._values import as_json, as_text, plain
from rankmart.inputs import dataset as shapes
from rankmart.inputs.dataset import Dataset

Row = Mapping[str, Any]


def as_dataset(
    definition: Eval, trials: Sequence[TrialResult], human_scores: Mapping[str, float]
) -> Dataset:
    """The trials are in the order of their cases, and then of their repeats."""
    cases = definition.cases or {}
    by_case = {key: list(group) for key, group in groupby(trials, lambda trial: trial.query_id)}
    good = {key: [t for t in group if t.status == "ok"] for key, group in by_case.items()}
    scores = list(_scores(definition, trials, human_scores))
    notes = []
    if human_scores and scores and all(row["human_value"] is None for row in scores):
        notes.append(
            f"None of the human scores belongs to an output that {definition.name} gave in this"
            " run."
        )
    # The longest description of a document is kept, so that the order of the cases does not matter.
    hits = {hit for trial in trials for hit in trial.ranking or () if any(hit[1:])}
    docs = {h.doc_id: h._asdict() for h in sorted(hits, key=lambda h: (len(str(h)), str(h)))}
    return Dataset(
        trials=_frame(map(_trial, trials), shapes.TRIALS),
        scores=_frame(scores, shapes.SCORES),
        spans=_frame((vars(t) | vars(span) for t in trials for span in t.spans), shapes.SPANS),
        queries=_frame(
            ({"query_id": key, "query_text": group[0].input} for key, group in by_case.items()),
            shapes.QUERIES,
        ),
        query_fields=_frame(_fields(cases), shapes.QUERY_FIELDS),
        lists=_frame((_list(key, group) for key, group in good.items()), shapes.LISTS),
        results=_frame(_results(t for g in good.values() for t in g[:1]), shapes.RESULTS),
        repeated_results=_frame(
            _results(t for g in good.values() for t in g[1:]), shapes.REPEATED_RESULTS
        ),
        docs=_frame((docs[key] for key in sorted(docs)), shapes.DOCS),
        votes=_frame(_votes(cases if definition.is_ranking else {}), shapes.VOTES),
        notes=tuple(notes),
    )


def _frame(rows: Iterable[Row], schema: pl.Schema) -> pl.DataFrame:
    names = schema.names()
    return pl.DataFrame([[row[name] for name in names] for row in rows], schema, orient="row")


def _trial(trial: TrialResult) -> Row:
    return vars(trial) | {
        "n_results": None if trial.ranking is None else len(trial.ranking),
        "custom_columns": as_json(trial.columns, sort_keys=False) if trial.columns else None,
    }


def _scores(
    definition: Eval, trials: Sequence[TrialResult], human_scores: Mapping[str, float]
) -> Iterator[Row]:
    calling = {score.scorer for trial in trials for score in trial.scores if score.uses_llm}
    for trial in trials:
        for scorer, score in zip(definition.scorers, trial.scores, strict=True):
            is_rated = human_scores and trial.status == "ok"
            item = is_rated and item_id(scorer.name, trial.input, trial.expected, trial.output)
            yield {
                **vars(trial),
                **vars(score),
                "higher_is_better": scorer.higher_is_better,
                "uses_llm": scorer.uses_llm or scorer.name in calling,
                "human_value": human_scores.get(item) if isinstance(item, str) else None,
            }


def _list(case_id: str, good: Sequence[TrialResult]) -> Row:
    return {
        "query_id": case_id,
        "n_results": len(good[0].ranking or ()) if good else 0,
        "status": "ok" if good else "failed",
        "latency_ms": fmean(trial.latency_ms for trial in good) if good else None,
        "n_tied": 0,
        "n_misranked": 0,
    }


def _results(trials: Iterable[TrialResult]) -> Iterator[Row]:
    """Returns the rankings without scores, which could only disagree with the task's own order."""
    for trial in trials:
        of_trial = {"query_id": trial.query_id, "repeat_number": trial.repeat_number, "score": None}
        for rank, hit in enumerate(trial.ranking or (), start=1):
            yield of_trial | {"doc_id": hit.doc_id, "rank": rank}


def _votes(cases: Mapping[str, Case]) -> Iterator[Row]:
    for case_id, case in cases.items():
        of_case = {"query_id": case_id, "rater": "", "is_final": False, "draw": None}
        for doc_id, grade in case.relevance.items():
            yield of_case | {"doc_id": doc_id, "grade": grade, "exact_grade": float(grade)}


def _fields(cases: Mapping[str, Case]) -> Iterator[Row]:
    columns: dict[str, dict[str, Any]] = {}
    for case_id, case in cases.items():
        for key, given in case.metadata.items():
            value = plain(given)
            is_nan = value == "nan" and not isinstance(given, str)
            if value not in (None, "") and not is_nan:
                columns.setdefault(field_name(key), {})[case_id] = value
    for name, values in sorted(columns.items()):
        types = set(map(type, values.values()))
        kind = "integer" if types == {int} else "number" if types <= {int, float} else "text"
        for case_id, value in values.items():
            text = as_text(float(value) if kind == "number" else value)
            yield {"query_id": case_id, "field": name, "value": text, "value_type": kind}
