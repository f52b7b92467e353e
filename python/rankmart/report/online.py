"""The online figures of a search log beside the offline delta, as rows of text."""

from rankmart.common.formatting import count, interval, number, p_value
from rankmart.report import outline
from rankmart.report.records import Record
from rankmart.report.summary import Summary

HEADER = (
    "Measure",
    "System",
    "Verdict",
    "Value",
    "95% interval",
    "Delta",
    "95% interval",
    "Adj. p",
    "Of",
)
_MEASURES = {
    "click_through_rate": "click-through rate",
    "abandonment": "abandonment",
    "first_click_reciprocal_rank": "first click's 1/rank",
    "zero_results": "zero results",
    "conversion": "conversion",
}


def rows(summary: Summary) -> list[list[str]]:
    """The logged systems on the primary metric, and then on each online measure."""
    logged = {row["system_name"] for row in summary["online_metrics"]}
    metric = summary["evaluation"]["primary_metric"]
    offline = outline.by_system(summary["comparisons"], metric)
    found = []
    for name, mean in outline.by_system(summary["system_metrics"], metric).items():
        if name in logged and len(logged) > 1 and mean["mean"] is not None:
            compared = offline.get(name)
            is_logged = compared and compared["baseline_name"] in logged
            compared = compared if is_logged else None
            figures = mean | {"value": mean["mean"]}
            size = f"{count(mean['n_queries'])} queries"
            found.append([f"{metric}, offline", *_cells(figures, compared), size])
    online = {(row["measure"], row["system_name"]): row for row in summary["online_comparisons"]}
    for measure, title in _MEASURES.items():
        for row in (row for row in summary["online_metrics"] if row["measure"] == measure):
            compared = online.get((measure, row["system_name"]))
            found.append([title, *_cells(row, compared), f"{count(row['n_searches'])} searches"])
    return found


def _cells(row: Record, compared: Record | None) -> list[str]:
    value = [number(row["value"]), interval(row)]
    if not compared:
        return [row["system_name"], "", *value, "", "", ""]
    delta = [number(compared["delta"], signed=True), interval(compared, signed=True)]
    verdict = compared["verdict"] or "-"
    return [row["system_name"], verdict, *value, *delta, p_value(compared["p_adjusted"])]
