"""Numbers as text, the same wherever they are shown. An unknown is `-`."""

import math
import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

Row = Mapping[str, Any]

# Users' text must not move the cursor or recolour the terminal.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    return _CONTROL.sub(" ", text)


def number(value: float | None, signed: bool = False, digits: int = 4) -> str:
    return "-" if value is None else f"{value:{'+' if signed else ''}z.{digits}f}"


def count(value: int | None) -> str:
    return "-" if value is None else f"{value:,}"


def dollars(value: float | None) -> str:
    if value is None:
        return "-"
    return f"${value:,.{2 if value >= 1 else 6 if 0 < value < 0.001 else 4}f}"


def milliseconds(value: float | None) -> str:
    return "-" if value is None else f"{value:,.{1 if value < 100 else 0}f} ms"


def interval(row: Row, signed: bool = False, prefix: str = "") -> str:
    low, high = row[f"{prefix}ci_low"], row[f"{prefix}ci_high"]
    return "-" if low is None else f"[{number(low, signed, 3)}, {number(high, signed, 3)}]"


def percent(share: float | None) -> str:
    """Rounded down, so that 79.9% does not read as 80%."""
    return "-" if share is None else f"{math.floor(100 * share + 1e-9)}%"


def json_value(value: Any) -> Any:
    """JSON has neither decimals nor NaN."""
    if isinstance(value, Decimal):
        value = int(value) if value.is_finite() and value == int(value) else float(value)
    return None if isinstance(value, float) and not math.isfinite(value) else value
