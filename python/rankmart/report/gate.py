"""The gate's verdicts, for machines and for pull requests."""

import json
import re
from collections.abc import Sequence
from xml.etree import ElementTree

from rankmart.common.formatting import Row
from rankmart.report.markdown import table

HEADER = ("Verdict", "Rule", "For", "Reason")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def overall(verdicts: Sequence[Row]) -> str:
    """Returns the gate's overall verdict.

    Any fail makes it a fail, even beside an inconclusive rule.
    """
    found = {row["verdict"] for row in verdicts}
    return next((verdict for verdict in ("fail", "inconclusive") if verdict in found), "pass")


def subject(row: Row) -> str:
    """What a verdict is about."""
    parts = [row["system_name"], row["judge_name"]]
    parts.append("all" if row["dimension"] == "all" else f"{row['dimension']}: {row['segment']}")
    return ", ".join(part for part in parts if part != "all") or "all"


def as_json(verdicts: Sequence[Row]) -> str:
    rules = [
        {k: v for k, v in row.items() if k not in ("settings", "rule_order")} for row in verdicts
    ]
    return json.dumps({"verdict": overall(verdicts), "rules": rules}, ensure_ascii=False, indent=2)


def as_rows(verdicts: Sequence[Row]) -> list[list[str]]:
    return [[row["verdict"], row["rule"], subject(row), row["reason"]] for row in verdicts]


def as_markdown(verdicts: Sequence[Row]) -> str:
    return f"**Gate: {overall(verdicts)}**\n\n" + table(HEADER, as_rows(verdicts))


def as_junit(verdicts: Sequence[Row]) -> str:
    """An inconclusive verdict is an error, not a skip, since CI shows a skip as green."""
    found = [row["verdict"] for row in verdicts]
    counts = {
        "tests": len(found),
        "failures": found.count("fail"),
        "errors": found.count("inconclusive"),
    }
    suites = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(
        suites, "testsuite", {k: str(n) for k, n in counts.items()}, name="rankmart gate"
    )
    for row in verdicts:
        case = ElementTree.SubElement(suite, "testcase", classname=subject(row), name=row["rule"])
        if tag := {"fail": "failure", "inconclusive": "error"}.get(row["verdict"]):
            ElementTree.SubElement(case, tag, type=row["verdict"], message=row["reason"])
        ElementTree.SubElement(case, "system-out").text = row["reason"]
    ElementTree.indent(suites)
    return _NOT_XML.sub("\ufffd", ElementTree.tostring(suites, encoding="unicode"))
