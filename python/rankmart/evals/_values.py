"""The user's values as text: the same text for the same value, in every process."""

import dataclasses
import hashlib
import json
import math
import traceback
from collections.abc import Mapping, Set
from contextlib import suppress
from copy import deepcopy
from decimal import Decimal
from enum import Enum
from pathlib import Path
from typing import Any

from rankmart.common.user_code import is_installed
from rankmart.judges.calls import storable


def plain(value: Any, _above: tuple[int, ...] = ()) -> Any:
    """As JSON data. A set's order and an object's address vary, so neither shows."""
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
    """Paid replies and people's scores are found by this, so its recipe must never change."""
    return hashlib.sha256(json.dumps(plain(value), sort_keys=True).encode()).hexdigest()


def own_copy(value: Any) -> Any:
    """So that a function that edits its argument changes nothing for the next one."""
    if isinstance(value, list | dict | set):
        with suppress(Exception):
            return deepcopy(value)
    return value


def describe(error: BaseException) -> str:
    """The error, with the last line of the user's own code that it passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    places = [(f.filename, f.lineno) for f in frames if _is_the_users(f.filename)]
    message = str(error)
    if isinstance(error, SyntaxError) and error.filename and Path(error.filename).is_file():
        places, message = [(error.filename, error.lineno)], error.msg
    where = f" ({shown_path(Path(places[-1][0]))}, line {places[-1][1]})" if places else ""
    return storable(": ".join(filter(None, [type(error).__name__, message])) + where)


def shown_path(path: Path) -> str:
    return (path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path).as_posix()


def _is_the_users(filename: str) -> bool:
    """Not by its ending, since a notebook's cell has none."""
    return not filename.startswith("<frozen") and not is_installed(Path(filename))
