"""Each metric as a plain loop from its definition. None means that the query is left out."""

import math

import numpy as np

from rankmart.common.macros import macro_constant

# Only the names, so that a metric without a loop here fails.
FAMILIES = tuple(macro_constant("metric_registry"))


def in_order(scores):
    return sorted(scores, key=lambda doc: (scores[doc], doc.encode()), reverse=True)


def plain_metric(name, ranking, labels, gain="exponential", threshold=2, max_grade=3):
    family, _, cutoff = name.partition("@")
    k = int(cutoff) if cutoff else None
    top = [labels.get(doc) for doc in ranking[:k]]
    hits = [grade is not None and grade >= threshold for grade in top]
    n_relevant = sum(grade >= threshold for grade in labels.values())

    if family == "judged":
        return sum(grade is not None for grade in top) / len(top) if top else 0.0
    if family == "rbp_residual":
        gaps = sum(0.1 * 0.9**i for i, grade in enumerate(top) if grade is None)
        return gaps + 0.9 ** len(top)
    if family in ("dcg", "ndcg", "err"):
        if _gain(max(labels.values()), gain) <= 0:
            return None
        if family == "err":
            return _err(top, max_grade)
        ideal = _dcg(sorted(labels.values(), reverse=True)[:k], gain)
        return _dcg(top, gain) / (ideal if family == "ndcg" else 1)
    if not n_relevant:
        return None

    precision = sum(hits) / (k or len(top) or 1)
    recall = sum(hits) / n_relevant
    places = [place for place, hit in enumerate(hits, start=1) if hit]
    return {
        "precision": precision,
        "recall": recall,
        "f1": 2 * precision * recall / (precision + recall) if places else 0.0,
        "success": float(any(hits)),
        "mrr": 1 / places[0] if places else 0.0,
        "map": sum(n / place for n, place in enumerate(places, start=1)) / n_relevant,
        "rprec": sum(hits[:n_relevant]) / n_relevant,
        "rbp": sum(0.1 * 0.9 ** (place - 1) for place in places),
        "bpref": _bpref(top, labels, threshold, n_relevant),
    }[family]


def _gain(grade, gain):
    grade = max(grade or 0, 0)
    if isinstance(gain, dict):
        return float(np.interp(grade, *zip(*sorted(({0: 0} | gain).items()), strict=True)))
    return grade if gain == "linear" else 2**grade - 1


def _dcg(grades, gain):
    gains = [_gain(grade, gain) for grade in grades]
    return sum(value / math.log2(place + 1) for place, value in enumerate(gains, start=1))


def _err(grades, max_grade):
    total, still_looking = 0.0, 1.0
    for place, grade in enumerate(grades, start=1):
        stops = (2 ** max(grade or 0, 0) - 1) / 2**max_grade
        total += still_looking * stops / place
        still_looking *= 1 - stops
    return total


def _bpref(grades, labels, threshold, n_relevant):
    n_wrong = sum(0 <= grade < threshold for grade in labels.values())
    total = above = 0
    for grade in grades:
        if grade is not None and grade >= threshold:
            total += 1 - (min(above, n_relevant) / min(n_wrong, n_relevant) if above else 0)
        elif grade is not None and grade >= 0:
            above += 1
    return total / n_relevant
