"""What an audit changed: each corrected figure beside that of the labels alone."""

from rankmart.common.formatting import count, number
from rankmart.report import outline
from rankmart.report.summary import Summary

HEADER = ("Mean", "By the labels", "Delta", "By the labels", "Audited")


def rows(summary: Summary, metric: str) -> list[list[str]]:
    found = []
    for row in outline.standings(summary, metric):
        if row["basis"] != "audit":
            continue
        deltas = ["baseline" if row["is_baseline"] else "-", ""]
        if comparison := row["comparison"]:
            deltas = [number(comparison[name], signed=True) for name in ("delta", "raw_delta")]
        audit = row["corrected"]
        audited = f"{count(audit['n_audited'])} queries"
        if audit["n_graded_pairs"]:
            audited = f"{count(audit['n_graded_pairs'])} pairs"
        means = [number(row["mean"]), number(row["raw_mean"])]
        found.append([row["system_name"], *means, *deltas, audited])
    return found
