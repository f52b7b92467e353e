"""Whether an audit's intervals hold the human value, by simulation on TREC DL 2019.

    python benchmarks/corrected_intervals.py coverage|widths|rounds [--judge NAME] [--trials N]

Each trial draws queries with replacement from the 43, draws an audit as `rankmart audit` does,
gives it NIST's grades, and runs the package's own models. RANKMART_SHARED names the data's folder.

coverage  20 pairs of systems under each kind of draw. The judge `none` leaves only the stale gold.
widths    All 37 systems at once, with nDCG@10 and linear gain.
rounds    Five growing audits of two systems that are equally good.
"""

import argparse
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from calibrated_panel import BASELINE, DATA, PAIR, ndcg, read_labels, read_top_tens

import rankmart
from rankmart.labelling import audits
from rankmart.warehouse.connection import Connection
from rankmart.warehouse.engine.graph import MODELS
from rankmart.warehouse.engine.runner import Drafts, drafted, in_memory
from rankmart.warehouse.location import find_target
from rankmart.warehouse.results import Results

METRICS = ["ndcg@10", "mrr", "dcg@10", "precision@10"]
DISCOUNTS = 1 / np.log2(np.arange(2, 12))
# The tables whose queries are dealt anew in each trial, and the models that then run.
DEALT = (
    "int_rankmart__results int_rankmart__gold rankmart__results rankmart__lists rankmart__queries"
    " rankmart__labels rankmart__pool rankmart__query_metrics rankmart__labelling_queue"
)
BUILT = (
    "rankmart__audit_pairs rankmart__audit_queries rankmart__audit_rounds"
    " int_rankmart__audit_scores int_rankmart__pair_values int_rankmart__audited_values"
    " int_rankmart__observations int_rankmart__samples int_rankmart__buckets"
    " int_rankmart__moments rankmart__estimates"
)


class Trials:
    """One evaluation, whose queries are dealt and audited again and again."""

    def __init__(self, connection: Connection, drafts: Drafts, grades: pl.DataFrame) -> None:
        self._connection, self._real_grades = connection, grades
        self.results = Results(connection)
        ref, self._dealing = connection.ref, ""
        for name in DEALT.split():
            connection.execute(f"create temp table real_{name} as from {ref(name)}")
            self._dealing += (
                f"create or replace table {ref(name)} as select real_{name}.* replace"
                f" (copy_id as query_id) from real_{name} join copies using (query_id);"
            )
        connection.execute(f"delete from {ref('rankmart__query_segments')}")
        self._building = "".join(
            f"create or replace table {ref(n)} as {drafts.macros.render_model(MODELS[n].path)};"
            for n in BUILT.split()
        )

    def deal(self, n_queries: int, generator: np.random.Generator) -> None:
        real = self._real_grades["query_id"].unique().sort()
        copies = pl.DataFrame(
            {"query_id": real.gather(generator.integers(len(real), size=n_queries))}
        )
        copies = copies.with_columns(copy_id=pl.int_range(pl.len()).cast(pl.String))
        self._connection.replace(self._connection.table("copies"), copies)
        self._connection.execute(self._dealing)
        self._connection.execute(f"delete from {self._connection.ref('rankmart__audit_pairs')}")
        grades = copies.join(self._real_grades, "query_id")
        self.grades = grades.select("doc_id", "grade", query_id="copy_id")
        self._sheets: list[pl.DataFrame] = []

    def audit(self, sheet: pl.DataFrame) -> pl.DataFrame:
        """Grades a further sheet, and returns the estimates."""
        self._sheets.append(sheet.select(*PAIR, "draw").join(self.grades, PAIR, how="left"))
        votes = pl.concat(self._sheets).with_columns(pl.col("grade").fill_null(0).cast(pl.Int32))
        votes = votes.with_columns(exact_grade=1.0 * pl.col("grade"), rater=pl.lit(""))
        votes = votes.with_columns(is_final=False, is_of_case=False)
        self._connection.replace(self._connection.table("stg_rankmart__audit_votes"), votes)
        self._connection.execute(self._building)
        estimates = self._connection.ref("rankmart__estimates")
        return self._connection.frame(f"select * from {estimates} where scope = 'whole'")

    def sheet(self, draw: str, size: int, seed: int) -> pl.DataFrame:
        if draw == "size":
            return audits.random_queries(self.results, size, seed)
        return audits.Rounds(self.results, draw).draw(size, seed)


@contextmanager
def trials_of(grades: pl.DataFrame, inputs: dict[str, Any], **settings: Any) -> Iterator[Trials]:
    features = {"rankmart_features": ["audit", "judges"]}
    with tempfile.TemporaryDirectory() as folder:
        db = Path(folder, "trials.duckdb")
        rankmart.load(**inputs, audit=grades.head(1), db=db)
        request = {"demo": False, "flags": settings | {"test": "t"}}
        with (
            find_target(db=db).connect() as connection,
            drafted(connection, [], request, features, in_memory) as drafts,
        ):
            yield Trials(connection, drafts, grades)


def labels_of(judge: str) -> dict[str, pl.DataFrame]:
    if judge == "none":
        return {"qrels": read_labels(DATA / "dl2019/stale-qrels.txt")}
    return {"judgments": read_labels(DATA / f"dl2019/judges/{judge}.txt")}


def human_means(
    runs: dict[str, pl.DataFrame], grades: pl.DataFrame
) -> dict[tuple[str, ...], float]:
    """By plain sums, over the queries in which people find something."""
    known = {(query, doc): grade for query, doc, grade in grades.rows()}
    found: dict[tuple[str, ...], list[float]] = {}
    for query in grades["query_id"].unique():
        best = np.sort(grades.filter(query_id=query)["grade"].to_numpy())[::-1][:10]
        for name, run in runs.items():
            top = np.array([known.get((query, d), 0) for d in run.filter(query_id=query)["doc_id"]])
            dcg, ideal = ((2.0**g - 1) @ DISCOUNTS[: len(g)] for g in (top, best))
            values = {"dcg@10": dcg, "ndcg@10": dcg / ideal} if best[0] else {}
            if best[0] >= 2:
                values["precision@10"] = (top >= 2).sum() / 10
                values["mrr"] = (top >= 2).any() / (np.argmax(top >= 2) + 1)
            for metric, value in values.items():
                found.setdefault(("mean", name, metric), []).append(value)
    means = {key: float(np.mean(values)) for key, values in found.items()}
    deltas = {
        ("delta", "new", m): means["mean", "new", m] - means["mean", "old", m] for m in METRICS
    }
    return means | deltas


def pairs_of_systems(n_pairs: int) -> Iterator[dict[str, pl.DataFrame]]:
    """Every other pair is two neighbours in the alphabet, which are mostly one team's variants."""
    tops, generator = read_top_tens(DATA / "dl2019/runs"), np.random.default_rng(0)
    names = sorted(tops, key=str.lower)
    for number in range(n_pairs):
        first, second = generator.choice(len(names) - 1, 2, replace=False)
        yield {"old": tops[names[first]], "new": tops[names[first + 1 if number % 2 else second]]}


def coverage(judge: str, n_trials: int, n_pairs: int = 20) -> pl.DataFrame:
    nist, labels = read_labels(DATA / "dl2019/qrels.txt"), labels_of(judge)
    generator, rows = np.random.default_rng(0), []
    for runs in pairs_of_systems(n_pairs):
        pool = pl.concat(
            each.select(PAIR) for each in [*runs.values(), labels.get("qrels", nist[:0])]
        )
        truth = human_means(runs, nist.join(pool.unique(), PAIR))
        with trials_of(nist, labels | {"runs": runs}, metric=METRICS) as trials:
            for draw, n_queries, size in [
                ("size", 200, 30),
                ("query", 500, 400),
                ("pair", 500, 400),
            ]:
                for _ in range(-(-n_trials // n_pairs)):
                    trials.deal(n_queries, generator)
                    found = trials.audit(trials.sheet(draw, size, int(generator.integers(2**30))))
                    for row in found.filter(basis="audit").to_dicts():
                        human = truth[row["statistic"], row["system_name"], row["metric"]]
                        rows.append(row | {"draw": draw, "human": human})
    return (
        pl.DataFrame(rows, infer_schema_length=None)
        .group_by("draw", "metric", "statistic")
        .agg(
            coverage=pl.col("human")
            .is_between(pl.col("ci_low") - 1e-9, pl.col("ci_high") + 1e-9)
            .mean(),
            width=(pl.col("ci_high") - pl.col("ci_low")).mean(),
            bias=(pl.col("value") - pl.col("human")).mean(),
            n=pl.count("ci_low"),
        )
        .sort("draw", "metric", "statistic")
    )


def widths(judge: str, n_trials: int) -> pl.DataFrame:
    nist, tops = read_labels(DATA / "dl2019/qrels.txt"), read_top_tens(DATA / "dl2019/runs")
    human = dict(zip(tops, ndcg(nist, tops).mean(axis=0), strict=True))
    generator, found = np.random.default_rng(0), []
    settings = {"metric": ["ndcg@10"], "gain": "linear", "baseline": BASELINE}
    with trials_of(nist, labels_of(judge) | {"runs": tops}, **settings) as trials:
        for size in (30, 10):
            for trial in range(n_trials):
                trials.deal(200, generator)
                drawn = trials.sheet("size", size, trial).select("query_id", "draw").unique()
                sheet = drawn.join(trials.grades, "query_id")
                found.append(trials.audit(sheet).with_columns(audited=size))
    truth = pl.col("system_name").replace_strict(human) - pl.col("other_name").replace_strict(
        human, default=0.0
    )
    return (
        pl.concat(found)
        .group_by("audited", "statistic")
        .agg(
            coverage=truth.is_between(pl.col("ci_low"), pl.col("ci_high")).mean(),
            width=(pl.col("ci_high") - pl.col("ci_low")).mean(),
        )
        .sort("audited", "statistic")
    )


def rounds(judge: str, n_trials: int, n_pairs: int = 10) -> pl.DataFrame:
    """Each query is there twice, once with the two systems' lists swapped."""

    def twice(first: pl.DataFrame, second: pl.DataFrame) -> pl.DataFrame:
        return pl.concat([first, second.with_columns(query_id="swapped " + pl.col("query_id"))])

    nist = read_labels(DATA / "dl2019/qrels.txt")
    labels = {kind: twice(rows, rows) for kind, rows in labels_of(judge).items()}
    generator, rows = np.random.default_rng(0), []
    for real in pairs_of_systems(n_pairs):
        runs = {"old": twice(real["old"], real["new"]), "new": twice(real["new"], real["old"])}
        with trials_of(twice(nist, nist), labels | {"runs": runs}, metric=METRICS) as trials:
            for draw in ("query", "pair"):
                for _ in range(-(-n_trials // n_pairs)):
                    trials.deal(300, generator)
                    seed = int(generator.integers(2**30))
                    looks = pl.concat(trials.audit(trials.sheet(draw, 250, seed)) for _ in range(5))
                    is_verdict = pl.col("verdict").is_in(["better", "worse"]).any()
                    deltas = looks.filter(basis="audit", statistic="delta").group_by("metric")
                    rows.append(deltas.agg(verdicts=is_verdict).with_columns(draw=pl.lit(draw)))
    figures = pl.concat(rows).group_by("draw", "metric").agg(pl.mean("verdicts"), n=pl.len())
    return figures.sort("draw", "metric")


if __name__ == "__main__":
    simulations = {each.__name__: each for each in (coverage, widths, rounds)}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("simulation", choices=simulations)
    parser.add_argument("--judge", default="gpt-4o")
    parser.add_argument("--trials", type=int, default=200)
    given = parser.parse_args()
    print(simulations[given.simulation](given.judge, given.trials).write_csv(float_precision=3))
