"""How well each way of filling gaps recovers the human grades, on public data.

Run it with `python benchmarks/calibrated_panel.py`. RANKMART_SHARED names the data's folder.
"""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
import pytrec_eval
from scipy.stats import kendalltau
from sklearn.metrics import cohen_kappa_score

from rankmart.stats.calibration import calibrate

DATA = Path(os.environ.get("RANKMART_SHARED", Path(__file__).parents[2] / "shared")) / "data"
PAIR = ["query_id", "doc_id"]
BASELINE = "bm25base_p"


def read_labels(path: Path) -> pl.DataFrame:
    rows = [line.split() for line in path.read_text().splitlines()]
    return pl.DataFrame(
        [(query, doc, min(max(int(grade), 0), 3)) for query, _, doc, grade in rows],
        schema=[*PAIR, "grade"],
        orient="row",
    )


def read_votes(folder: Path) -> pl.DataFrame:
    return pl.concat(
        read_labels(path).with_columns(judge_name=pl.lit(path.stem))
        for path in sorted(folder.iterdir())
    )


def read_top_tens(folder: Path) -> dict[str, pl.DataFrame]:
    tops = {}
    for path in sorted(folder.iterdir()):
        rows = [line.split() for line in path.read_text().splitlines()]
        tops[path.stem] = (
            pl.DataFrame([(r[0], r[2], float(r[4])) for r in rows], [*PAIR, "score"], orient="row")
            .sort("score", "doc_id", descending=True)
            .group_by("query_id")
            .head(10)
        )
    return tops


def with_majority(votes: pl.DataFrame) -> pl.DataFrame:
    """A tie goes to the grade nearest the mean, then to the lower."""
    majority = (
        votes.with_columns(
            n=-pl.len().over(*PAIR, "grade").cast(pl.Int64),
            gap=(pl.col("grade") - pl.col("grade").mean().over(PAIR)).abs(),
        )
        .group_by(PAIR)
        .agg(majority_grade=pl.col("grade").sort_by("n", "gap", "grade").first())
    )
    return votes.join(majority, on=PAIR)


def ndcg(labels: pl.DataFrame, tops: dict[str, pl.DataFrame]) -> np.ndarray:
    """nDCG@10 with linear gain: a row for each query, and a column for each system."""

    def nested(frame: pl.DataFrame, column: str) -> dict[str, dict[str, float]]:
        grouped = frame.group_by("query_id").agg("doc_id", column)
        return {q: dict(zip(docs, values, strict=True)) for q, docs, values in grouped.iter_rows()}

    qrels = nested(labels, "grade")
    evaluator = pytrec_eval.RelevanceEvaluator(qrels, {"ndcg_cut.10"})
    results = [evaluator.evaluate(nested(top, "score")) for top in tops.values()]
    return np.array([[result[q]["ndcg_cut_10"] for result in results] for q in sorted(qrels)])


def fillings(votes: pl.DataFrame, gold: pl.DataFrame, seed: int) -> dict[str, pl.DataFrame]:
    votes = with_majority(votes)
    on_gold = votes.join(gold, on=PAIR).sort("judge_name")
    kappas = {
        judge: cohen_kappa_score(own["grade"], own["grade_right"])
        for (judge,), own in on_gold.group_by("judge_name", maintain_order=True)
    }
    return {
        "majority": votes.select(*PAIR, grade="majority_grade").unique(),
        "best single judge": votes.filter(judge_name=max(kappas, key=kappas.get)),
        "calibrated": calibrate(votes, gold, seed).grades,
    }


def trial(
    votes: pl.DataFrame,
    gold: pl.DataFrame,
    truth: pl.DataFrame,
    tops: dict[str, pl.DataFrame] | None = None,
    seed: int = 0,
) -> dict[str, list[float]]:
    """For each filling: kappa on the gaps and, given runs, tau and the mean error of the deltas."""
    figures = {}
    for name, filled in fillings(votes, gold, seed).items():
        gaps = filled.select(*PAIR, pl.col("grade").cast(pl.Int64)).join(gold, on=PAIR, how="anti")
        both = gaps.join(truth, on=PAIR)
        figures[name] = [cohen_kappa_score(both["grade"], both["grade_right"])]
        if tops:
            true, found = (ndcg(x, tops).mean(axis=0) for x in (truth, pl.concat([gold, gaps])))
            errors = found - true
            errors = np.delete(errors - errors[(base := list(tops).index(BASELINE))], base)
            figures[name] += [kendalltau(true, found).statistic, np.abs(errors).mean()]
    return figures


def dl2019() -> tuple[pl.DataFrame, pl.DataFrame, dict[str, pl.DataFrame]]:
    """The votes and NIST's labels on the pool of every run's top ten, and those top tens."""
    tops = read_top_tens(DATA / "dl2019/runs")
    pool = pl.concat(tops.values())
    votes, truth = read_votes(DATA / "dl2019/judges"), read_labels(DATA / "dl2019/qrels.txt")
    return votes.join(pool, on=PAIR, how="semi"), truth.join(pool, on=PAIR, how="semi"), tops


def llmjudge() -> tuple[pl.DataFrame, pl.DataFrame]:
    return read_votes(DATA / "llmjudge/submissions"), read_labels(DATA / "llmjudge/test-qrels.txt")


def some_pairs(labels: pl.DataFrame, share: float, seed: int) -> pl.DataFrame:
    picks = np.random.default_rng(seed).permutation(labels.height)[: round(share * labels.height)]
    return labels.sort(PAIR)[picks]


def half_the_queries(labels: pl.DataFrame, seed: int) -> pl.DataFrame:
    queries = np.random.default_rng(seed).permutation(sorted(set(labels["query_id"])))
    return labels.filter(pl.col("query_id").is_in(queries[::2].tolist()))


def settings() -> Iterator[tuple[str, list[tuple]]]:
    votes, truth, tops = dl2019()
    stale = read_labels(DATA / "dl2019/stale-qrels.txt")
    others = [truth.join(tops[name], on=PAIR, how="semi") for name in list(tops)[::4]]
    judges = [own for _, own in votes.group_by("judge_name")]
    yield "DL 2019, stale gold", [(votes, stale, truth, tops)]
    yield "DL 2019, another run's top 10 as gold", [(votes, g, truth, tops) for g in others]
    yield "DL 2019, stale gold, one judge", [(own, stale, truth, tops) for own in judges]
    halves = [half_the_queries(stale, seed) for seed in range(5)]
    yield "DL 2019, stale gold on half the queries", [(votes, g, truth, tops) for g in halves]

    votes, truth = llmjudge()
    for share in (0.2, 0.05, 0.01):
        golds = [some_pairs(truth, share, seed) for seed in range(10)]
        yield f"LLMJudge, a random {share:.0%} as gold", [(votes, g, truth) for g in golds]
    halves = [half_the_queries(truth, seed) for seed in range(5)]
    yield "LLMJudge, half the queries as gold", [(votes, g, truth) for g in halves]


def main() -> None:
    print("| Setting | Trials | Gaps filled by | Kappa | Lowest kappa | Tau | Delta error |")
    print("|---|---|---|---|---|---|---|")
    for setting, cases in settings():
        trials = [trial(*case) for case in cases]
        for name in trials[0]:
            figures = np.array([each[name] for each in trials])
            kappa, *order = (f"{mean:.3f}" for mean in figures.mean(axis=0))
            lead = [setting, str(len(trials))] if name == "majority" else ["", ""]
            cells = [*lead, name, kappa, f"{figures[:, 0].min():.3f}", *(order or "--")]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
