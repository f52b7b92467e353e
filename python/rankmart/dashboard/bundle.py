"""The files of Superset's import format, version 1."""

import json
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib.resources import files
from itertools import cycle
from typing import Any, NamedTuple

import yaml

from rankmart.dashboard.charts import Spec, parameters
from rankmart.dashboard.datasets import COLUMNS

SPEC = yaml.safe_load((files("rankmart.dashboard") / "superset.yml").read_text(encoding="utf-8"))
_TYPES = {"text": "VARCHAR", "number": "DOUBLE PRECISION", "date": "DATE"}
_GRID_COLUMNS = 12
_COLOURS = {"pass": "#0072b2", "fail": "#d55e00", "inconclusive": "#e8c454"}
_SYSTEM_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#555555")


class Source(NamedTuple):
    uri: str
    schema: str
    # The SQL of each dataset that is wanted.
    datasets: Mapping[str, str]
    # The suite that the dashboard opens on.
    suite: str
    systems: Sequence[str]

    @property
    def title(self) -> str:
        """Returns a unique title, since Superset needs a different name for each database."""
        return f"rankmart {self.id_of('')[:6]}"

    def id_of(self, name: str) -> str:
        """Returns an id that is the same each time, so that a new import replaces the last."""
        return str(uuid.uuid5(uuid.NAMESPACE_URL, f"rankmart {self.uri} {self.schema} {name}"))


def left_out(source: Source) -> list[str]:
    """Returns the titles of the charts that have nothing to show."""
    charts = (chart for row in SPEC["rows"] for chart in row["charts"])
    return [chart["title"] for chart in charts if chart["dataset"] not in source.datasets]


def bundle(source: Source) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yields each file's path and content.

    An import never changes a dataset or a chart that Superset has. So their ids follow from their
    content, and one that has changed arrives as a new one.
    """

    def file(folder: str, id_: str, content: dict[str, Any]) -> tuple[str, dict[str, Any]]:
        return f"{folder}/{id_}.yaml", content | {"uuid": id_, "version": "1.0.0"}

    yield "metadata.yaml", {"version": "1.0.0", "type": "Dashboard"}
    database = {"database_name": source.title, "sqlalchemy_uri": source.uri, "extra": {}}
    yield file("databases", source.id_of("databases "), database | {"allow_csv_upload": False})
    dataset_ids = {}
    for name, sql in source.datasets.items():
        dataset = _dataset(name, sql, source)
        id_ = dataset_ids[name] = source.id_of(json.dumps(dataset))
        yield file("datasets", id_, dataset | {"table_name": f"rankmart {name} {id_[:8]}"})
    rows = [
        (row["height"], charts)
        for row in SPEC["rows"]
        if (charts := [chart for chart in row["charts"] if chart["dataset"] in source.datasets])
    ]
    charts, chart_ids = [chart for _, row in rows for chart in row], []
    for chart in charts:
        chosen = parameters(chart, SPEC["formats"])
        content = {"slice_name": chart["title"], "viz_type": chosen["viz_type"], "params": chosen}
        content["dataset_uuid"] = dataset_ids[chart["dataset"]]
        chart_ids.append(source.id_of(json.dumps(content)))
        yield file("charts", chart_ids[-1], content)
    filters = [_filter(each, charts, source, dataset_ids["verdicts"]) for each in SPEC["filters"]]
    metadata = {
        "native_filter_configuration": filters,
        "label_colors": _COLOURS | dict(zip(source.systems, cycle(_SYSTEM_COLOURS))),
        "cross_filters_enabled": True,
        **_clicks(charts),
    }
    dashboard = {"dashboard_title": "Search quality", "published": True, "metadata": metadata}
    layout = {"position": _position(rows, charts, chart_ids), "css": SPEC["css"]}
    yield file("dashboards", source.id_of("dashboards "), dashboard | layout)


def _dataset(name: str, sql: str, source: Source) -> dict[str, Any]:
    charts = (c for row in SPEC["rows"] for c in row["charts"] if c["dataset"] == name)
    headings = {column: text for c in charts for column, text in c.get("table", {}).items()}
    columns = [
        {"column_name": column, "type": _TYPES[kind], "is_dttm": kind == "date"}
        | {"verbose_name": headings.get(column), "groupby": True, "filterable": True}
        for column, kind in COLUMNS[name].items()
    ]
    return {
        "schema": source.schema,
        "sql": sql,
        "columns": columns,
        "metrics": [],
        "database_uuid": source.id_of("databases "),
    }


def _scope(charts: list[Spec], is_included: Callable[[Spec], Any]) -> dict[str, Any]:
    others = [number for number, chart in enumerate(charts, 1) if not is_included(chart)]
    return {"rootPath": ["ROOT_ID"], "excluded": others}


def _clicks(charts: list[Spec]) -> dict[str, Any]:
    """A click on a segment filters the lists of queries. Any other click filters nothing."""
    followers = _scope(charts, lambda chart: chart.get("follows_clicks"))
    return {
        "global_chart_configuration": {
            "scope": _scope(charts, lambda _: False),
            "chartsInScope": [],
        },
        "chart_configuration": {
            str(number): {"id": number, "crossFilters": {"scope": followers, "chartsInScope": []}}
            for number, chart in enumerate(charts, 1)
            if chart.get("filters_others")
        },
    }


def _filter(spec: Spec, charts: list[Spec], source: Source, dataset_id: str) -> dict[str, Any]:
    column, is_optional = spec["column"], spec.get("is_optional", False)
    mask: dict[str, Any] = {"extraFormData": {}, "filterState": {}}
    if default := source.suite if column == "suite" else spec.get("default"):
        mask["extraFormData"] = {"filters": [{"col": column, "op": "IN", "val": [default]}]}
        mask["filterState"] = {"value": [default]}
    return {
        "id": f"NATIVE_FILTER-{spec['name']}",
        "name": spec["name"],
        "type": "NATIVE_FILTER",
        "filterType": "filter_select",
        "targets": [{"column": {"name": column}, "datasetUuid": dataset_id}],
        "controlValues": {
            "multiSelect": is_optional,
            "enableEmptyFilter": not is_optional,
            "sortAscending": not spec.get("is_descending"),
        },
        "defaultDataMask": mask,
        "cascadeParentIds": [f"NATIVE_FILTER-{spec['within']}"] if "within" in spec else [],
        "scope": _scope(charts, lambda chart: column in COLUMNS[chart["dataset"]]),
    }


def _position(
    rows: list[tuple[int, list[Spec]]], charts: list[Spec], chart_ids: list[str]
) -> dict[str, Any]:
    nodes: dict[str, Any] = {"DASHBOARD_VERSION_KEY": "v2"}

    def add(kind: str, id_: str, parents: list[str], **meta: Any) -> list[str]:
        nodes[id_] = {"type": kind, "id": id_, "parents": parents, "children": [], "meta": meta}
        if parents:
            nodes[parents[-1]]["children"].append(id_)
        return [*parents, id_]

    grid = add("GRID", "GRID_ID", add("ROOT", "ROOT_ID", []))
    for place, (height, row) in enumerate(rows):
        parents = add("ROW", f"ROW-{place}", grid, background="BACKGROUND_TRANSPARENT")
        total = sum(chart.get("width", 1) for chart in row)
        for chart in row:
            number, title = charts.index(chart) + 1, chart["title"]
            size = {"width": _GRID_COLUMNS * chart.get("width", 1) // total, "height": height}
            ids = {"chartId": number, "uuid": chart_ids[number - 1]}
            add("CHART", f"CHART-{number}", parents, sliceName=title, **size, **ids)
    return nodes
