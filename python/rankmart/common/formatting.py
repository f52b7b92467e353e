"""Numbers as text, the same wherever they are shown. An unknown is `-`."""

import json
import math
import re
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal
from typing import Any

Row = Mapping[str, Any]

FORMULA_START = r"^(\s*[=+\-@]|[\t\r])"

# Users' text must not move the cursor, recolour the terminal, or reverse the text that follows it.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Makes text safe to print as one line or one cell."""
    return printable_lines(text).replace("\n", " ").replace("\t", " ")


def printable_lines(text: str) -> str:
    return _CONTROL.sub(" ", text)


def printable_values(value: Any) -> Any:
    """Makes every text in nested lists and dictionaries safe to print."""
    if isinstance(value, dict):
        return {printable_values(key): printable_values(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return list(map(printable_values, value))
    return printable_lines(value) if isinstance(value, str) else value


def without_formula(cell: Any) -> Any:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    return f"'{cell}" if isinstance(cell, str) and re.match(FORMULA_START, cell) else cell


def gain_text(gain: str) -> str:
    """Words the setting gain for the start of a sentence."""
    return f"Gains {gain}" if "=" in gain else f"{gain.capitalize()} gain"


def number(value: float | None, signed: bool = False, digits: int = 4) -> str:
    return "-" if value is None else f"{value:{'+' if signed else ''}z.{digits}f}"


def p_value(value: float | None) -> str:
    """Formats a p-value, which is never shown as 0 however small it is."""
    return number(value).replace("0.0000", "<0.0001")


def p_statement(value: float | None) -> str:
    return f"p = {p_value(value)}".replace("= <", "< ")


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
    """Formats a share, rounded down so that 79.9% does not read as 80%."""
    return "-" if share is None else f"{math.floor(100 * share + 1e-9)}%"


def json_value(value: Any) -> Any:
    """Converts a value for JSON, which has neither decimals nor NaN."""
    if isinstance(value, Decimal):
        value = int(value) if value.is_finite() and value == int(value) else float(value)
    return None if isinstance(value, float) and not math.isfinite(value) else value


def readable_field(value: Any) -> str:
    """Returns a document's field as text, with a JSON list or object written out in words."""
    if isinstance(value, str) and value.startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            value = json.loads(value, parse_float=str, parse_int=str)
    if isinstance(value, list):
        return ", ".join(readable_field(item) for item in value if item is not None)
    if isinstance(value, dict):
        return "; ".join(f"{k}: {readable_field(v)}" for k, v in value.items() if v is not None)
    return str(value)
