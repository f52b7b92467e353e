"""The files of Superset's import format, version 1."""

import uuid
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from itertools import cycle
from typing import Any, NamedTuple

import yaml

from rankmart.dashboard.charts import Spec, parameters

SPEC = yaml.safe_load((files("rankmart.dashboard") / "superset.yml").read_text(encoding="utf-8"))
_TYPES = {"text": "VARCHAR", "number": "DOUBLE PRECISION", "date": "DATE"}
_GRID_COLUMNS = 12
_COLOURS = {"pass": "#0072b2", "fail": "#d55e00", "inconclusive": "#e8c454"}
_SYSTEM_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#555555")
_SERIES_ENDINGS = ("", "__yhat", "__yhat_lower", "__yhat_upper")


class Source(NamedTuple):
    uri: str
    schema: str
    # The SQL of each dataset that is wanted.
    datasets: Mapping[str, str]
    # What a filter starts on, by its column.
    defaults: Mapping[str, str]
    systems: Sequence[str]

    @property
    def title(self) -> str:
        """Superset wants each database's and dataset's name once, also with several dashboards."""
        return f"rankmart {self.id_of('')[:6]}"

    def id_of(self, name: str) -> str:
        """The same each time, so that a new import replaces the last."""
        return str(uuid.uuid5(uuid.NAMESPACE_URL, f"rankmart {self.uri} {self.schema} {name}"))


def bundle(source: Source) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each file's path and content."""

    def file(folder: str, name: str, content: dict[str, Any]) -> tuple[str, dict[str, Any]]:
        id_ = source.id_of(f"{folder} {name}")
        return f"{folder}/{id_}.yaml", content | {"uuid": id_, "version": "1.0.0"}

    yield "metadata.yaml", {"version": "1.0.0", "type": "Dashboard"}
    database = {"database_name": source.title, "sqlalchemy_uri": source.uri, "extra": {}}
    yield file("databases", "", database | {"allow_csv_upload": False})
    for name, sql in source.datasets.items():
        yield file("datasets", name, _dataset(name, sql, source))
    rows = [
        (row["height"], charts)
        for row in SPEC["rows"]
        if (charts := [chart for chart in row["charts"] if chart["dataset"] in source.datasets])
    ]
    charts = [chart for _, row in rows for chart in row]
    for chart in charts:
        chosen = parameters(chart, SPEC["datasets"][chart["dataset"]]["columns"])
        content = {"slice_name": chart["title"], "viz_type": chosen["viz_type"], "params": chosen}
        dataset = {"dataset_uuid": source.id_of(f"datasets {chart['dataset']}")}
        yield file("charts", chart["title"], content | dataset)
    colours = {
        system + ending: colour
        for system, colour in zip(source.systems, cycle(_SYSTEM_COLOURS))
        for ending in _SERIES_ENDINGS
    }
    metadata = {
        "native_filter_configuration": [_filter(each, charts, source) for each in SPEC["filters"]],
        "label_colors": _COLOURS | colours,
        "cross_filters_enabled": False,
    }
    dashboard = {"dashboard_title": "Search quality", "published": True, "metadata": metadata}
    yield file("dashboards", "", dashboard | {"position": _position(rows, charts, source)})


def _dataset(name: str, sql: str, source: Source) -> dict[str, Any]:
    columns = [
        {"column_name": column, "type": _TYPES[kind], "is_dttm": kind == "date"}
        | {"verbose_name": column.replace("_", " "), "groupby": True, "filterable": True}
        for column, kind in SPEC["datasets"][name]["columns"].items()
    ]
    return {
        "table_name": f"{source.title} {name}",
        "schema": source.schema,
        "sql": sql,
        "columns": columns,
        "metrics": [],
        "database_uuid": source.id_of("databases "),
    }


def _filter(spec: Spec, charts: list[Spec], source: Source) -> dict[str, Any]:
    column = spec["column"]
    others = [
        number
        for number, chart in enumerate(charts, 1)
        if column not in SPEC["datasets"][chart["dataset"]]["columns"]
    ]
    mask: dict[str, Any] = {"extraFormData": {}, "filterState": {}}
    if default := source.defaults.get(column):
        mask["extraFormData"] = {"filters": [{"col": column, "op": "IN", "val": [default]}]}
        mask["filterState"] = {"value": [default]}
    is_optional, is_latest = spec.get("is_optional", False), spec.get("is_latest", False)
    return {
        "id": f"NATIVE_FILTER-{spec['name']}",
        "name": spec["name"],
        "type": "NATIVE_FILTER",
        "filterType": "filter_select",
        "targets": [{"column": {"name": column}, "datasetUuid": source.id_of("datasets verdicts")}],
        "controlValues": {
            "multiSelect": is_optional,
            "enableEmptyFilter": not is_optional,
            "defaultToFirstItem": is_latest,
            "sortAscending": not is_latest,
        },
        "requiredFirst": is_latest,
        "defaultDataMask": mask,
        "cascadeParentIds": [f"NATIVE_FILTER-{spec['within']}"] if "within" in spec else [],
        "scope": {"rootPath": ["ROOT_ID"], "excluded": others},
    }


def _position(
    rows: list[tuple[int, list[Spec]]], charts: list[Spec], source: Source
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
        unit = _GRID_COLUMNS // sum(chart.get("width", 1) for chart in row)
        for chart in row:
            number, title = charts.index(chart) + 1, chart["title"]
            size = {"width": unit * chart.get("width", 1), "height": height}
            ids = {"chartId": number, "uuid": source.id_of(f"charts {title}")}
            add("CHART", f"CHART-{number}", parents, sliceName=title, **size, **ids)
    return nodes
