"""Lets a judge that a program has made stand where the settings take a spec."""

import hashlib
import inspect
import os
import re
import uuid
from typing import Any

from rankmart.judges.interface import Judge

_SECRET = re.compile(r"(^|_)(key|token|password|secret)$", re.IGNORECASE)
_PLAIN_OPTION = re.compile(r"[\w./:-]{1,40}")
# The option that stands for all that a free judge holds.
STATE = "object"
# By their specs, for as long as the process lasts.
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
    entries = [f"{k}={_as_text(v)}" for k, v in sorted(options.items()) if not _SECRET.search(k)]
    if judge.is_free:
        # It costs nothing to ask again, so any change to the object is a new judge.
        state = vars(judge)
        entries.append(f"{STATE}={_as_text(state) if _is_plain(state) else uuid.uuid4().hex[:12]}")
    spec = ",".join([provider, *entries])
    OBJECTS[spec] = judge
    return spec


def _is_plain(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return all(map(_is_plain, value))
    if isinstance(value, dict):
        return _is_plain(list(value.items()))
    return isinstance(value, str | int | float | os.PathLike | None)


def _as_text(value: Any) -> str:
    """A model or a client is known only by its type. A long text, such as a prompt, by its hash."""
    text = str(value) if _is_plain(value) else type(value).__name__
    return text if _PLAIN_OPTION.fullmatch(text) else hashlib.sha256(text.encode()).hexdigest()[:12]
