"""Prints how far the judges can be trusted, and the estimates that are corrected for them."""

from rankmart.cli.tables import print_table
from rankmart.cli.terminal import say
from rankmart.common.formatting import interval, number
from rankmart.report import audit, judges, outline
from rankmart.report.summary import Summary

_SHOWN_ROWS = 10


def print_scorecard(summary: Summary) -> None:
    if any(row["is_validated"] for row in summary["judge_scorecard"]):
        _print_against_people(summary)
    if rows := judges.pair_rows(summary):
        say()
        print_table([*map(str.lower, judges.PAIRS_HEADER)], rows[:_SHOWN_ROWS], left=(0, 1))
        more = f" {len(rows) - _SHOWN_ROWS:,} more rows are in rankmart__agreement."
        say((judges.among_all(summary) or "") + more * (len(rows) > _SHOWN_ROWS))


def _print_against_people(summary: Summary) -> None:
    has_prices = any(row["cost_per_1000"] for row in summary["judge_scorecard"])
    rows = [
        [
            row["judge_name"],
            outline.checked_pairs(row) if row["is_validated"] else "unvalidated",
            number(row["exact_agreement"], digits=3),
            number(row["kappa"]),
            interval(row, prefix="kappa_"),
            *(number(row[name]) for name in ("kappa_quadratic", "alpha_ordinal")),
            number(row["mean_bias"], signed=True, digits=2),
            *(number(row[name]) for name in ("kendall_tau", "spearman_rho")),
            *[judges.price(row)] * has_prices,
        ]
        for row in outline.judges(summary)
    ]
    header = ["judge against people", "pairs", "exact", "kappa", "95% interval", "quadratic"]
    say()
    print_table([*header, "alpha", "bias", "tau", "rho", *["per 1,000"] * has_prices], rows)
    say(
        "Kappa and ordinal alpha measure agreement on single labels. Tau and rho measure"
        " agreement on the order of the systems."
    )
    if scope := outline.kappa_scope(summary):
        say(scope)
    say(
        "The report, rankmart__disagreements and rankmart__segment_agreement show where the"
        " judges are wrong."
    )


def print_corrections(summary: Summary) -> None:
    metric = summary["evaluation"]["primary_metric"]
    if rows := audit.rows(summary, metric):
        say()
        print_table([f"corrected {metric}", *map(str.lower, audit.HEADER)], rows)
