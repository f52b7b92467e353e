"""A table of systems by metrics, with significance marks, for a notebook or a paper."""

import html
import re
from collections.abc import Callable
from typing import NamedTuple

from rankmart.common.formatting import number, printable
from rankmart.report import choice, markdown, outline
from rankmart.report.summary import Summary
from rankmart.report.wording import caution_lines

_ARROWS = {"better": "▲", "worse": "▼"}
_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
    "▲": r"$^{\uparrow}$",
    "▼": r"$^{\downarrow}$",
} | {mark: f"\\{mark}" for mark in "&%$#_{}"}


class _Style(NamedTuple):
    escaped: Callable[[str], str]
    bold: str


def _cells(summary: Summary, digits: int, style: _Style) -> list[list[str]]:
    """The header, and then the systems, best first on the primary metric."""
    metrics = [row["metric"] for row in summary["metrics"]]
    primary = outline.standings(summary, summary["evaluation"]["primary_metric"])
    systems = dict.fromkeys(row["system_name"] for row in [*primary, *summary["systems"]])
    rows = {system: [style.escaped(system)] for system in systems}
    for metric in metrics:
        standings = {row["system_name"]: row for row in outline.standings(summary, metric)}
        best = next((row["mean"] for row in standings.values()), None)
        for system, cells in rows.items():
            row = standings.get(system, {})
            cell = number(row.get("mean"), digits=digits)
            cell = style.bold % cell if best is not None and row.get("mean") == best else cell
            verdict = (row.get("comparison") or {}).get("verdict")
            cells.append(cell + style.escaped(_ARROWS.get(verdict or "", "")))
    return [[*map(style.escaped, ["System", *metrics])], *rows.values()]


def _legend(summary: Summary) -> str:
    return (
        "The best mean is bold. ▲ is better and ▼ worse than"
        f" {summary['evaluation']['baseline_name']},"
        f" at a Holm-adjusted p of at most {summary['settings']['alpha']:g}."
    )


def as_markdown(summary: Summary, digits: int) -> str:
    header, *rows = _cells(summary, digits, _Style(markdown.text, "**%s**"))
    lines = [header, ["---", *["---:"] * (len(header) - 1)], *rows]
    table = "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
    return f"{table}\n\n{markdown.text(_legend(summary))}\n"


def as_latex(summary: Summary, digits: int) -> str:
    def escaped(text: str) -> str:
        return re.sub(".", lambda found: _LATEX.get(found[0], found[0]), printable(text))

    header, *rows = (
        " & ".join(row) + r" \\" for row in _cells(summary, digits, _Style(escaped, r"\textbf{%s}"))
    )
    lines = [
        *(r"\begin{table}", r"\centering", rf"\caption{{{escaped(_legend(summary))}}}"),
        rf"\begin{{tabular}}{{l{'r' * len(summary['metrics'])}}}",
        *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
        *(r"\end{tabular}", r"\end{table}"),
    ]
    return "\n".join(lines) + "\n"


def as_html(summary: Summary) -> str:
    """Returns the table with the verdicts and warnings, in the notebook's own style."""

    def escaped(text: str) -> str:
        # A notebook would take text between dollar signs for mathematics.
        return html.escape(printable(text)).replace("$", "<span>$</span>")

    parts = [f"<p><b>{escaped(outline.headline(summary))}</b></p>"]
    if outline.has_metrics(summary):
        header, *rows = _cells(summary, 4, _Style(escaped, "<b>%s</b>"))
        body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
        head = f"<tr><th>{'</th><th>'.join(header)}</th></tr>"
        parts.append(f"<table><thead>{head}</thead><tbody>{body}</tbody></table>")
        parts.append(f"<p><small>{escaped(_legend(summary))}</small></p>")
    gate = [f"Gate: {summary['gate']['verdict']}."] if summary["gate"] else []
    lines = [*choice.conclusions(summary), *gate, *caution_lines(outline.cautions(summary))]
    return "".join(parts + [f"<p>{escaped(line)}</p>" for line in lines])
