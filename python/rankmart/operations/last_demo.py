"""Reads what the demo was last scored with, so that people's grades can be added to it."""

from typing import Any, NamedTuple

from rankmart.errors import WarehouseError
from rankmart.operations.kept_settings import NEVER_KEPT
from rankmart.warehouse.connection import Connection
from rankmart.warehouse.results import Results
from rankmart.warehouse.store import Selected


class LastDemo(NamedTuple):
    settings: dict[str, Any]
    grades: list[Selected]
    has_clicks: bool


def last_demo(connection: Connection) -> LastDemo:
    """Its settings are empty unless the last evaluation was the demo."""
    try:
        results = Results(connection)
    except WarehouseError:
        return LastDemo({}, [], False)
    if not results.settings["request"]["demo"]:
        return LastDemo({}, [], False)
    inputs = connection.rows(
        "select input_kind, input_name, load_id, source_file"
        f" from {results.ref('rankmart__inputs')} order by input_position"
    ).values
    return LastDemo(
        {k: v for k, v in results.settings["settings"].items() if k not in NEVER_KEPT},
        [Selected(kind, name, load, file, "load") for kind, name, load, file in inputs if load],
        any(kind == "clicks" for kind, *_ in inputs),
    )
