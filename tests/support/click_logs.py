"""Search logs drawn from a position-based model."""

import numpy as np
import polars as pl

EXAMINATION = np.array([1, 0.8, 0.55, 0.5, 0.36, 0.3, 0.28, 0.2, 0.17, 0.15])
ATTRACTIVENESS = np.array([0.05, 0.2, 0.45, 0.8])


def simulated_log(runs, qrels, n_searches, seed=0):
    """Each search shows one system's top 10. Some people click twice as readily as others."""
    generator = np.random.default_rng(seed)
    rows = [
        (system, query, doc, position, min(max(qrels[query].get(doc, 0), 0), 3))
        for system, run in runs.items()
        for query, ranking in run.items()
        if query in qrels
        for position, doc in enumerate(list(ranking)[:10], 1)
    ]
    results = pl.DataFrame(
        rows, ["system_name", "query_id", "doc_id", "position", "grade"], orient="row"
    )
    pages = results["system_name", "query_id"].unique(maintain_order=True)
    searches = pages[generator.integers(0, pages.height, n_searches)].with_columns(
        search_id=np.arange(n_searches),
        data_date=pl.date(2026, 1, 1 + pl.int_range(pl.len()) % 3),
        readiness=generator.choice([0.5, 1.0], n_searches),
    )
    log = searches.join(results, ["system_name", "query_id"]).sort("search_id", "position")
    chances = (
        EXAMINATION[log["position"] - 1]
        * ATTRACTIVENESS[log["grade"]]
        * log["readiness"].to_numpy()
    )
    clicked = generator.random(log.height) < chances
    converted = clicked & (generator.random(log.height) < 0.1)
    return log.drop("grade", "readiness").with_columns(clicked=clicked, conversion=converted)
