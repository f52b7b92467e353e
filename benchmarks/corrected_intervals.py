"""Whether corrected intervals hold the human value, by simulation on TREC DL 2019.

Each trial draws 200 queries with replacement from the 43, and audits 30 of them. Run it with
`python benchmarks/corrected_intervals.py [TRIALS]`. RANKMART_SHARED names the data's folder.
"""

import sys

import numpy as np
import polars as pl
from calibrated_panel import BASELINE, DATA, ndcg, read_labels, read_top_tens
from rankmart.stats.correction import corrected

from rankmart.stats.resampling import sign_flip_p_values

N_QUERIES = 200
# Statistic: the judge's values and the human ones, by query and system.
Population = dict[str, tuple[np.ndarray, np.ndarray]]


def dl2019(judge: str = "gpt-4o") -> Population:
    tops = read_top_tens(DATA / "dl2019/runs")
    files = (f"dl2019/judges/{judge}.txt", "dl2019/qrels.txt")
    means = [ndcg(read_labels(DATA / name), tops) for name in files]
    base = list(tops).index(BASELINE)
    return {
        "mean": tuple(means),
        "delta": tuple(np.delete(m - m[:, [base]], base, axis=1) for m in means),
    }


def simulate(
    statistic: str,
    predicted: np.ndarray,
    human: np.ndarray,
    n_trials: int,
    n_audited: int = 30,
    weight_spread: float = 0,
) -> dict[str, float]:
    """Coverage and width, averaged over the systems and the trials."""
    generator = np.random.default_rng(0)
    truth, n_systems = human.mean(axis=0), human.shape[1]
    places = np.tile(np.arange(N_QUERIES), n_systems)
    frame = pl.DataFrame(
        {
            "statistic": statistic,
            "dimension": "all",
            "segment": "all",
            "system_name": np.repeat([f"{i:03}" for i in range(n_systems)], N_QUERIES),
            "metric": "ndcg@10",
            "query_id": places.astype(str),
            "is_audited": places < n_audited,
        }
    )
    results, naive = [], []
    for _ in range(n_trials):
        drawn = generator.integers(len(human), size=N_QUERIES)
        weights = generator.lognormal(0, weight_spread, N_QUERIES)
        values = frame.with_columns(
            weight_share=weights[places],
            predicted=predicted[drawn].T.ravel(),
            human=pl.when("is_audited").then(pl.Series(human[drawn].T.ravel())),
        )
        results.append(corrected(values).with_columns(truth=truth))
        margin = 1.96 * predicted[drawn].std(axis=0, ddof=1) / np.sqrt(N_QUERIES)
        naive.append(np.abs(predicted[drawn].mean(axis=0) - truth) <= margin)

    figures = pl.concat(results).select(
        "system_name",
        coverage=pl.col("truth").is_between("ci_low", "ci_high"),
        audit_coverage=pl.col("truth").is_between("audit_ci_low", "audit_ci_high"),
        width=pl.col("ci_high") - pl.col("ci_low"),
        audit_width=pl.col("audit_ci_high") - pl.col("audit_ci_low"),
    )
    means = figures.drop("system_name").mean().row(0, named=True)
    return means | {
        "lowest_coverage": figures.group_by("system_name").mean()["coverage"].min(),
        "judge_coverage": float(np.mean(naive)),
        "narrower": 1 - means["width"] / means["audit_width"],
    }


def false_alarms(deltas: np.ndarray, n_trials: int) -> float:
    """How often the sign-flip test rejects at 5% once each query's two systems swap at random."""
    generator = np.random.default_rng(0)
    rejected = []
    for seed, column in enumerate(deltas.T):
        drawn = generator.choice(column, size=(N_QUERIES, n_trials))
        drawn *= generator.choice([-1, 1], size=drawn.shape)
        rejected.append(sign_flip_p_values(drawn, np.ones_like(drawn), seed) <= 0.05)
    return float(np.mean(rejected))


def main(n_trials: int = 1_000) -> None:
    population = dl2019()
    settings = {
        "30 audited": (population, n_trials, 30, 0),
        "10 audited": (population, n_trials // 5, 10, 0),
        "all 200 audited": (population, n_trials // 5, 200, 0),
        "30 audited, log-normal weights": (population, n_trials // 5, 30, 1),
        "30 audited, llama3-8b as judge": (dl2019("llama3-8b"), n_trials // 5, 30, 0),
    }
    print("| Setting | Of | Coverage | Worst system | Audit alone | Width | Narrower by |")
    print("|---|---|---|---|---|---|---|")
    for setting, (values, *options) in settings.items():
        for statistic, (predicted, human) in values.items():
            f = simulate(statistic, predicted, human, *options)
            covered = (
                f"{f[name]:.1%}" for name in ("coverage", "lowest_coverage", "audit_coverage")
            )
            cells = [
                setting,
                f"{statistic}s",
                *covered,
                f"{f['width']:.3f}",
                f"{f['narrower']:.0%}",
            ]
            print(f"| {' | '.join(cells)} |", flush=True)
    alone = simulate("mean", *population["mean"], n_trials // 5)["judge_coverage"]
    print(f"\nThe judge's labels alone cover the human mean in {alone:.1%} of trials.")
    rate = false_alarms(population["delta"][1], n_trials)
    print(f"Under a true null, the sign-flip test rejects in {rate:.1%} of trials.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
