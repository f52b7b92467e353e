"""What limits trust, for a reader who runs no commands."""

import re

from rankmart.common.formatting import percent
from rankmart.report import outline
from rankmart.report.records import Record
from rankmart.report.summary import Summary
from rankmart.report.wording import merged_cautions

_TECHNICAL = re.compile(r"--[a-z]|`|rankmart_")


def plain_warnings(summary: Summary) -> list[str]:
    """Without the sentences that name a flag, a command or a table."""
    plain = []
    for severity, _, message in merged_cautions(outline.cautions(summary)):
        message = message.replace(", as rankmart__cautions lists", "")
        first, *others = re.split(r"(?<=[.?]) (?=[A-Z`0-9])", message)
        if severity == "warning":
            plain.append(" ".join([first, *(s for s in others if not _TECHNICAL.search(s))]))
    return plain


def label_sources(summary: Summary) -> str | None:
    """Where the labels of the leading rival and the baseline come from."""
    evaluation = summary["evaluation"]
    baseline = evaluation["baseline_name"]
    coverage = {row["system_name"]: row for row in summary["coverage"]}
    standings = outline.standings(summary, evaluation["primary_metric"])
    leader = next((r["system_name"] for r in standings if r["system_name"] != baseline), None)
    if not leader or not (coverage[leader]["n_judge"] or coverage[baseline]["n_judge"]):
        return None

    def judged(row: Record) -> str:
        return (
            percent(row["n_judge"] / (row["n_judge"] + row["n_gold"])) if row["n_judge"] else "none"
        )

    return (
        f"Of the labels on {leader}'s results, {judged(coverage[leader])} come from automatic"
        f" judges, such as LLMs or clicks, against {judged(coverage[baseline])} of {baseline}'s."
    )
