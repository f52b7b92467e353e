"""Offline search evaluation in your own warehouse.

The names here, and those that `rankmart.judges` and `rankmart.evals` export, are the public
interface. Every other module is private.
"""

from typing import TYPE_CHECKING, Any

from rankmart.errors import InputError, RankmartError, SettingsError, WarehouseError

if TYPE_CHECKING:
    from rankmart._api import (
        Comparison,
        Estimate,
        Evaluation,
        Fetched,
        GateResult,
        Loaded,
        build,
        compare,
        demo,
        estimate,
        evaluate,
        export,
        fetch,
        gate,
        load,
        score,
        sql,
        write_report,
    )

__all__ = [
    "Comparison",
    "Estimate",
    "Evaluation",
    "Fetched",
    "GateResult",
    "InputError",
    "Loaded",
    "RankmartError",
    "SettingsError",
    "WarehouseError",
    "build",
    "compare",
    "demo",
    "estimate",
    "evaluate",
    "export",
    "fetch",
    "gate",
    "load",
    "score",
    "sql",
    "write_report",
]


def __getattr__(name: str) -> Any:
    # These are imported on first use, so that the CLI's quick commands do not wait for polars.
    if name not in __all__:
        raise AttributeError(f"module 'rankmart' has no attribute {name!r}")
    from rankmart import _api

    return getattr(_api, name)
