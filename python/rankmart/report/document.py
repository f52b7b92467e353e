"""The report in Markdown, for a pull request or a job summary."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rankmart.common.formatting import count, dollars, gain_text, interval, number, p_value, percent
from rankmart.report import audit, choice, diagnosis, fusion, gate, judges, online, outline
from rankmart.report.markdown import table, text
from rankmart.report.records import Record
from rankmart.report.summary import Summary, read_summary
from rankmart.report.wording import caution_lines
from rankmart.warehouse.connection import Connection
from rankmart.warehouse.results import Results

_SHORTENED = "_Shortened to fit. `rankmart report` writes all of it._"
_FEWEST_ROWS = 3


@dataclass
class _Section:
    title: str
    # With no header, each row is one item of a list.
    header: Sequence[str]
    rows: list[list[str]]
    is_folded: bool = False
    lead: str | None = None

    def render(self, max_rows: int) -> str:
        rows = self.rows[:max_rows]
        items = (f"- {text(row[0])}" for row in rows)
        body = table(self.header, rows) if self.header else "\n".join(items)
        if self.lead:
            body = f"{text(self.lead)}\n\n{body}"
        if len(rows) < len(self.rows):
            body += f"\n\nAnd {len(self.rows) - len(rows):,} more."
        if self.is_folded:
            return f"<details><summary>{self.title}</summary>\n\n{body}\n\n</details>"
        return f"### {text(self.title)}\n\n{body}"


def markdown_report(connection: Connection, max_chars: int | None = None) -> str:
    """Writes the last evaluation.

    To fit max_chars it drops rows, and then sections from the end.
    """
    return as_markdown(read_summary(Results(connection)), max_chars)


def as_markdown(summary: Summary, max_chars: int | None = None) -> str:
    verdict = f"Gate: {summary['gate']['verdict']}. " if summary["gate"] else ""
    title = f"## {text(verdict + outline.headline(summary))}"
    sections = [section for section in _sections(summary) if section.rows]
    longest = max((len(section.rows) for section in sections), default=0)

    def render(n_sections: int, max_rows: int, ending: str) -> str:
        parts = [section.render(max_rows) for section in sections[:n_sections]]
        # Where only one section fits, its rows matter more than the rest of the headline.
        is_crowded = n_sections <= 1 and ending == _SHORTENED
        heading = f"## {text(verdict + outline.findings(summary)[0])}" if is_crowded else title
        return "\n\n".join([heading, *parts, ending]) + "\n"

    whole = render(len(sections), longest, _footer(summary))
    if max_chars is None or len(whole) <= max_chars:
        return whole
    attempts = [(len(sections), max_rows) for max_rows in (200, 100, 50, 20, 10, 5)]
    attempts += [(n, _FEWEST_ROWS) for n in range(len(sections), 0, -1)] + [(1, 1), (0, 0)]
    for attempt in attempts:
        if len(shorter := render(*attempt, _SHORTENED)) <= max_chars:
            return shorter
    return title[:max_chars]


def _sections(summary: Summary) -> Iterator[_Section]:
    """Returns the sections in order of importance."""
    primary = summary["evaluation"]["primary_metric"]
    yield _Section("Gate", gate.HEADER, gate.as_rows(outline.gate_rules(summary)))
    chosen = [choice.leader_sentence(summary)] if choice.has_many_systems(summary) else []
    chosen += filter(None, [choice.holdout_sentence(summary)])
    sentences = [*chosen, *(row["text"] for row in outline.verdicts(summary))]
    yield _Section("Verdicts", [], [[sentence] for sentence in sentences])
    limits = caution_lines(outline.cautions(summary))
    yield _Section("What limits trust", [], [[line] for line in limits])
    if outline.has_metrics(summary):
        rows = [_standing(row) for row in outline.standings(summary, primary)]
        yield _Section(primary, ["System", *_STANDING], rows)
        yield _reference(summary, primary)
        corrected = audit.rows(summary, primary)
        yield _Section(f"{primary} corrected by the audit", ["System", *audit.HEADER], corrected)
    for search in fusion.searches(summary):
        said = [fusion.outcome(search), fusion.recipe(search)]
        yield _Section(f"The search for {search['system_name']}", [], [[line] for line in said])
    if found := summary["diagnosis"]:
        lead = " ".join(
            [
                "report.html and `rankmart diagnose` list the queries to fix first.",
                *diagnosis.closing_sentences(found),
            ]
        )
        title = f"Why {found['system_name']} loses on {found['metric']}"
        yield _Section(title, diagnosis.CAUSES_HEADER, diagnosis.cause_rows(found), lead=lead)
        patterns = diagnosis.pattern_rows(found)
        yield _Section("Where the loss is concentrated", diagnosis.PATTERNS_HEADER, patterns)
    yield _Section("Online, from the search log", online.HEADER, online.rows(summary))
    yield _pairwise(summary)
    if outline.has_metrics(summary):
        rows = [
            [metric, *_standing(row)]
            for metric in (m["metric"] for m in summary["metrics"] if m["metric"] != primary)
            for row in outline.standings(summary, metric)
        ]
        yield _Section("Other metrics", ["Metric", "System", *_STANDING], rows, is_folded=True)
        yield _segments(summary, primary)
    yield _judges(summary)
    between = _Section("Judges against each other", judges.PAIRS_HEADER, judges.pair_rows(summary))
    yield replace(between, is_folded=True, lead=judges.among_all(summary))
    by_segment = judges.segment_rows(summary)
    yield _Section("Judges by segment", judges.SEGMENTS_HEADER, by_segment, is_folded=True)
    yield _costs(summary)


_STANDING = (
    "Mean",
    "95% interval",
    "Delta",
    "95% interval",
    "Adj. p",
    "W/T/L",
    "Queries",
    "Coverage",
)


def _standing(row: Record) -> list[str]:
    against = ["baseline" if row["is_baseline"] else "-", "", "", ""]
    if c := row["comparison"]:
        outcomes = "/".join(count(c[name]) for name in ("wins", "ties", "losses"))
        if c["verdict_basis"] == "audit":
            outcomes += " by the labels"
        delta = [number(c["delta"], signed=True), interval(c, signed=True)]
        against = [*delta, p_value(c["p_adjusted"]), outcomes]
    mean = [number(row["mean"]), interval(row)]
    return [row["system_name"], *mean, *against, count(row["n_queries"]), percent(row["coverage"])]


def _reference(summary: Summary, metric: str) -> _Section:
    rows = [
        [
            name,
            f"{row['reference_name']} in evaluation {row['reference_number']}",
            row["verdict"] or "-",
            number(row["delta"], signed=True),
            interval(row, signed=True),
            number(row["label_delta"], signed=True),
        ]
        for name, row in outline.by_system(summary["reference_comparisons"], metric).items()
    ]
    header = ["System", "Against", "Verdict", "Due to ranking", "95% interval", "Due to labels"]
    return _Section(f"{metric} against the reference", header, rows)


def _pairwise(summary: Summary) -> _Section:
    rows = [
        [
            row["judge_name"],
            row["system_name"],
            "/".join(count(row[name]) for name in ("wins", "ties", "losses")),
            count(row["inconsistent"]),
            number(row["win_rate"], digits=3),
            interval(row),
            p_value(row["p_value"]),
        ]
        for row in summary["pairwise"]
    ]
    header = ["Judge", "System", "W/T/L", "Inconsistent", "Win rate", "95% interval", "p"]
    return _Section("Pairwise preferences", header, rows)


def _segments(summary: Summary, metric: str) -> _Section:
    rows = [
        [
            f"{dimension}: {segment}",
            system,
            number(row["mean"]),
            number(row["delta"], signed=True),
            count(row["n_queries"]),
        ]
        for dimension, parts in outline.segments(summary, metric).items()
        for segment, systems in parts.items()
        for system, row in systems.items()
    ]
    header = ["Segment", "System", metric, "Delta", "Queries"]
    return _Section("Segments", header, rows, is_folded=True)


def _judges(summary: Summary) -> _Section:
    others = ("kappa_quadratic", "alpha_ordinal", "kendall_tau")
    rows = [
        [
            row["judge_name"],
            outline.checked_pairs(row),
            number(row["kappa"]),
            interval(row, prefix="kappa_"),
            *(number(row[name]) for name in others),
            number(row["mean_bias"], signed=True, digits=2),
        ]
        for row in outline.judges(summary)
        if row["is_validated"]
    ]
    header = [
        "Judge",
        "Pairs",
        "Kappa",
        "95% interval",
        "Quadratic",
        "Ordinal alpha",
        "Tau",
        "Bias",
    ]
    return _Section("Judges against people", header, rows, is_folded=True)


def _costs(summary: Summary) -> _Section:
    rows = [
        [
            f"{row['judge_name']} ({row['purpose']})",
            *(count(row[name]) for name in ("n_calls", "input_tokens", "output_tokens")),
            dollars(row["cost_usd"]),
        ]
        for row in outline.paid_costs(summary)
    ]
    header = ["Judge", "Calls", "Tokens in", "Tokens out", "Cost"]
    return _Section("Cost", header, rows, is_folded=True)


def _footer(summary: Summary) -> str:
    evaluation = summary["evaluation"]
    commit = f", commit {evaluation['git_commit'][:10]}" if evaluation["git_commit"] else ""
    facts = ", ".join([*outline.scope(summary), outline.query_count(summary)])
    return text(
        f"rankmart {summary['rankmart_version']}, evaluation {evaluation['evaluation_number']}"
        f" at {evaluation['evaluated_at']}{commit}: {facts},"
        f" {gain_text(summary['settings']['gain']).lower()},"
        f" grade {evaluation['threshold']} and up is relevant. Coverage is of the top"
        f" {evaluation['pool_depth']}. {outline.weighting(summary)}".rstrip()
    )
