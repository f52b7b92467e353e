"""Which system is best, and for whom: what the terminal and the reports both say."""

from rankmart.common.formatting import count, interval, number, p_statement
from rankmart.report import outline
from rankmart.report.records import Record
from rankmart.report.summary import Summary
from rankmart.report.wording import FINDINGS, caveat_sentence

# With more systems than this, a leaderboard takes the place of a sentence for each.
_FEW_SYSTEMS = 5
_NAMED_TIES = 3


def leaderboard(summary: Summary, metric: str) -> list[Record]:
    rows = (row for row in summary["leaderboard"] if row["metric"] == metric)
    return sorted(rows, key=lambda row: row["place"])


def has_many_systems(summary: Summary) -> bool:
    return len(leaderboard(summary, summary["evaluation"]["primary_metric"])) > _FEW_SYSTEMS


def conclusions(summary: Summary) -> list[str]:
    """Returns a sentence for each comparison, or one for the leaderboard, then the holdout's."""
    said = [row["text"] for row in outline.verdicts(summary)]
    if has_many_systems(summary):
        said = [leader_sentence(summary)]
    return [*said, *filter(None, [holdout_sentence(summary)])]


def leader_sentence(summary: Summary) -> str:
    metric = summary["evaluation"]["primary_metric"]
    best, *others = leaderboard(summary, metric)
    tied = [row["system_name"] for row in others if row["is_tied_with_best"] is not False]
    n_tied = len(tied)
    finding = f"is better than all {count(len(others))} other systems"
    if n_tied:
        finding = (
            f"is not shown to be better than {count(n_tied)} of the other {count(len(others))}"
            f" systems ({', '.join(tied[:_NAMED_TIES])}{', ...' if n_tied > _NAMED_TIES else ''})"
        )
        for row in (row for row in others if row["is_baseline"]):
            is_beaten = row["is_tied_with_best"] is False
            finding += (
                ", though it beats the baseline" if is_beaten else ", the baseline among them"
            )
    return (
        f"{best['system_name']} leads on {metric} with {number(best['mean'])}, and {finding}."
        + _caveats(summary, best["system_name"])
    )


def holdout_sentence(summary: Summary) -> str | None:
    if not summary["settings"].get("holdout"):
        return None
    metric = summary["evaluation"]["primary_metric"]
    row = next((row for row in summary["holdout"] if row["metric"] == metric), None)
    if row is None or row["delta"] is None:
        return (
            "The holdout has no result, because it needs two systems, and scored queries in both"
            " of its parts."
        )
    verb, _, finding = FINDINGS[row["verdict"]]
    return (
        f"{row['system_name']} was chosen on {count(row['n_selection_queries'])} queries, where"
        f" its delta was {number(row['selection_delta'], signed=True)}. On the"
        f" {count(row['n_queries'])} held-out queries it {verb} {finding} {row['baseline_name']}:"
        f" {number(row['delta'], signed=True)} {interval(row, signed=True)},"
        f" {p_statement(row['p_value'])}." + _caveats(summary, row["system_name"])
    )


def _caveats(summary: Summary, system: str) -> str:
    concerned = (None, system, summary["evaluation"]["baseline_name"])
    codes = {c["code"] for c in summary["cautions"] if c["system_name"] in concerned}
    return caveat_sentence(codes)


def differing_segments(summary: Summary) -> list[Record]:
    """Returns the segments that differ on the primary metric, with regressions first."""
    metric = summary["evaluation"]["primary_metric"]
    rows = [
        row
        for row in summary["segment_comparisons"]
        if row["metric"] == metric and row["verdict"] in ("better", "worse")
    ]
    return sorted(rows, key=lambda row: (row["verdict"] == "better", -abs(row["contribution"])))
