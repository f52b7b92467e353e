"""Verdicts, cautions and spans in words, the same wherever they are shown."""

import json
from collections.abc import Iterable
from itertools import groupby
from typing import Any

from rankmart.common.formatting import (
    Row,
    count,
    dollars,
    interval,
    milliseconds,
    number,
    p_statement,
)
from rankmart.common.macros import macro_constant

# For one system and for several, with regressions first.
FINDINGS = {
    "worse": ("is", "are", "worse than"),
    "better": ("is", "are", "better than"),
    "no detectable difference": ("shows", "show", "no detectable difference from"),
    "not established": ("has", "have", "no established difference from"),
    None: ("cannot", "cannot", "be compared with"),
}
_EQUIVALENCE = {
    "equivalent": " The two are equivalent: the interval lies within ±{:g}.",
    "no worse": " It is no worse: the interval rules out a loss of {:g}.",
}
OPEN_BECAUSE = {
    "audit": "the audit cannot confirm",
    "judges": "errors of the judges could explain",
    "gaps": "the results without a label could explain",
}
_SHOWN_OF_A_KIND = 3
# These cautions do not apply when there is only a pairwise judge, or no labels at all.
ABOUT_METRICS: tuple[str, ...] = (
    "low_coverage",
    "nothing_relevant",
    "too_few_queries",
)
# What a caution adds to a verdict, so that a verdict that is quoted alone stays honest.
CAVEATS = macro_constant("caveats")


def verdict(
    comparison: Row,
    cautions: Iterable[Row],
    margin: float,
    unknowns: Row,
    evidence: Row,
) -> str:
    system, baseline, metric = (comparison[k] for k in ("system_name", "baseline_name", "metric"))
    if comparison["verdict"] is None:
        return f"{system} cannot be compared with {baseline} on {metric}: " + (
            "too few queries can be tested."
            if comparison["n_queries"]
            else "no query has a value for both."
        )
    verb, _, finding = FINDINGS[comparison["verdict"]]
    delta = number(comparison["delta"], signed=True)
    codes = {c["code"] for c in cautions if c["system_name"] in (None, system, baseline)}
    # "No worse" adds nothing about a system that is better.
    is_bounded = comparison["equivalence"] == "equivalent" or (
        comparison["equivalence"] == "no worse" and comparison["verdict"] != "better"
    )
    if comparison["verdict"] == "not established":
        figures = f": {delta}, which {OPEN_BECAUSE[comparison['open_because']]}."
    elif comparison["verdict_basis"] == "audit":
        figures = (
            f", corrected by the audit: {delta} {interval(comparison, signed=True)},"
            f" adjusted {p_statement(comparison['p_adjusted'])}."
        )
        if comparison["raw_delta"] is not None:
            figures += f" The labels alone give {number(comparison['raw_delta'], signed=True)}."
        codes -= {code for code in codes if CAVEATS.get(code, {}).get("audit_corrects")}
    else:
        figures = (
            f": {delta}, adjusted {p_statement(comparison['p_adjusted'])}"
            f"{' by the t-test' * (comparison['test_method'] == 't')}, wins/ties/losses"
            f" {comparison['wins']}/{comparison['ties']}/{comparison['losses']}."
        )
        detectable = unknowns.get("min_detectable_delta")
        if detectable and comparison["verdict"] == "no detectable difference" and not is_bounded:
            figures += (
                f" With these queries, only a difference of about {number(detectable)} or more is"
                " likely to be significant."
            )
    if is_bounded:
        figures += _EQUIVALENCE[comparison["equivalence"]].format(margin)
    sentence = f"{system} {verb} {finding} {baseline} on {metric}{figures}"
    return sentence + _account(comparison, evidence) + caveat_sentence(codes)


def caveat_sentence(codes: set[str]) -> str:
    covered = {other for code in codes for other in CAVEATS.get(code, {}).get("covers", [])}
    caveats = [caveat["clause"] for code, caveat in CAVEATS.items() if code in codes - covered]
    return f" But {', and '.join(caveats)}." if caveats else ""


def _account(comparison: Row, evidence: Row) -> str:
    """Counts the queries as the wins, ties and losses do, when some failed or are absent."""
    n_failed, n_absent = (evidence.get(name) for name in ("n_failed", "n_absent"))
    if not (n_failed or n_absent):
        return ""
    sentence = (
        f" {count(comparison['n_queries'])} of {count(evidence['n_intended'])} queries count."
    )
    if n_failed:
        sentence += f" A run failed on {count(n_failed)} of them."
    if n_absent:
        is_scored = comparison["n_queries"] > evidence["n_compared"]
        effect = ", which scores 0 where there are labels" if is_scored else ""
        sentence += f" A run has no rows for {count(n_absent)} of them{effect}."
    return sentence


def caution_lines(cautions: Iterable[Row]) -> list[str]:
    return [f"{severity.capitalize()}: {text}" for severity, _, text in merged_cautions(cautions)]


def merged_cautions(cautions: Iterable[Row]) -> list[tuple[str, str, str]]:
    """Returns each kind's severity, code and text once, as many systems can share a problem."""
    merged = []
    for (severity, code), group in groupby(cautions, lambda c: (c["severity"], c["code"])):
        first, *others = group
        messages = [first["message"], *(caution["message"] for caution in others)]
        systems = list(dict.fromkeys(c["system_name"] for c in others))
        if others and all(systems) and first["system_name"] not in (None, *systems):
            shown = ", ".join(systems[:_SHOWN_OF_A_KIND])
            more = f" and {len(systems) - _SHOWN_OF_A_KIND} more" * (
                len(systems) > _SHOWN_OF_A_KIND
            )
            messages = [
                f"{messages[0]} The same goes for {shown}{more}."
                " The table rankmart__cautions has their figures."
            ]
        elif len(messages) > _SHOWN_OF_A_KIND:
            messages = [
                f"{messages[0]} {len(others)} more like this are in rankmart__cautions ({code})."
            ]
        merged += [(severity, code, message) for message in messages]
    return merged


def span_heading(span: Row) -> str:
    parts = [f"{span['span_kind']} {span['span_name']}", milliseconds(span["latency_ms"])]
    if (span["input_tokens"], span["output_tokens"]) != (0, 0):
        tokens = f"{count(span['input_tokens'])} tokens in, {count(span['output_tokens'])} out"
        parts += [tokens, f"cost {dollars(span['cost_usd'])}"]
    return "  ".join(parts + ["cached"] * bool(span["is_cached"]))


def span_texts(span: Row) -> list[tuple[str, Any]]:
    """What went in and came out. A model call's input is its messages, by role."""
    given = [("input", span["input"])]
    if span["span_kind"] == "llm":
        given = [(message["role"], message.get("content")) for message in json.loads(span["input"])]
    return [*given, ("output", span["output"]), ("error", span["error"])]
