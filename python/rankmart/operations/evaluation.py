"""The result tables of an evaluation, read back as frames."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from html import escape
from typing import Any

import polars as pl

from rankmart.errors import WarehouseError
from rankmart.operations.loading import Loaded
from rankmart.report import choice, means_table, outline
from rankmart.report.summary import Summary, read_summary
from rankmart.warehouse.location import find_target, split_location
from rankmart.warehouse.results import EVALUATION_COLUMNS, GATE_ORDER, Results


@dataclass(frozen=True, kw_only=True, repr=False)
class Evaluation:
    """Each frame is the table `rankmart__<name>`. `rankmart.sql` reaches the other tables."""

    # Every setting's value, with baseline, threshold, pool_depth and min_votes as they came out.
    settings: dict[str, Any]
    primary_metric: str
    system_metrics: pl.DataFrame
    comparisons: pl.DataFrame
    segment_metrics: pl.DataFrame
    query_metrics: pl.DataFrame
    coverage: pl.DataFrame
    cautions: pl.DataFrame
    unknowns: pl.DataFrame
    judge_scorecard: pl.DataFrame
    corrected_metrics: pl.DataFrame
    corrected_comparisons: pl.DataFrame
    pairwise: pl.DataFrame
    # Python evals. Empty when there are none.
    evals: pl.DataFrame
    scorers: pl.DataFrame
    # Only the calls that this evaluation made.
    judge_costs: pl.DataFrame
    # Empty when there are no rules.
    gate: pl.DataFrame
    leaderboard: pl.DataFrame
    pair_comparisons: pl.DataFrame
    # Empty without the setting holdout.
    holdout: pl.DataFrame
    segment_comparisons: pl.DataFrame
    overlap: pl.DataFrame
    # False when a live judge failed on a pair, or skipped one.
    is_complete: bool
    loaded: tuple[Loaded, ...]
    _summary: Summary
    _location: Mapping[str, Any]

    def to_markdown(self, digits: int = 4) -> str:
        """The means as a table of systems by metrics, with marks for significant differences."""
        return means_table.as_markdown(self._summary, digits)

    def to_latex(self, digits: int = 4) -> str:
        """The same as a LaTeX table, which needs the package booktabs."""
        return means_table.as_latex(self._summary, digits)

    def charts(self, height: int = 800) -> "Page":
        """The HTML report with its charts, for a notebook to show, until the next evaluation."""
        from rankmart.report.files import html_report

        with find_target(**self._location).connect(read_only=True) as connection:
            results = Results(connection)
            if results.settings["invocation_id"] != self._summary["evaluation"]["evaluation_id"]:
                raise WarehouseError(
                    "A later evaluation has replaced the tables that the charts are drawn from."
                    " Evaluate again, or give each evaluation its own db."
                )
            return Page(html_report(results, self._summary), height)

    def __repr__(self) -> str:
        summary = self._summary
        lines = [f"Evaluation of {outline.query_count(summary)}: {outline.headline(summary)}."]
        lines += choice.conclusions(summary)
        if summary["gate"]:
            lines.append(f"Gate: {summary['gate']['verdict']}.")
        if n_warnings := sum(row["severity"] == "warning" for row in summary["cautions"]):
            lines.append(f"Warnings: {n_warnings}. They are in .cautions.")
        return "\n".join([*lines, "The figures are in .system_metrics and .comparisons."])

    def _repr_html_(self) -> str:
        return means_table.as_html(self._summary)


@dataclass(frozen=True)
class Page:
    """A whole page, in a frame that keeps its scripts and styles from the notebook's."""

    html: str = field(repr=False)
    height: int

    def _repr_html_(self) -> str:
        return (
            f'<iframe sandbox="allow-scripts" srcdoc="{escape(self.html)}" title="rankmart report"'
            f' style="width: 100%; height: {self.height:d}px; border: 0"></iframe>'
        )


def reader_for(arguments: Mapping[str, Any]) -> Callable[[Results, Sequence[Loaded]], Evaluation]:
    """Returns a function that reads an Evaluation, which remembers its location."""
    return partial(_read_evaluation, split_location(arguments)[0])


def _read_evaluation(
    location: Mapping[str, Any], results: Results, loaded: Sequence[Loaded]
) -> Evaluation:
    def table(name: str) -> pl.DataFrame:
        rows = results.connection.frame(f"select * from {results.ref(f'rankmart__{name}')}")
        return rows.drop(EVALUATION_COLUMNS, strict=False)

    order = {
        "system_name": pl.Enum(table("systems").sort("system_order")["system_name"]),
        "metric": pl.Enum(table("metrics").sort("metric_order")["metric"]),
    }

    def ordered(name: str, *keys: str) -> pl.DataFrame:
        """Systems and metrics in the order in which they were named."""
        return table(name).sort(pl.col(key).cast(order.get(key, pl.String)) for key in keys)

    order["other_name"] = order["system_name"]
    settings, summary = results.settings, read_summary(results)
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
        leaderboard=table("leaderboard").sort(pl.col("metric").cast(order["metric"]), "place"),
        pair_comparisons=ordered("pair_comparisons", "metric", "other_name", "system_name"),
        holdout=ordered("holdout", "metric"),
        segment_comparisons=ordered(
            "segment_comparisons", "metric", "dimension", "segment", "system_name"
        ),
        overlap=ordered("overlap", "system_name"),
        is_complete=summary["is_complete"],
        loaded=tuple(loaded),
        _summary=summary,
        _location=location,
    )
