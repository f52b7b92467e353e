"""How the judges compare with each other, as the terminal and the reports say it."""

from rankmart.common.formatting import count, dollars, interval, number, percent
from rankmart.report import outline
from rankmart.report.records import Record
from rankmart.report.summary import Summary

PAIRS_HEADER = ("Judge", "Against", "Kappa between them", "Lead in kappa with gold", "95% interval")
SEGMENTS_HEADER = ("Segment", "Judge", "Pairs", "Exact", "Kappa", "Bias")


def among_all(summary: Summary) -> str | None:
    found = {row["statistic"]: row for row in summary["agreement"] if row["judge_name"] == "all"}
    if not found.get("unanimous_share", {}).get("n_pairs"):
        return None
    unanimous, kappa, alpha = (
        found[n] for n in ("unanimous_share", "fleiss_kappa", "alpha_ordinal")
    )
    return (
        f"The judges are unanimous on {percent(unanimous['value'])} of"
        f" {count(unanimous['n_pairs'])} pairs: Fleiss' kappa {number(kappa['value'])},"
        f" Krippendorff's ordinal alpha {number(alpha['value'])}."
    )


def pair_rows(summary: Summary) -> list[list[str]]:
    """Every two judges, with the better one first."""
    figures = {
        (row["comparison"], row["judge_name"], row["other_name"]): row
        for row in summary["agreement"]
        if row["statistic"] == "kappa"
    }
    names = [row["judge_name"] for row in outline.judges(summary) if not row["is_panel"]]
    rows = []
    for place, first in enumerate(names):
        for second in names[place + 1 :]:
            between = figures.get(("judges", min(first, second), max(first, second)), {})
            lead = figures.get(("gold_delta", first, second), dict.fromkeys(["ci_low", "ci_high"]))
            difference = [number(lead.get("value"), signed=True), interval(lead, signed=True)]
            rows.append([first, second, number(between.get("value")), *difference])
    return rows


def segment_rows(summary: Summary) -> list[list[str]]:
    """The least agreement first. A dimension with one segment would only repeat the whole."""
    segments = {(row["dimension"], row["segment"]) for row in summary["segment_agreement"]}
    dimensions = [dimension for dimension, _ in segments]
    rows = (row for row in summary["segment_agreement"] if dimensions.count(row["dimension"]) > 1)
    return [
        [
            f"{row['dimension']}: {row['segment']}",
            row["judge_name"],
            count(row["n_pairs"]),
            number(row["exact_agreement"], digits=3),
            number(row["kappa"]),
            number(row["mean_bias"], signed=True, digits=2),
        ]
        for row in sorted(rows, key=lambda row: (row["kappa"] is None, row["kappa"] or 0))
    ]


def price(judge: Record) -> str:
    return "-" if judge["cost_per_1000"] is None else dollars(judge["cost_per_1000"])
