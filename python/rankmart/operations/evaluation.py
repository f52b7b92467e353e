"""The result tables of an evaluation, read back as frames."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from rankmart.operations.loading import Loaded
from rankmart.warehouse.results import GATE_ORDER, Results


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    """Each frame is the table `rankmart__<name>`. `rankmart.sql` reaches the other tables."""

    # Every setting's value, with baseline, threshold, pool_depth and min_votes as they came out.
    settings: dict[str, Any]
    primary_metric: str
    system_metrics: pl.DataFrame
    comparisons: pl.DataFrame
    segment_metrics: pl.DataFrame = field(repr=False)
    query_metrics: pl.DataFrame = field(repr=False)
    coverage: pl.DataFrame
    cautions: pl.DataFrame
    unknowns: pl.DataFrame = field(repr=False)
    judge_scorecard: pl.DataFrame = field(repr=False)
    corrected_metrics: pl.DataFrame = field(repr=False)
    corrected_comparisons: pl.DataFrame = field(repr=False)
    pairwise: pl.DataFrame = field(repr=False)
    # Python evals. Empty when there are none.
    evals: pl.DataFrame = field(repr=False)
    scorers: pl.DataFrame = field(repr=False)
    # Only the calls that this evaluation made.
    judge_costs: pl.DataFrame = field(repr=False)
    # Empty when there are no rules.
    gate: pl.DataFrame = field(repr=False)
    # False when a live judge failed on a pair, or skipped one.
    is_complete: bool
    loaded: tuple[Loaded, ...] = field(default=(), repr=False)


def read_evaluation(results: Results, loaded: Sequence[Loaded]) -> Evaluation:
    def table(name: str) -> pl.DataFrame:
        return results.connection.frame(f"select * from {results.ref(f'rankmart__{name}')}")

    order = {
        "system_name": pl.Enum(table("systems").sort("system_order")["system_name"]),
        "metric": pl.Enum(table("metrics").sort("metric_order")["metric"]),
    }

    def ordered(name: str, *keys: str) -> pl.DataFrame:
        """Systems and metrics in the order in which they were named."""
        return table(name).sort(pl.col(key).cast(order.get(key, pl.String)) for key in keys)

    settings = results.settings
    return Evaluation(
        settings=settings["settings"]
        | {name: settings[name] for name in ("threshold", "pool_depth", "min_votes")}
        | {"baseline": settings["baseline_name"]},
        primary_metric=settings["primary_metric"],
        system_metrics=ordered("system_metrics", "metric", "system_name"),
        comparisons=ordered("comparisons", "metric", "system_name"),
        segment_metrics=ordered("segment_metrics", "metric", "dimension", "segment", "system_name"),
        query_metrics=ordered("query_metrics", "metric", "system_name", "query_id"),
        coverage=ordered("coverage", "system_name"),
        cautions=ordered("cautions", "severity", "code", "system_name", "message"),
        unknowns=ordered("unknowns", "metric", "system_name"),
        judge_scorecard=ordered("judge_scorecard", "judge_name"),
        corrected_metrics=ordered("corrected_metrics", "metric", "system_name"),
        corrected_comparisons=ordered("corrected_comparisons", "metric", "system_name"),
        pairwise=ordered("pairwise", "judge_name", "system_name"),
        evals=ordered("evals", "system_name"),
        scorers=table("scorers").sort(
            pl.col("system_name").cast(order["system_name"]), "scorer_order"
        ),
        judge_costs=ordered("judge_costs", "judge_name", "purpose").filter("is_last_evaluation"),
        gate=table("gate").sort(GATE_ORDER),
        is_complete=results.is_complete(),
        loaded=tuple(loaded),
    )
