"""Prints an evaluation: tables and verdicts to standard output, cautions to standard error."""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

from rankmart.cli.choice import print_differing_segments, print_leaderboards, print_overlap
from rankmart.cli.diagnose import print_diagnosis
from rankmart.cli.tables import print_table
from rankmart.cli.terminal import say
from rankmart.cli.trust import print_corrections, print_scorecard
from rankmart.common.formatting import (
    count,
    dollars,
    gain_text,
    interval,
    number,
    p_value,
    percent,
    printable,
)
from rankmart.inputs.runs import RISING
from rankmart.report import choice, fusion, online, outline
from rankmart.report.summary import Summary
from rankmart.report.wording import caution_lines

_MAX_SEGMENT_COLUMNS = 6
_MAX_SEGMENT_ROWS = 15


def print_evaluation(summary: Summary, notes: Sequence[str]) -> None:
    """Prints the verdict, then the tables, then the notes on the files and the cautions."""
    evaluation = summary["evaluation"]
    if evaluation["suite"] != "default" or summary["settings"].get("as_of"):
        say(printable(f"Suite {evaluation['suite']}, as of {evaluation['as_of_date']}\n"))
    if outline.is_unlabelled(summary):
        print_overlap(summary)
    elif summary["systems"] and not outline.is_pairwise_only(summary):
        _print_scores(summary)

    for search in fusion.searches(summary):
        say("\n" + "\n".join(map(printable, [fusion.outcome(search), fusion.recipe(search)])))
        for title, setting in fusion.settings(search):
            say(printable(f"  {title}: {setting}"))
    if summary["diagnosis"]:
        say()
        print_diagnosis(summary["diagnosis"])

    if rows := online.rows(summary):
        say()
        print_table(["online", *map(str.lower, online.HEADER[1:])], rows, left=(0, 1, 2))
    print_corrections(summary)
    print_scorecard(summary)
    _print_pairwise(summary)
    _print_spend(summary)

    # Warnings come last, where they are hardest to miss.
    cautions = sorted(outline.cautions(summary), key=lambda row: row["severity"] == "warning")
    if any(row["code"] in ("reversed_ranks", "rising_scores") for row in cautions):
        notes = [note for note in notes if RISING not in note]
    for line in [*dict.fromkeys(f"Note: {note}" for note in notes), *caution_lines(cautions)]:
        colour = "yellow" if line.startswith("Warning") else None
        say(printable(line), err=True, fg=colour)


def _print_scores(summary: Summary) -> None:
    if sentences := choice.conclusions(summary):
        say("\n".join(map(printable, sentences)) + "\n")
    has_many = choice.has_many_systems(summary)
    if has_many:
        print_leaderboards(summary)
    else:
        _print_metrics(summary)
    if sum(not row["is_ranking"] for row in summary["evals"]) < len(summary["coverage"]):
        evaluation = summary["evaluation"]
        say(
            "\n" * (not has_many) + f"{gain_text(summary['settings']['gain'])};"
            f" grade {evaluation['threshold']} and up is relevant."
            f" Coverage is the labelled share of the top {evaluation['pool_depth']}."
            + f" {outline.weighting(summary)}".rstrip()
        )
    if not has_many:
        _print_segments(summary)
    print_differing_segments(summary)


def _print_metrics(summary: Summary) -> None:
    evaluation = summary["evaluation"]
    coverage = {row["system_name"]: row["coverage"] for row in summary["coverage"]}
    comparisons = {(c["system_name"], c["metric"]): c for c in summary["comparisons"]}
    rows: list[list[str] | str] = []
    primary_first = sorted(
        summary["system_metrics"], key=lambda row: row["metric"] != evaluation["primary_metric"]
    )
    for metric, means in groupby(primary_first, itemgetter("metric")):
        rows.append(metric)
        for mean in means:
            system = mean["system_name"]
            against = ["baseline" if system == evaluation["baseline_name"] else "-", "", ""]
            if row := comparisons.get((system, metric)):
                against = [
                    number(row["delta"], signed=True),
                    interval(row, signed=True),
                    p_value(row["p_adjusted"]),
                ]
            figures = [number(mean["mean"]), interval(mean), *against, str(mean["n_queries"])]
            rows.append([f"  {system}", *figures, percent(coverage[system])])
    header = ["", "mean", "95% interval", "delta", "95% interval", "adj. p", "queries", "coverage"]
    print_table(header, rows)


def _print_segments(summary: Summary) -> None:
    """Prints the primary metric by segment, for each dimension that divides the queries."""
    systems = [row["system_name"] for row in summary["systems"]]
    metric = summary["evaluation"]["primary_metric"]
    rows = []
    for dimension, segments in outline.segments(summary, metric).items():
        for segment, by_system in segments.items():
            counts = sorted({row["n_queries"] for row in by_system.values()})
            queries = f"{counts[0]}-{counts[-1]}" if len(counts) > 1 else str(counts[0])
            means = (number(by_system.get(system, {}).get("mean")) for system in systems)
            rows.append([f"{dimension}: {segment}", queries, *means])
    if len(rows) > _MAX_SEGMENT_ROWS or (rows and len(systems) > _MAX_SEGMENT_COLUMNS):
        say(f"Means for {len(rows)} segments are in rankmart__segment_metrics.")
    elif rows:
        say()
        print_table([metric, "queries", *systems], rows)


def _print_pairwise(summary: Summary) -> None:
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
            p_value(row["p_value"]),
        ]
        for row in summary["pairwise"]
    ]
    if rows:
        say()
        baseline = summary["evaluation"]["baseline_name"]
        header = ["pairwise judge", f"against {baseline}", "wins", "ties"]
        header += ["losses", "inconsistent", "unjudged", "win rate", "95% interval", "p"]
        print_table(header, rows, left=(0, 1))


def _print_spend(summary: Summary) -> None:
    for row in outline.paid_costs(summary):
        price = f"priced by {row['price_source']}" if row["price_source"] else "no price is known"
        if row["price_source"] and row["cost_usd"] is None:
            price += f"; {dollars(row['known_cost_usd'])} for the calls that reported usage"
        calls = f"{row['n_calls']:,} call" + "s" * (row["n_calls"] != 1)
        say(
            f"{row['judge_name']} ({row['purpose']}): {calls},"
            f" {count(row['input_tokens'])} tokens in, {count(row['output_tokens'])} out,"
            f" cost {dollars(row['cost_usd'])} ({price}).",
            err=True,
        )
    settings = summary["settings"]
    if (settings["judge"] or settings["pairwise_judge"]) and not summary["judge_costs"]:
        say("No judge was called.", err=True)
