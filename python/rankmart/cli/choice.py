"""Prints the leaderboard, the segments that differ, and how far rankings overlap."""

from rankmart.cli.tables import print_table
from rankmart.cli.terminal import say
from rankmart.common.formatting import count, interval, number, p_value, percent, printable
from rankmart.common.settings import DEFINITIONS
from rankmart.report import choice, outline
from rankmart.report.summary import Summary

_SHOWN_SEGMENTS = 5


def print_leaderboards(summary: Summary) -> None:
    """Prints a leaderboard for each metric that was asked for, or else for the primary metric."""
    evaluation = summary["evaluation"]
    metrics = [row["metric"] for row in summary["metrics"]]
    is_default = summary["settings"]["metric"] == DEFINITIONS["metric"]["default"]
    rows: list[list[str] | str] = []
    for metric in [evaluation["primary_metric"]] if is_default else metrics:
        rows.append(metric)
        places = {row["system_name"]: row for row in choice.leaderboard(summary, metric)}
        for row in outline.standings(summary, metric):
            place = places.get(row["system_name"], {})
            against = ["baseline" if row["is_baseline"] else "-", ""]
            if figures := row["comparison"]:
                against = [number(figures["delta"], signed=True), p_value(figures["p_adjusted"])]
            mark = "*" if place.get("is_tied_with_best") else " "
            name = f"{count(place.get('place')):>3}{mark} {row['system_name']}"
            figures_of_mean = [number(row["mean"]), interval(row)]
            rows.append(
                [
                    name,
                    *figures_of_mean,
                    *against,
                    count(row["n_queries"]),
                    percent(row["coverage"]),
                ]
            )
    print_table(["", "mean", "95% interval", "delta", "adj. p", "queries", "coverage"], rows)
    others = " The other metrics are in rankmart__leaderboard." * is_default
    legend = "* marks the best system, and each system that is not shown to be worse than it."
    say(f"\n{legend}{others}")


def print_differing_segments(summary: Summary) -> None:
    found = choice.differing_segments(summary)
    metric = summary["evaluation"]["primary_metric"]
    n_tested = sum(row["metric"] == metric for row in summary["segment_comparisons"])
    rows = [
        [
            f"{row['dimension']}: {row['segment']}",
            row["system_name"],
            number(row["delta"], signed=True),
            interval(row, signed=True),
            p_value(row["p_adjusted"]),
            count(row["n_queries"]),
        ]
        for row in found[:_SHOWN_SEGMENTS]
    ]
    if rows:
        say()
        header = [f"segments that differ on {metric}", "system", "delta", "95% interval", "adj. p"]
        print_table([*header, "queries"], rows, left=(0, 1))
    if len(found) > len(rows):
        say(f"And {count(len(found) - len(rows))} more in rankmart__segment_comparisons.")
    elif n_tested and not found:
        say(f"No system differs detectably from the baseline in any one segment on {metric}.")


def print_overlap(summary: Summary) -> None:
    evaluation = summary["evaluation"]
    rows = [
        [row["system_name"], *(number(row[name]) for name in ("jaccard", "rbo"))]
        + [count(row[name]) for name in ("n_changed", "n_queries")]
        for row in summary["overlap"]
    ]
    against = f"top {evaluation['pool_depth']} against {evaluation['baseline_name']}"
    print_table([against, "Jaccard", "RBO", "changed", "queries"], rows)
    if changed := summary["most_changed"]:
        say()
        rows = [
            [printable(row["query_text"] or row["query_id"])[:60], row["system_name"]]
            + [number(row[name]) for name in ("jaccard", "rbo")]
            for row in changed
        ]
        print_table(["changed most", "system", "Jaccard", "RBO"], rows, left=(0, 1))
