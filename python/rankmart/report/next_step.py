"""What the reader of a report should do next."""

from typing import NamedTuple

from rankmart.common.formatting import count
from rankmart.report import outline
from rankmart.report.records import Record
from rankmart.report.summary import Summary


class Step(NamedTuple):
    advice: str
    # The words of a link, and the section of the page that it leads to.
    link: str = ""
    section: str = ""
    # Where that section is the list of queries, it shows those on which this system lost.
    system_name: str | None = None


def of(summary: Summary) -> Step | None:
    """Returns the step for the summary's primary metric. It never advises against the gate."""
    verdicts = outline.best_first(summary)
    blocked = [rule for rule in outline.gate_rules(summary) if rule["verdict"] != "pass"]
    if outline.is_unlabelled(summary):
        return Step("Add labels or a judge. Without them, no system can be called better.")
    better = [row for row in verdicts if row["verdict"] == "better"]
    cleared = [row for row in better if not _rules_on(row["system_name"], blocked)]
    if cleared:
        return _ship(summary, cleared[0], is_gate_blocked=bool(blocked))
    if blocked:
        own = _rules_on(better[0]["system_name"], blocked) if better else blocked
        subject = better[0]["system_name"] if better else "this"
        opening = f"Do not ship {subject} yet." if verdicts else "Look into the gate."
        outcome = "failed" if own[0]["verdict"] == "fail" else "is inconclusive"
        return Step(f"{opening} The check {own[0]['rule']} {outcome}.", "See why", "gate")
    return _without_a_winner(summary, verdicts[0]) if verdicts else _for_one_system(summary)


def _rules_on(system: str, rules: list[Record]) -> list[Record]:
    return [rule for rule in rules if rule["system_name"] in ("all", system)]


def _ship(summary: Summary, row: Record, is_gate_blocked: bool) -> Step:
    name, evaluation = row["system_name"], summary["evaluation"]
    concerned = (None, name, evaluation["baseline_name"])
    warnings = (c for c in outline.cautions(summary) if c["severity"] == "warning")
    advice = f"On {evaluation['primary_metric']}, {name} is the one to ship."
    if any(caution["system_name"] in concerned for caution in warnings):
        advice = f"Deal with the warnings before you ship {name}."
    if is_gate_blocked:
        advice += " It passed its own checks. The gate did not pass because of other systems."
    return _with_losses(advice, row)


def _with_losses(advice: str, row: Record) -> Step:
    if not row["losses"]:
        return Step(advice)
    queries = "the query" if row["losses"] == 1 else f"the {count(row['losses'])} queries"
    return Step(advice, f"See {queries} where it lost", "queries", row["system_name"])


def _without_a_winner(summary: Summary, row: Record) -> Step:
    name, baseline = row["system_name"], row["baseline_name"]
    if row["verdict"] == "worse":
        return _with_losses(f"Keep {baseline}, and find out why {name} is worse.", row)
    if row["verdict"] == "not established":
        return Step(
            f"Keep {baseline} until people have graded more results."
            " `rankmart audit` writes a sheet for them."
        )
    if row["equivalence"] in ("equivalent", "no worse"):
        return Step(f"{name} is no worse than {baseline}, so choose by cost or speed.")
    unknowns = outline.by_system(summary["unknowns"], row["metric"]).get(name, {})
    advice = f"Keep {baseline}, or add queries and evaluate again."
    if (unknowns.get("queries_needed") or 0) > row["n_queries"]:
        advice += (
            f" It takes about {count(unknowns['queries_needed'])} queries to detect a change of"
            f" {summary['settings']['target_delta']:g}."
        )
    return Step(advice)


def _for_one_system(summary: Summary) -> Step | None:
    metric = summary["evaluation"]["primary_metric"]
    earlier = outline.by_system(summary["reference_comparisons"], metric).values()
    if any(row["verdict"] == "worse" for row in earlier):
        return Step(
            "Find out what changed. The table `rankmart__history_changes` has the queries that"
            " fell, and the documents that left or entered their results."
        )
    if summary["diagnosis"]:
        return Step("Start with the queries that lose most.", "See what to fix", "diagnosis")
    return None
