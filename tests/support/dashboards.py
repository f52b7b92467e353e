"""Two suites for the dashboard: a choice among three systems, and one system on three nights."""

import polars as pl

import rankmart
from support.search_servers import demo_file

N_DEPARTMENTS, N_EACH = 30, 8
# On the last night, every query of this department gets worse.
FALLEN = "d17"
# So does this one query of another department, and by more than any of those.
WORST = "d03 item 0"


def evaluate_release(**location):
    given = {kind: demo_file(kind) for kind in ("runs", "qrels", "queries", "docs", "clicks")}
    settings = {"metric": ["ndcg@10", "precision@5"], "stratify": "intent", "max_drop": 0.01}
    settings |= {"baseline": "hybrid", "judge": "mock", "trust_judges": True}
    rankmart.evaluate(**given, **settings, suite="release", **location)


def evaluate_night(day, **location):
    """Each query has one relevant document. Its rank is 1, until the third night."""
    queries = pl.DataFrame(
        [
            (f"q{d}-{n}", f"d{d:02} item {n}", f"d{d:02}")
            for d in range(N_DEPARTMENTS)
            for n in range(N_EACH)
        ],
        ["query_id", "query_text", "department"],
        orient="row",
    )
    ranks = {
        query: 1 if day < 3 else 4 if text == WORST else 2 if department == FALLEN else 1
        for query, text, department in queries.rows()
    }
    others = ["b", "c", "d"]
    rankmart.evaluate(
        runs={"live": {q: [*others[: r - 1], "a", *others[r - 1 :]] for q, r in ranks.items()}},
        qrels={query: {"a": 3, "b": 0, "c": 0, "d": 0} for query in ranks},
        queries=queries,
        metric="mrr",
        stratify="department",
        max_drop="0.1,by=department",
        suite="nightly",
        as_of=f"2026-01-{day:02}",
        accept=day == 1,
        **location,
    )
