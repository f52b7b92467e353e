"""Small collections as nested dictionaries, and the frames that rankmart takes."""

import random

import polars as pl


def random_collection(seed, n_queries=150, n_systems=2):
    """Runs with ties, gaps and missing queries, and labels that include negative grades."""
    draw = random.Random(seed)
    docs = [f"{prefix}{n}" for prefix in ("d", "D", "کالا", "0") for n in range(12)]
    qrels = {}
    for number in range(n_queries):
        scale = draw.choice([[-2, -1, 0, 0, 1, 2, 3, 4], [0, 1], [0], [0, 0, 0, 3], [2, 3]])
        qrels[f"q{number}"] = {
            d: draw.choice(scale) for d in draw.sample(docs, draw.randint(1, 30))
        }
    runs = {
        f"s{number}": {
            query: {d: draw.randint(-8, 8) / 4 for d in draw.sample(docs, draw.randint(1, 40))}
            for query in [*qrels, "unlabelled"]
            if draw.random() < 0.95
        }
        for number in range(n_systems)
    }
    return runs, qrels


def long_frame(nested, column):
    rows = [(query, doc, value) for query, docs in nested.items() for doc, value in docs.items()]
    return pl.DataFrame(rows, ["query_id", "doc_id", column], orient="row")


def run_frames(runs):
    return {name: long_frame(run, "score") for name, run in runs.items()}


def ranked(**lists):
    """A run from each query's documents in order, as in ranked(q1="a b c")."""
    nested = {q: {d: i for i, d in enumerate(docs.split(), start=1)} for q, docs in lists.items()}
    return long_frame(nested, "rank")


def grades(**queries):
    return long_frame(queries, "grade")


def per_query(evaluation):
    rows = evaluation.query_metrics.select("system_name", "query_id", "metric", "value").rows()
    return {row[:3]: row[3] for row in rows}
