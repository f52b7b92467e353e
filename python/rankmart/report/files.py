"""Writes the report's files."""

import json
from pathlib import Path

from rankmart.common.files import refuse_to_replace, replacing
from rankmart.common.formatting import printable_values
from rankmart.report.document import as_markdown
from rankmart.report.drilldown import read_contributions, read_disagreements, read_drilldown
from rankmart.report.page import as_html
from rankmart.report.summary import Summary, published, read_summary
from rankmart.warehouse.results import Results
from rankmart.warehouse.store import Store


def html_report(results: Results, summary: Summary) -> str:
    parts = [
        read_drilldown(results, summary),
        read_disagreements(results),
        read_contributions(results),
    ]
    return as_html(*printable_values([summary, *parts]))


def write_report(results: Results, folder: Path) -> list[Path]:
    """Returns the paths, with the one to open first."""
    summary = read_summary(results)
    page, summary = html_report(results, summary), printable_values(summary)
    contents = {
        "report.html": page,
        "report.md": as_markdown(summary),
        "report.json": json.dumps(published(summary), ensure_ascii=False, indent=2, allow_nan=False)
        + "\n",
    }
    inputs = Store(results.connection).source_files()
    for name in contents:
        refuse_to_replace(folder / name, inputs)
    for name, content in contents.items():
        with replacing(folder / name) as draft:
            draft.write_text(content, encoding="utf-8", newline="\n")
    return [folder / name for name in contents]
