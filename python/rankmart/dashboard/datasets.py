"""The SQL of the dashboard's datasets, for one warehouse."""

import re
from collections.abc import Callable
from importlib.resources import files

import yaml

from rankmart.common.macros import Macros
from rankmart.warehouse.engine.graph import MODELS
from rankmart.warehouse.results import Results

_SPEC = yaml.safe_load((files("rankmart.dashboard") / "datasets.yml").read_text(encoding="utf-8"))
COLUMNS: dict[str, dict[str, str]] = {
    name: dataset["columns"] for name, dataset in _SPEC["datasets"].items()
}
_DAYS_OLD = {
    "bigquery": "date_diff(current_date(), d.as_of_date, day)",
    "databricks": "datediff(current_date, d.as_of_date)",
    "spark": "datediff(current_date, d.as_of_date)",
    "trino": "date_diff('day', d.as_of_date, current_date)",
}


def with_rows(results: Results, is_copied: bool) -> dict[str, str]:
    """Returns the SQL of each dataset that has something to show.

    With `is_copied`, the SQL reads a copy of the tables, in which they have no schema.
    """
    connection = results.connection
    wanted = {
        name: dataset["sql"]
        for name, dataset in _SPEC["datasets"].items()
        if results.has(f"rankmart__{dataset['needs']}")
    }

    def has_rows(sql: str) -> bool:
        query = f"select 1 from ({_filled(sql, results, connection.ref)}) as dataset limit 1"
        return bool(connection.rows(query).values)

    table = str if is_copied else connection.ref
    return {name: _filled(sql, results, table) for name, sql in wanted.items() if has_rows(sql)}


def _filled(sql: str, results: Results, table: Callable[[str], str]) -> str:
    adapter = results.connection.adapter_type
    macros = Macros(adapter_type=adapter)
    days_old = _DAYS_OLD.get(adapter, "(current_date - d.as_of_date)")
    expressions = {
        "days_old": days_old,
        "days_old_text": macros.as_text(days_old),
        "date_text": macros.as_text("d.as_of_date"),
        "reference_date_text": macros.as_text("t.reference_date"),
    }

    def replacement(found: re.Match[str]) -> str:
        name = found[1]
        if name in expressions:
            return str(expressions[name])
        if name in _SPEC["parts"]:
            return f"({_filled(_SPEC['parts'][name], results, table)})"
        if results.has(f"rankmart__{name}"):
            return table(f"rankmart__{name}")
        return f"({macros.literal_rows(MODELS[f'rankmart__{name}'].columns)})"

    return re.sub(r"\{(\w+)\}", replacement, sql)
