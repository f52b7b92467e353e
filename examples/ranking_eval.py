"""Does searching descriptions help? Two ranking functions on the demo's labelled queries.

rankmart run examples/ranking_eval.py --stratify intent
"""

from functools import partial

from catalogue import read, search

from rankmart.evals import Case, evaluate

grades: dict[str, dict[str, int]] = {}
for label in read("qrels"):
    grades.setdefault(label["query_id"], {})[label["doc_id"]] = int(label["grade"])

cases = [
    Case(
        id=query["query_id"],
        input=query["query_text"],
        metadata={"intent": query["intent"]},
        relevance=grades.get(query["query_id"], {}),
    )
    for query in read("queries")
]

evaluate(name="titles", cases=cases, task=partial(search, text_weight=0))
evaluate(name="titles-and-text", cases=cases, task=partial(search, text_weight=0.5))
