"""The calibrated panel: cross-validate ways to turn votes into grades, and use the best."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from rankmart.stats.agreement import kappa
from rankmart.stats.ballots import N_GRADES, PAIR, Ballots, Ints, Mask
from rankmart.stats.resampling import Floats
from rankmart.stats.vote_model import Features, chances, decide, scores

WITH_GOLD, WITHOUT_GOLD = "queries with gold", "queries without gold"
MAJORITY, BEST_JUDGE, CALIBRATED = "majority", "best single judge", "calibrated"
MIN_PAIRS, MIN_QUERIES = 30, 5

_REACHES: dict[str, pl.DataType] = dict.fromkeys(["reach_1", "reach_2", "reach_3"], pl.Float64())
GRADES_SCHEMA = pl.Schema(
    {"query_id": pl.String(), "doc_id": pl.String(), "grade": pl.Int32()} | _REACHES
)
METHODS_SCHEMA = pl.Schema(
    {
        "applies_to": pl.String,
        "method": pl.String,
        "n_pairs": pl.Int64,
        "kappa": pl.Float64,
        "kappa_majority": pl.Float64,
        "note": pl.String,
    }
)


@dataclass(frozen=True)
class Calibration:
    """A grade for every voted pair (out of fold for gold pairs), and how the gaps were filled."""

    grades: pl.DataFrame
    methods: pl.DataFrame


class _Outcome(NamedTuple):
    grades: Ints
    method: str
    kappa: float
    note: str
    # Each pair's chances of reaching the grades above 0, if the model is used.
    reach: Floats | None = None


def calibrate(votes: pl.DataFrame, gold: pl.DataFrame, seed: int) -> Calibration:
    if votes.is_empty():
        return Calibration(pl.DataFrame(schema=GRADES_SCHEMA), pl.DataFrame(schema=METHODS_SCHEMA))
    panel = _Panel(votes, gold)
    has_gold = np.isin(panel.queries, panel.queries[panel.is_gold])
    gaps = {WITH_GOLD: has_gold & ~panel.is_gold, WITHOUT_GOLD: ~has_gold}
    # The scorecard should describe the gaps, so gold pairs are held out as most gaps are.
    scored = max(gaps, key=lambda situation: gaps[situation].sum())

    grades, methods = panel.majority.copy(), []
    reach = np.full((len(grades), N_GRADES - 1), np.nan)
    for situation, own in gaps.items():
        if not own.any() and situation != scored:
            continue
        outcome = panel.fill(own, situation == WITH_GOLD, seed)
        filled = own | panel.is_gold if situation == scored else own
        grades[filled] = outcome.grades[filled]
        if outcome.reach is not None:
            reach[own] = outcome.reach[own]
        kappas = (outcome.kappa, panel.kappa(panel.majority, panel.is_gold))
        methods.append((situation, outcome.method, int(own.sum()), *kappas, outcome.note))
    return Calibration(
        panel.pairs.with_columns(grade=pl.Series(grades, dtype=pl.Int32)).hstack(
            # A matrix product's last digits vary with the thread count.
            pl.DataFrame(reach.round(6), _REACHES, orient="row").fill_nan(None)
        ),
        pl.DataFrame(methods, schema=METHODS_SCHEMA, orient="row").fill_nan(None),
    )


class _Panel:
    """The votes and gold labels as arrays, in the order of the sorted pairs."""

    def __init__(self, votes: pl.DataFrame, gold: pl.DataFrame) -> None:
        ballots = Ballots.of(votes, "judge_name")
        self.pairs = ballots.pairs
        self.queries = self.pairs["query_id"].rle_id().to_numpy().astype(np.int64)
        majority = votes.group_by(PAIR).agg(pl.col("majority_grade").min())
        self.majority = ballots.beside(majority, "majority_grade").astype(np.int64)
        truth = ballots.beside(gold) if gold.height else np.full(self.pairs.height, np.nan)
        self.is_gold: Mask = ~np.isnan(truth)
        self.truth = np.nan_to_num(truth).clip(max=N_GRADES - 1).astype(np.int64)
        self.votes, self.judges = ballots.grades, ballots.voters
        # A score counts as its place among that judge's, from 0 to 3, whatever its scale.
        places = (
            pl.col("score").rank() / pl.col("score").count() if "score" in votes else pl.lit(None)
        )
        finer = (3 * places).fill_null(pl.col("grade")).over("judge_name")
        self.finer_votes = Ballots.of(votes.with_columns(grade=finer), "judge_name").grades

    def kappa(self, grades: Ints, among: Mask) -> float:
        cells = np.bincount(4 * grades[among] + self.truth[among], minlength=16)
        return float(kappa(cells.reshape(4, 4).astype(np.float64), 1 - np.eye(4)))

    def fill(self, gaps: Mask, by_query: bool, seed: int) -> _Outcome:
        """Grades for these gaps, and for the gold pairs as if they were gaps of the same kind."""
        voted = ~np.isnan(self.votes)
        # A judge who skipped the gaps would flatter the cross-validation and fill nothing.
        usable = voted[self.is_gold].sum(axis=0) > 0
        if gaps.any():
            usable &= voted[gaps].any(axis=0)
        if obstacle := self._obstacle(gaps, by_query, usable):
            plain = self.kappa(self.majority, self.is_gold)
            return _Outcome(self.majority, MAJORITY, plain, f"Used the majority: {obstacle}.")

        votes = self.votes[:, usable].astype(np.float64)
        features = Features.of(votes, self.finer_votes[:, usable], self.majority)
        alone = np.where(voted[:, usable], votes, self.majority[:, None]).astype(np.int64).T.copy()

        def best_judge(train: Mask) -> int:
            return int(np.argmax(np.nan_to_num([self.kappa(own, train) for own in alone])))

        folds = self._folds(by_query, seed)
        held_out = [folds == fold for fold in range(folds.max() + 1)]
        tried = {name: self.majority.copy() for name in (MAJORITY, BEST_JUDGE, CALIBRATED)}
        reach = np.empty((len(self.majority), N_GRADES - 1))
        for test in [*held_out, gaps] if gaps.any() else held_out:
            train = self.is_gold & ~test
            tried[BEST_JUDGE][test] = alone[best_judge(train)][test]
            tried[CALIBRATED][test], reach[test] = self._modelled(features, train, test, by_query)

        method = self._choose(tried, self.is_gold, by_query)
        grades = tried[method].copy()
        # A fold plays no part in the choice of its own method.
        for test in held_out:
            grades[test] = tried[self._choose(tried, self.is_gold & ~test, by_query)][test]

        kappas = {name: self.kappa(own, self.is_gold) for name, own in tried.items()}
        judge = self.judges[np.flatnonzero(usable)[best_judge(self.is_gold)]]
        used = {
            MAJORITY: "the majority vote, because no other method did clearly better",
            BEST_JUDGE: f"{judge} alone, because calibration did no better",
            CALIBRATED: f"a model of the votes fitted to {self.is_gold.sum():,} gold pairs",
        }
        figures = ", ".join(f"{name} {value:.2f}" for name, value in reversed(kappas.items()))
        unit = "pairs" if by_query else "queries"
        note = f"Used {used[method]} (kappa on held-out {unit}: {figures})."
        return _Outcome(
            grades, method, kappas[method], note, reach if method == CALIBRATED else None
        )

    def _choose(self, tried: dict[str, Ints], among: Mask, by_query: bool) -> str:
        """The highest kappa, provided that it leads the majority's by a standard error."""
        kappas = {name: np.nan_to_num(self.kappa(own, among)) for name, own in tried.items()}
        best = max(kappas, key=lambda name: kappas[name])
        truth, plain = self.truth[among], self.majority[among]
        gains = 1.0 * (tried[best][among] == truth) - (plain == truth)
        gains -= gains.mean()
        if not by_query:
            gains = np.bincount(self.queries[among], gains).astype(np.float64)
        # Kappa counts agreements as a share of the disagreements that chance would give.
        by_chance = len(truth) - np.bincount(plain, minlength=4)[truth].mean()
        lead = (kappas[best] - kappas[MAJORITY]) * by_chance
        return best if lead > np.sqrt((gains**2).sum()) else MAJORITY

    def _obstacle(self, gaps: Mask, by_query: bool, usable: Mask) -> str | None:
        truth = self.truth[self.is_gold]
        n_queries = len(np.unique(self.queries[self.is_gold]))
        if len(truth) < MIN_PAIRS:
            return f"calibration needs {MIN_PAIRS} gold pairs with votes, and has {len(truth)}"
        if not by_query and n_queries < MIN_QUERIES:
            return f"calibration needs gold on {MIN_QUERIES} queries, and has it on {n_queries}"
        if truth.min() == truth.max():
            return "every gold pair has the same grade, so there is nothing to learn"
        if truth.min() > 0 and (self.majority[gaps] == 0).any():
            return "no gold pair is irrelevant, so a model would call every gap relevant"
        if not usable.any():
            return "no judge voted on both gold pairs and these gaps"
        return None

    def _folds(self, by_query: bool, seed: int) -> Ints:
        """Each gold pair's fold, and -1 for the gaps."""
        generator = np.random.default_rng([seed, 2])
        queries = np.unique(self.queries[self.is_gold], return_inverse=True)[1]
        # Small folds leave each query most of its gold. Large inputs trade that for time.
        n_folds = 10 if len(queries) <= 20_000 else 5
        if by_query:
            turns = np.lexsort((generator.random(len(queries)), queries)).argsort()
        else:
            turns = generator.permutation(queries.max() + 1)[queries]
        folds = np.full(len(self.queries), -1)
        folds[self.is_gold] = turns % n_folds
        return folds

    def _modelled(
        self, features: Features, train: Mask, test: Mask, by_query: bool
    ) -> tuple[Ints, Floats | float]:
        grades = np.unique(self.truth[train])
        if len(grades) < 2:
            return self.majority[test], np.nan
        score = scores(features, self.queries, self.truth, train)
        levels = np.searchsorted(grades, self.truth)
        reach = chances(score, self.queries, levels, len(grades), train, by_query)
        # A grade that the gold lacks is reached when the next above it is.
        by_level = np.pad(reach[test], [(0, 0), (1, 1)], constant_values=[(0, 0), (1, 0)])
        by_grade = by_level[:, np.searchsorted(grades, range(1, N_GRADES))]
        return grades[decide(reach, levels, train)[test]], by_grade
