"""Prints an evaluation: tables and verdicts to standard output, cautions to standard error."""

from itertools import groupby
from operator import itemgetter

import click
import polars as pl

from rankmart.cli.tables import print_table
from rankmart.cli.trust import print_corrections, print_scorecard
from rankmart.common.formatting import count, dollars, interval, number, percent, printable
from rankmart.operations.evaluation import Evaluation
from rankmart.report.wording import ABOUT_METRICS, caution_lines, verdict

_MAX_SEGMENT_COLUMNS = 6
_MAX_SEGMENT_ROWS = 30


def print_evaluation(evaluation: Evaluation) -> None:
    cautions = evaluation.cautions.to_dicts()
    # With only a pairwise judge there are no labels, and so no metrics to show.
    has_labels = evaluation.settings["judge"] or evaluation.query_metrics.height
    is_pairwise_only = evaluation.pairwise.height and not has_labels
    if is_pairwise_only:
        cautions = [c for c in cautions if c["code"] not in ABOUT_METRICS]
    elif evaluation.coverage.height:
        _print_metrics(evaluation)
        _print_segments(evaluation)
        primary = evaluation.comparisons.filter(metric=evaluation.primary_metric).to_dicts()
        if primary:
            click.echo()
        unknowns = evaluation.unknowns.filter(metric=evaluation.primary_metric).to_dicts()
        for comparison, unknown in zip(primary, unknowns, strict=True):
            click.echo(printable(verdict(comparison, unknown, cautions)))

    print_corrections(evaluation)
    print_scorecard(evaluation)
    _print_pairwise(evaluation)
    _print_spend(evaluation)

    notes = dict.fromkeys(f"Note: {note}" for loaded in evaluation.loaded for note in loaded.notes)
    for line in [*notes, *caution_lines(cautions)]:
        colour = "yellow" if line.startswith("Warning") else None
        click.secho(printable(line), err=True, fg=colour)


def _print_metrics(evaluation: Evaluation) -> None:
    settings = evaluation.settings
    coverage = dict(evaluation.coverage.select("system_name", "coverage").iter_rows())
    comparisons = {(c["system_name"], c["metric"]): c for c in evaluation.comparisons.to_dicts()}
    rows: list[list[str] | str] = []
    for metric, means in groupby(evaluation.system_metrics.to_dicts(), itemgetter("metric")):
        rows.append(metric)
        for mean in means:
            system = mean["system_name"]
            against = ["baseline" if system == settings["baseline"] else "-", "", ""]
            if row := comparisons.get((system, metric)):
                against = [
                    number(row["delta"], signed=True),
                    interval(row, signed=True),
                    number(row["p_adjusted"]),
                ]
            figures = [number(mean["mean"]), interval(mean), *against, str(mean["n_queries"])]
            rows.append([f"  {system}", *figures, percent(coverage[system])])
    header = ["", "mean", "95% interval", "delta", "95% interval", "adj. p", "queries", "coverage"]
    print_table(header, rows)

    if evaluation.evals.filter(is_ranking=False).height == len(coverage):
        return
    click.echo(
        f"\n{settings['gain'].capitalize()} gain; grade {settings['threshold']} and up is relevant."
        f" Coverage is the labelled share of the top {settings['pool_depth']}."
    )


def _print_segments(evaluation: Evaluation) -> None:
    """The primary metric by segment, for each dimension that divides the queries."""
    systems = evaluation.coverage["system_name"].to_list()
    divides = pl.col("segment").n_unique().over("dimension") > 1
    segments = evaluation.segment_metrics.filter(metric=evaluation.primary_metric).filter(
        divides | (pl.col("dimension") != "language")
    )
    rows = []
    for (dimension, segment), group in segments.group_by(
        "dimension", "segment", maintain_order=True
    ):
        means = dict(group.select("system_name", "mean").iter_rows())
        counts = sorted(set(group["n_queries"]))
        queries = f"{counts[0]}-{counts[-1]}" if len(counts) > 1 else str(counts[0])
        rows.append([f"{dimension}: {segment}", queries, *(number(means.get(s)) for s in systems)])
    if len(rows) > _MAX_SEGMENT_ROWS or (rows and len(systems) > _MAX_SEGMENT_COLUMNS):
        click.echo(f"Means for {len(rows)} segments are in rankmart__segment_metrics.")
    elif rows:
        click.echo()
        print_table([evaluation.primary_metric, "queries", *systems], rows)


def _print_pairwise(evaluation: Evaluation) -> None:
    rows = [
        [
            row["judge_name"],
            row["system_name"],
            *(
                str(row[column])
                for column in ("wins", "ties", "losses", "inconsistent", "n_unjudged")
            ),
            number(row["win_rate"], digits=3),
            interval(row),
            number(row["p_value"]),
        ]
        for row in evaluation.pairwise.to_dicts()
    ]
    if rows:
        click.echo()
        header = ["pairwise judge", f"against {evaluation.settings['baseline']}", "wins", "ties"]
        header += ["losses", "inconsistent", "unjudged", "win rate", "95% interval", "p"]
        print_table(header, rows, left=(0, 1))


def _print_spend(evaluation: Evaluation) -> None:
    for row in evaluation.judge_costs.to_dicts():
        if row["price_source"] == "free":
            continue
        price = f"priced by {row['price_source']}" if row["price_source"] else "no price is known"
        if row["price_source"] and row["cost_usd"] is None:
            price += f"; {dollars(row['known_cost_usd'])} for the calls that reported usage"
        calls = f"{row['n_calls']:,} call" + "s" * (row["n_calls"] != 1)
        click.echo(
            f"{row['judge_name']} ({row['purpose']}): {calls},"
            f" {count(row['input_tokens'])} tokens in, {count(row['output_tokens'])} out,"
            f" cost {dollars(row['cost_usd'])} ({price}).",
            err=True,
        )
    settings = evaluation.settings
    if (settings["judge"] or settings["pairwise_judge"]) and evaluation.judge_costs.is_empty():
        click.echo("No judge was called.", err=True)
