"""How far the answer can be trusted, for a reader who runs no commands."""

import re
from typing import NamedTuple

from rankmart.common.formatting import count, percent
from rankmart.report import outline
from rankmart.report.records import Record
from rankmart.report.summary import Summary
from rankmart.report.wording import OPEN_BECAUSE, merged_cautions

_TECHNICAL = re.compile(r"--[a-z]|`|rankmart_")
# These are found for the primary metric alone. A verdict says the same for its own metric.
_SAID_BY_VERDICTS = ("judges_could_decide",)


class Trust(NamedTuple):
    # The most serious comes first.
    warnings: list[str]
    facts: list[str]


def of(summary: Summary) -> Trust:
    """Describes the trust in the answer on the summary's primary metric."""
    warnings = [*_judge_rules(summary), *_open_verdicts(summary), *_plain_warnings(summary)]
    return Trust(warnings, list(filter(None, [_label_sources(summary), _coverage(summary)])))


def _judge_rules(summary: Summary) -> list[str]:
    rules = [rule for rule in outline.gate_rules(summary) if rule["judge_name"] != "all"]
    names = {
        verdict: list(dict.fromkeys(r["judge_name"] for r in rules if r["verdict"] == verdict))
        for verdict in ("fail", "inconclusive")
    }
    outcomes = {"fail": "failed", "inconclusive": "is inconclusive"}
    return [
        f"The gate's check of the {'judge' if len(own) == 1 else 'judges'} {', '.join(own)}"
        f" {outcomes[verdict]}."
        for verdict, own in names.items()
        if own
    ]


def _open_verdicts(summary: Summary) -> list[str]:
    metric, sentences = summary["evaluation"]["primary_metric"], []
    for cause, words in OPEN_BECAUSE.items():
        rows = (r for r in outline.verdicts(summary) if r["verdict"] == "not established")
        if names := [row["system_name"] for row in rows if row["open_because"] == cause]:
            whose = names[0] if len(names) == 1 else f"{count(len(names))} systems"
            sentences.append(f"{words.capitalize()} the change in {metric} of {whose}.")
    return sentences


def _plain_warnings(summary: Summary) -> list[str]:
    """Leaves out the sentences that name a flag, a command or a table."""
    plain = []
    for severity, code, message in merged_cautions(outline.cautions(summary)):
        message = message.replace(", as rankmart__cautions lists", "")
        first, *others = re.split(r"(?<=[.?]) (?=[A-Z`0-9])", message)
        if severity == "warning" and code not in _SAID_BY_VERDICTS:
            plain.append(" ".join([first, *(s for s in others if not _TECHNICAL.search(s))]))
    return plain


def _label_sources(summary: Summary) -> str | None:
    """Says where the labels of the leading rival and the baseline come from."""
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


def _coverage(summary: Summary) -> str | None:
    known = [row["coverage"] for row in summary["coverage"] if row["coverage"] is not None]
    if not (known and outline.has_metrics(summary)):
        return None
    metric, depth = (summary["evaluation"][key] for key in ("primary_metric", "pool_depth"))
    sentence = f"At least {percent(min(known))} of each system's top {depth} results have a label."
    if min(known) == 1:
        sentence = f"Every result in each system's top {depth} has a label."
    if outline.is_within_pool(summary, metric):
        return sentence
    return f"{sentence} {metric} can also count results below that, which may have none."
