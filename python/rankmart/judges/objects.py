"""Lets a judge that a program has made stand where the settings take a spec."""

import dataclasses
import enum
import hashlib
import inspect
import os
import re
import uuid
from typing import Any

from rankmart.judges.interface import Judge

_SECRET = re.compile(r"(?i)key|(.*_)?((api|access|secret|auth)_?key|token|password|secret)")
# In a spec, these would name the judge, or be refused as secrets.
_RESERVED = re.compile(r"(?i)name|.*_key")
_PLAIN_OPTION = re.compile(r"[\w./:-]{1,40}")
_SCALARS = (str, int, float, enum.Enum, os.PathLike, type(None))
# The option that stands for the whole state of a free judge.
STATE = "object"
# The judges by their specs, for as long as the process lasts.
OBJECTS: dict[str, Judge] = {}


def with_specs(given: Any) -> Any:
    """The value of a setting for judges, with each object replaced by its spec."""
    if isinstance(given, list | tuple):
        return [with_specs(item) for item in given]
    if isinstance(given, Judge):
        return _register(given)
    # A spec that is written out names the class as it is now.
    OBJECTS.pop(str(given), None)
    return given


def _register(judge: Judge) -> str:
    """The spec holds what the object was made with, so its votes are cached as that spec's are."""
    positional, keywords = judge._made_with
    signature = inspect.signature(type(judge).__init__)
    arguments = signature.bind(judge, *positional, **keywords).arguments
    options: dict[str, Any] = {}
    for name, value in list(arguments.items())[1:]:
        is_keywords = signature.parameters[name].kind is inspect.Parameter.VAR_KEYWORD
        options |= value if is_keywords else {name: value}
    provider = f"{type(judge).__module__}:{type(judge).__name__}"
    entries = [
        f"{name}_={_digest(_described(value))}"
        if _RESERVED.fullmatch(name)
        else f"{name}={_as_text(value)}"
        for name, value in sorted(options.items())
        if not _SECRET.fullmatch(name)
    ]
    if judge.is_free:
        # It costs nothing to ask again, so any change to the object is a new judge.
        state = {name: value for name, value in vars(judge).items() if name != "_made_with"}
        entries.append(f"{STATE}={_as_text(state) if _is_plain(state) else uuid.uuid4().hex[:12]}")
    spec = ",".join([provider, *entries])
    OBJECTS[spec] = judge
    return spec


def _parts(value: Any) -> list[Any] | None:
    """Returns what a container or a dataclass holds, except secrets, in a fixed order."""
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, dict):
        items = (item for item in value.items() if not _SECRET.fullmatch(str(item[0])))
        return sorted(items, key=lambda item: str(item[0]))
    if isinstance(value, set | frozenset):
        return sorted(value, key=_described)
    return list(value) if isinstance(value, list | tuple) else None


def _is_plain(value: Any) -> bool:
    parts = _parts(value)
    return isinstance(value, _SCALARS) if parts is None else all(map(_is_plain, parts))


def _described(value: Any) -> str:
    """A model or a client is known only by its type."""
    if (parts := _parts(value)) is not None:
        return str([_described(part) for part in parts])
    return str(value) if isinstance(value, _SCALARS) else type(value).__name__


def _as_text(value: Any) -> str:
    """A long text, such as a prompt, is given by its hash."""
    text = _described(value)
    return text if _PLAIN_OPTION.fullmatch(text) else _digest(text)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
