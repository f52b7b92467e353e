"""What judges are shown of a hit: its words, in the form that a catalogue file would give them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any

from rankmart.inputs.columns import Vocabulary, field_name

_LONGEST_TEXT = 20_000
_LONGEST_FIELD = 2_000
_MOST_FIELDS = 50
# A list with more numbers than this is taken to be an embedding.
_MOST_NUMBERS = 16
_VECTOR_NAME = re.compile(r"(^|_)(vectors?|embeddings?|vec|emb)($|_)")
_ENCODED = re.compile(r"[!-~]{300,}")
# These describe the search. They would tell a judge what the engine thought.
_OF_THE_SEARCH = re.compile(
    r"_.*|((relevance|ranking|search)_?)?score|rank|position|similarity|highlights?(\..*)?"
)
_roles_among = lru_cache(maxsize=1024)(Vocabulary("docs", {}).candidates)


def described(
    doc_id: str, document: Mapping[str, Any], given: Mapping[str, Any], wanted: Sequence[str]
) -> dict[str, Any]:
    """Returns the title, text and doc_fields.

    `given` has the values at --title-path and --text-path.
    """
    fields = dict(_flattened(document, ""))
    found = _roles_among(tuple(fields))
    main = {role: as_words(value) for role, value in given.items()}
    for role in ("title", "text"):
        if role not in main and role in found:
            main[role] = fields[found[role][0]]
    if wanted:
        patterns = [field_name(name) for name in wanted]
        names = [name for name in fields if any(fnmatchcase(name, p) for p in patterns)]
    else:
        names = [name for name in fields if not _OF_THE_SEARCH.fullmatch(name)]
    names = sorted(name for name in names if fields[name] not in (doc_id, *main.values()))
    others = {name: fields[name][:_LONGEST_FIELD] for name in names[:_MOST_FIELDS]}
    texts = {role: text[:_LONGEST_TEXT] for role, text in sorted(main.items()) if text}
    return texts | ({"doc_fields": others} if others else {})


def as_words(value: Any) -> str:
    """Returns a value as text. That is blank for a vector, an encoded image and the like."""
    if value is None or _is_vector(value):
        return ""
    if isinstance(value, list):
        return ", ".join(filter(None, map(as_words, value)))
    if isinstance(value, dict):
        return "; ".join(f"{name}: {text}" for name, text in _flattened(value, ""))
    text = str(value).lower() if isinstance(value, bool) else str(value).strip()
    return "" if _ENCODED.fullmatch(text) else text


def _flattened(document: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in document.items():
        name = field_name(key)
        if _is_vector(value) or (_VECTOR_NAME.search(name) and not isinstance(value, str)):
            continue
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        elif text := as_words(value):
            yield prefix + name, text


def _is_vector(value: Any) -> bool:
    if not isinstance(value, list | dict) or len(value) <= _MOST_NUMBERS:
        return False
    items = value.values() if isinstance(value, dict) else value
    return all(isinstance(item, int | float) for item in items)
