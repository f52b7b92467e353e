"""How often a choice among equally good systems finds a winner that is not there.

    python benchmarks/choosing.py DL2019_FOLDER [--trials N]

Each trial deals every query's nDCG@10 values, from the 37 real runs, to 20 systems at random. So
the systems are equally good, and their values are as skewed and as often tied as real ones. The
package's own models then rank them, test every pair, and hold half of the queries out.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

import rankmart
from rankmart.warehouse.connection import Connection
from rankmart.warehouse.engine.context import macros_on
from rankmart.warehouse.engine.graph import MODELS
from rankmart.warehouse.location import find_target

N_SYSTEMS = 20
SETTINGS = {"metric": ["ndcg@10"], "holdout": "50%", "test": "t"}
# In the order in which they are built from rankmart__query_metrics.
BUILT = (
    "int_rankmart__observations int_rankmart__samples int_rankmart__buckets"
    " int_rankmart__moments rankmart__estimates"
    " rankmart__system_metrics rankmart__pair_comparisons rankmart__leaderboard rankmart__holdout"
)
FIGURES = {
    "A sole winner is named": "select count_if(is_tied_with_best) = 1 from rankmart__leaderboard",
    "Any pair is called different": (
        "select bool_or(verdict <> 'no detectable difference') from rankmart__pair_comparisons"
    ),
    "The held-out interval covers 0": "select 0 between ci_low and ci_high from rankmart__holdout",
    "The winner's delta where it was chosen": "select selection_delta from rankmart__holdout",
    "Its delta on the held-out queries": "select delta from rankmart__holdout",
}


def simulate(dl2019: Path, n_trials: int, seed: int = 0) -> dict[str, float]:
    """The mean of each figure over the trials."""
    generator = np.random.default_rng(seed)
    runs = sorted((dl2019 / "runs").iterdir())
    with tempfile.TemporaryDirectory() as folder:
        given = {"qrels": dl2019 / "qrels.txt", "db": Path(folder, "trials.duckdb"), **SETTINGS}
        real = rankmart.evaluate(runs=runs, **given).query_metrics.sort("query_id", "system_name")
        values = real["value"].to_numpy().reshape(-1, len(runs))
        rows = rankmart.evaluate(runs=runs[:N_SYSTEMS], **given).query_metrics.sort("query_id")
        with find_target(db=given["db"]).connect() as connection:
            statements = _statements(connection)
            found = []
            for _ in range(n_trials):
                dealt = generator.permuted(values, axis=1)[:, :N_SYSTEMS]
                trial = rows.with_columns(value=pl.Series(dealt.ravel()))
                connection.replace(connection.table("rankmart__query_metrics"), trial)
                connection.execute(statements)
                found.append([connection.rows(sql).values[0][0] for sql in FIGURES.values()])
    return dict(zip(FIGURES, np.mean(found, axis=0), strict=True))


def _statements(connection: Connection) -> str:
    macros = macros_on(
        connection,
        {"rankmart_features": "all"},
        {"flags": SETTINGS, "idle_features": ["evals", "audit", "judges"]},
    )
    resampled = MODELS["int_rankmart__resampled"]
    connection.execute(f"create table {resampled.name} as {macros.literal_rows(resampled.columns)}")
    # The values are dealt at random, so no system has fewer labels than another.
    weights = dict.fromkeys(["system_name", "query_id", "metric"], "string")
    weights |= {"list_weight": "bigint", "labelled_weight": "bigint"}
    connection.execute(
        f"create table int_rankmart__label_weights as {macros.literal_rows(weights)}"
    )
    return "".join(
        f"create or replace table {name} as {macros.render_model(MODELS[name].path)};"
        for name in BUILT.split()
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("dl2019", type=Path)
    parser.add_argument("--trials", type=int, default=1000)
    given = parser.parse_args()
    for figure, mean in simulate(given.dl2019, given.trials).items():
        print(f"{figure}: {mean:+.4f}" if "delta" in figure else f"{figure}: {mean:.1%}")
