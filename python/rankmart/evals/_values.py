"""The user's values as text: the same text for the same value, in every process."""

import dataclasses
import hashlib
import json
import math
from collections.abc import Mapping, Set
from contextlib import suppress
from copy import deepcopy
from decimal import Decimal
from enum import Enum
from typing import Any

from rankmart.common.text import storable


def plain(value: Any, _above: tuple[int, ...] = ()) -> Any:
    """Returns a value as JSON data, without a set's order or an object's address, which vary."""
    if isinstance(value, Enum):
        return plain(value.value)
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else str(value)
    if id(value) in _above:
        return "..."
    above = (*_above, id(value))
    if isinstance(value, Mapping):
        return {as_text(key): plain(item, above) for key, item in value.items()}
    if isinstance(value, list | tuple | Set):
        items = [plain(item, above) for item in value]
        return sorted(items, key=as_json) if isinstance(value, Set) else items
    if not isinstance(value, type):
        if dataclasses.is_dataclass(value):
            fields = dataclasses.fields(value)
            return plain({field.name: getattr(value, field.name) for field in fields}, above)
        for method in ("model_dump", "tolist", "to_dicts", "to_dict"):
            if callable(convert := getattr(value, method, None)):
                return plain(convert(), above)
    text = str(value)
    if " at 0x" not in text:
        return text
    public = {k: v for k, v in getattr(value, "__dict__", {}).items() if not k.startswith("_")}
    return {getattr(value, "__qualname__", type(value).__name__): plain(public, above)}


def as_json(value: Any, sort_keys: bool = True) -> str:
    return storable(json.dumps(plain(value), ensure_ascii=False, sort_keys=sort_keys))


def as_text(value: Any) -> str:
    """Text as it is, and anything else as JSON."""
    data = plain(value)
    return storable(data) if isinstance(data, str) else as_json(data)


def text_or_none(value: Any) -> str | None:
    return None if value is None else as_text(value)


def digest(value: Any) -> str:
    """Returns a hash that finds paid replies and people's scores. Its recipe must never change."""
    return hashlib.sha256(json.dumps(plain(value), sort_keys=True).encode()).hexdigest()


def own_copy(value: Any) -> Any:
    """Returns a copy, so that a function that edits its argument does not affect the next one."""
    if isinstance(value, list | dict | set):
        with suppress(Exception):
            return deepcopy(value)
    return value
