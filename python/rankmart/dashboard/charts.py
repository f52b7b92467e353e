"""A chart of superset.yml, as the parameters of one of Superset's own."""

import json
from collections.abc import Mapping
from typing import Any

Spec = Mapping[str, Any]
_SHOWN_ROWS = 100


def parameters(chart: Spec, column_types: Mapping[str, str]) -> dict[str, Any]:
    if "table" in chart:
        return _table(chart, column_types)
    if totals := dict(chart.get("totals", {})):
        by = totals.pop("by")
        metrics = [_metric(sql, label) for label, sql in totals.items()]
        return _TABLE | {"query_mode": "aggregate", "groupby": [by], "metrics": metrics}
    if cells := chart.get("heat_map"):
        return {
            "viz_type": "heatmap_v2",
            "x_axis": cells["x"],
            "groupby": cells["y"],
            "metric": _metric(cells["value"], "mean"),
            "sort_x_axis": "alpha_asc",
            "sort_y_axis": "alpha_desc",
            "normalize_across": "heatmap",
            "linear_color_scheme": "superset_seq_1",
            "show_values": True,
            "show_legend": False,
            "show_percentage": False,
            "y_axis_format": ".3f",
        }
    series = chart.get("lines") or chart["bars"]
    common = {
        "x_axis": series["x"],
        "metrics": [_metric(series["y"], "value")],
        "groupby": [series["by"]],
        "truncate_metric": True,
        "show_legend": True,
        "rich_tooltip": True,
        "x_axis_time_format": "%b %d",
        "y_axis_format": chart.get("format", "SMART_NUMBER"),
        "row_limit": 50_000,
    }
    if "bars" in chart:
        return common | {"viz_type": "echarts_timeseries_bar", "stack": "Stack"}
    # The axis starts at zero, as Superset draws no bands on a truncated one.
    return common | {"viz_type": "echarts_timeseries_line", "markerSize": 4}


_TABLE = {
    "viz_type": "table",
    "show_cell_bars": False,
    "color_pn": False,
    "allow_render_html": False,
}


def _table(chart: Spec, column_types: Mapping[str, str]) -> dict[str, Any]:
    order = [chart.get("ascending") or chart["descending"], "ascending" in chart]
    counts = ("n_pairs", "weight", "shortfall")
    formats = {
        name: {"d3NumberFormat": ",.6~r" if name in counts else ".4f"}
        for name in chart["table"]
        if column_types[name] == "number"
    }
    return _TABLE | {
        "query_mode": "raw",
        "all_columns": chart["table"],
        "order_by_cols": [json.dumps(order)],
        "row_limit": _SHOWN_ROWS,
        "column_config": formats,
    }


def _metric(sql: str, label: str) -> dict[str, Any]:
    return {"expressionType": "SQL", "sqlExpression": sql, "label": label, "hasCustomLabel": True}
