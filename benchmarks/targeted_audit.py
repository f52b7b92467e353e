"""Whether a targeted audit's intervals hold the human delta, and how many labels it saves.

    python benchmarks/targeted_audit.py [--pairs N] [--trials N] [--judge NAME]

Each trial draws 500 queries with replacement from DL 2019's 43, and about 400 of their pairs, which
get NIST's grades. The package's own models then correct the deltas of two systems. With
`--judge none` the labels are the stale gold alone. RANKMART_SHARED names the data's folder.
"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from calibrated_panel import DATA, PAIR, read_labels, read_top_tens
from rankmart.stats.correction import corrected

import rankmart
from rankmart.labelling.draws import next_round
from rankmart.warehouse.connection import Connection
from rankmart.warehouse.engine.context import macros_on
from rankmart.warehouse.engine.graph import MODELS
from rankmart.warehouse.location import find_target
from rankmart.warehouse.store import DRAWS

N_QUERIES, BUDGET = 500, 400
METRICS = ["dcg@10", "precision@10", "ndcg@10"]
DISCOUNTS = 1 / np.log2(np.arange(2, 12))
# The tables whose queries are dealt anew in each trial, and the models that then run.
DEALT = "results lists queries query_metrics labelling_queue"
BUILT = "targeted_values targeted_summary targeted_estimates"
# Of today's audit, in whole queries.
SIZES = (10, 20, 40, 80, 160, 320, 500)


def values(grades: pl.DataFrame, tops: list[pl.DataFrame]) -> dict[str, np.ndarray]:
    """By plain sums: each query's deltas, and its ideal over the two systems' pool."""
    known = {(query, doc): grade for query, doc, grade in grades.rows()}
    rows = []
    for query in sorted(set(tops[0]["query_id"])):
        lists = [top.filter(query_id=query)["doc_id"].to_list() for top in tops]
        old, new, pool = (
            np.array([known.get((query, doc), 0) for doc in docs])
            for docs in (*lists, {*lists[0], *lists[1]})
        )
        dcg = [(2.0**g - 1) @ DISCOUNTS[: len(g)] for g in (old, new, -np.sort(-pool)[:10])]
        hits = ((new >= 2).sum() - (old >= 2).sum()) / 10
        rows.append((dcg[1] - dcg[0], dcg[2], hits if pool.max() >= 2 else np.nan))
    delta, ideal, precision = np.array(rows).T
    ideal[ideal == 0] = np.nan
    return {
        "dcg@10": delta + 0 * ideal,
        "precision@10": precision,
        "ndcg@10": delta / ideal,
        "ideal": ideal,
    }


def targeted(tops: list[pl.DataFrame], metric: str, given: dict, n_trials: int) -> pl.DataFrame:
    nist = read_labels(DATA / "dl2019/qrels.txt").rename({"grade": "human_grade"})
    runs = dict(zip(("old", "new"), tops, strict=True))
    generator, found = np.random.default_rng(0), []
    with tempfile.TemporaryDirectory() as folder:
        db = Path(folder, "trials.duckdb")
        rankmart.evaluate(runs=runs, metric=metric, db=db, test="t", **given)
        with find_target(db=db).connect() as connection:
            dealing, building = _statements(connection, metric)
            queries = connection.frame("select query_id from real_queries order by 1")
            for trial in range(n_trials):
                copies = queries[generator.integers(queries.height, size=N_QUERIES)]
                copies = copies.with_columns(copy_id=pl.int_range(pl.len()).cast(pl.String))
                connection.replace(connection.table("copies"), copies)
                connection.execute(dealing)
                pairs = connection.frame(
                    "select *, 1.0::double as weight_share from rankmart__labelling_queue"
                )
                grades = copies.join(nist, "query_id").select(
                    "doc_id", "human_grade", query_id="copy_id"
                )
                drawn = next_round(pairs, DRAWS.to_frame(), BUDGET, trial).join(
                    grades, PAIR, how="left"
                )
                drawn = drawn.with_columns(
                    human_grade=pl.when("is_drawn").then(pl.col("human_grade").fill_null(0))
                )
                connection.replace(connection.table("int_rankmart__audit_chances"), drawn)
                connection.execute(building)
                found.append(
                    connection.frame(
                        "select ci_low, ci_high from int_rankmart__targeted_estimates"
                        " where statistic = 'delta'"
                    )
                )
    return pl.concat(found)


def _statements(connection: Connection, metric: str) -> tuple[str, str]:
    macros = macros_on(connection, {"rankmart_features": "all"}, {"flags": {"metric": [metric]}})

    def build(name: str) -> str:
        return f"create or replace table {name} as {macros.render_model(MODELS[name].path)};"

    connection.execute(build("int_rankmart__query_units"))
    connection.execute("create table int_rankmart__gold as from rankmart__labels limit 0")
    connection.execute("delete from rankmart__query_segments")
    dealing = ""
    for name in [*(f"rankmart__{name}" for name in DEALT.split()), "int_rankmart__query_units"]:
        real = f"real_{name.partition('__')[2]}"
        connection.execute(f"create table {real} as from {name}")
        dealing += (
            f"create or replace table {name} as select copy_id as query_id,"
            f" {real}.* exclude (query_id) from {real} join copies using (query_id);"
        )
    return dealing, "".join(build(f"int_rankmart__{name}") for name in BUILT.split())


def widths_of_todays_audit(predicted: np.ndarray, human: np.ndarray) -> list[float]:
    """For each of SIZES."""
    generator, n_trials = np.random.default_rng(0), 30
    drawn = generator.integers(len(human), size=n_trials * N_QUERIES)
    trials, places = np.divmod(np.arange(len(drawn)), N_QUERIES)
    keys = dict.fromkeys(["metric", "dimension", "segment"], "all") | {"statistic": "delta"}
    frame = pl.DataFrame(
        keys
        | {"system_name": trials.astype(str), "query_id": places.astype(str), "weight_share": 1.0}
        | {"predicted": predicted[drawn], "human": human[drawn]}
    )
    found = (corrected(frame.with_columns(is_audited=places < size)) for size in SIZES)
    return [(each["ci_high"] - each["ci_low"]).mean() for each in found]


def simulate(n_pairs: int, n_trials: int, judge: str) -> Iterator[dict[str, object]]:
    nist, tops = read_labels(DATA / "dl2019/qrels.txt"), read_top_tens(DATA / "dl2019/runs")
    kind, file = (
        ("qrels", "stale-qrels.txt") if judge == "none" else ("judgments", f"judges/{judge}.txt")
    )
    labels = read_labels(DATA / "dl2019" / file)
    names = sorted(tops, key=str.lower)
    generator = np.random.default_rng(0)
    for number in range(n_pairs):
        # Neighbours in the alphabet are mostly one team's variants of one system.
        first, second = generator.choice(len(names) - 1, 2, replace=False)
        pair = [tops[names[first]], tops[names[first + 1 if number % 2 else second]]]
        pool = pl.concat(pair).select(PAIR).unique()
        own = labels.join(pool, PAIR)
        predicted, human = values(own, pair), values(nist, pair)
        truths = {metric: np.nanmean(human[metric]) for metric in METRICS}
        ideals = np.nan_to_num(predicted["ideal"], nan=7 * DISCOUNTS.sum())
        truths["ndcg@10"] = np.mean(np.nan_to_num(human["dcg@10"]) / ideals)
        for metric in METRICS:
            low, high = targeted(pair, metric, {kind: own}, n_trials).to_numpy().T
            widths = widths_of_todays_audit(predicted[metric], human[metric])
            size = np.exp(np.interp(-(high - low).mean(), -np.array(widths), np.log(SIZES)))
            real = np.nanmean(human[metric])
            n_open = pool.height - own.height * (judge == "none")
            yield {
                "metric": metric,
                "kind": "near" if number % 2 else "far",
                "coverage": ((low <= truths[metric]) & (truths[metric] <= high)).mean(),
                "with the human ideal": ((low <= real) & (real <= high)).mean(),
                "times fewer labels": size * n_open / len(human[metric]) / BUDGET,
            }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--pairs", type=int, default=20)
    parser.add_argument("--trials", type=int, default=50)
    parser.add_argument("--judge", default="gpt-4o")
    arguments = parser.parse_args()
    rows = pl.DataFrame(simulate(arguments.pairs, arguments.trials, arguments.judge))
    figures = rows.group_by("metric", maintain_order=True).agg(
        pl.mean("coverage", "with the human ideal"),
        pl.min("coverage").alias("worst pair"),
        pl.median("times fewer labels"),
        *(pl.col("times fewer labels").filter(kind=k).median().alias(k) for k in ("near", "far")),
    )
    print(figures.write_csv(float_precision=3))
