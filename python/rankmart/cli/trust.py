"""Prints how far the judges can be trusted, and the estimates that are corrected for them."""

from rankmart.cli.tables import print_table
from rankmart.cli.terminal import say
from rankmart.common.formatting import interval, number
from rankmart.report import outline
from rankmart.report.summary import Summary


def print_scorecard(summary: Summary) -> None:
    judges = outline.judges(summary)
    if not any(row["is_validated"] for row in judges):
        return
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
        ]
        for row in judges
    ]
    header = ["judge against people", "pairs", "exact", "kappa", "95% interval", "quadratic"]
    say()
    print_table([*header, "alpha", "bias", "tau", "rho"], rows)
    say("Kappa and ordinal alpha measure single labels; tau and rho, the order of the systems.")
    if scope := outline.kappa_scope(summary):
        say(scope)


def print_corrections(summary: Summary) -> None:
    metric = summary["evaluation"]["primary_metric"]
    means = outline.by_system(summary["corrected_metrics"], metric).values()
    deltas = outline.by_system(summary["corrected_comparisons"], metric)
    rows = []
    for mean in means:
        against = ["baseline", ""]
        if delta := deltas.get(mean["system_name"]):
            against = [number(delta["estimate"], signed=True), interval(delta, signed=True)]
        audited = f"{mean['n_audited']} of {mean['n_queries']}"
        if mean["n_graded_pairs"]:
            audited = f"{mean['n_graded_pairs']:,} pairs"
        rows.append(
            [mean["system_name"], number(mean["estimate"]), interval(mean), *against, audited]
        )
    if rows:
        say()
        header = [f"corrected {metric}", "mean", "95% interval", "delta", "95% interval", "audited"]
        print_table(header, rows)
    for reason in sorted({mean["reason"] for mean in means if mean["reason"]}):
        say(f"No estimate: {reason.rstrip('.')}.")
