"""Turns a chart of superset.yml into the parameters of one of Superset's own."""

import json
from collections.abc import Mapping
from typing import Any

Spec = Mapping[str, Any]
_SHOWN_ROWS = 100


def parameters(chart: Spec, formats: Mapping[str, str]) -> dict[str, Any]:
    if "table" in chart:
        return _table(chart, formats)
    series = chart.get("lines") or chart["bars"]
    common = {
        "x_axis": series["x"],
        "metrics": [_metric(series["y"], "value")],
        "groupby": [series["by"]],
        "truncate_metric": True,
        "show_legend": True,
        "rich_tooltip": True,
        "x_axis_time_format": "%b %d",
        "time_grain_sqla": "P1D",
        "force_max_interval": False,
        "y_axis_format": chart.get("format", "~g"),
        "row_limit": 50_000,
    }
    if "bars" in chart:
        return common | {"viz_type": "echarts_timeseries_bar", "stack": "Stack"}
    # The axis fits the data. The markers keep a single date visible.
    bounds = [None, chart.get("top")]
    fitted = {"truncateYAxis": True, "y_axis_bounds": bounds, "markerEnabled": True}
    return common | fitted | {"viz_type": "echarts_timeseries_line", "markerSize": 5}


def _table(chart: Spec, formats: Mapping[str, str]) -> dict[str, Any]:
    figures = chart.get("figures", {})
    headings = chart["table"] | {heading: heading for heading in figures}
    order, is_ascending = chart.get("ascending") or chart["descending"], "ascending" in chart
    common = {
        "viz_type": "table",
        "show_cell_bars": False,
        "color_pn": False,
        "allow_render_html": False,
        "row_limit": _SHOWN_ROWS,
        "column_config": {
            name: {"d3NumberFormat": formats.get(heading, ".4f")}
            | {"d3SmallNumberFormat": formats.get(heading, ".4f")}
            for name, heading in headings.items()
        },
    }
    if not figures:
        return common | {
            "query_mode": "raw",
            "all_columns": list(chart["table"]),
            "order_by_cols": [json.dumps([order, is_ascending])],
        }
    return common | {
        "query_mode": "aggregate",
        "groupby": list(chart["table"]),
        "metrics": [_metric(sql, heading) for heading, sql in figures.items()],
        "timeseries_limit_metric": _metric(order, "order"),
        "order_desc": not is_ascending,
    }


def _metric(sql: str, label: str) -> dict[str, Any]:
    return {"expressionType": "SQL", "sqlExpression": sql, "label": label, "hasCustomLabel": True}
