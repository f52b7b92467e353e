"""URLs and JSON bodies with placeholders. Each is filled in one pass, so a value stays a value."""

import json
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NoReturn
from urllib.parse import parse_qsl, quote, urlsplit

import httpx2

from rankmart.connectors.credentials import VARIABLE, Credentials, check_not_literal
from rankmart.errors import InputError, SettingsError

Values = Mapping[str, str | int | None]
# This function takes the keys that lead to a string, and a text that is put into it.
Escape = Callable[[tuple[str, ...], str], str]

# Mustache's double braces count too. A brace after $ is a variable, or one of Solr's macros.
_PLACEHOLDER = r"(?<!\$)(?:\{\{ *(?P<spaced>[a-z_]+0?) *\}\}|\{(?P<name>[a-z_]+0?)\})"
_IN_TEXT = re.compile(_PLACEHOLDER)
_IN_URL = re.compile(f"{VARIABLE.pattern}|{_PLACEHOLDER}")
_STRING_OR_BARE = re.compile(rf'(?P<string>"(?:[^"\\]|\\.)*")|{_PLACEHOLDER}')
_LUCENE_SYNTAX = re.compile(r"""[-+&|!(){}\[\]^"'~*?:\\/=]|(?<!\S)(?=(?:AND|OR|NOT)(?!\S))""")


def lucene_escaped(text: str) -> str:
    """Escapes Lucene's operators. Spaces stay, so that the words are still separate terms."""
    return _LUCENE_SYNTAX.sub(r"\\\g<0>", text)


def placeholders_in(text: str) -> set[str]:
    return {_name(found) for found in _IN_TEXT.finditer(text)}


def template_text(given: object) -> str:
    """Returns the template's text, given a mapping, JSON text, or the path of a file."""
    if isinstance(given, Mapping):
        return json.dumps(dict(given))
    if isinstance(given, str) and given.lstrip().startswith(("{", "[")):
        return given
    try:
        content = Path(str(given)).expanduser().read_bytes()
        return content.decode(json.detect_encoding(content))
    except OSError as error:
        raise InputError(
            f"--template {given} cannot be read ({error.strerror}). Give a file, or the JSON"
            " itself."
        ) from error
    except UnicodeError as error:
        raise InputError(f"--template {given} is not UTF-8. Save it as UTF-8.") from error


class BodyTemplate:
    def __init__(self, text: str) -> None:
        if not text.strip():
            raise InputError("--template is empty. Write the request in it, as JSON.")
        quoted = _STRING_OR_BARE.sub(lambda found: found["string"] or f'"{found[0]}"', text)
        try:
            self.tree = json.loads(quoted, object_pairs_hook=_object, parse_constant=_no_constant)
        except json.JSONDecodeError as error:
            raise InputError(
                f"--template is not valid JSON: {error.msg}, on line {error.lineno}. Look for a"
                " stray comma, a comment, single quotes, or text around the JSON."
            ) from None
        if not isinstance(self.tree, dict):
            raise InputError("--template must be one JSON object, in braces.")
        self.placeholders = placeholders_in(json.dumps(self.tree))

    def filled(self, values: Values, escape: Escape) -> dict[str, Any]:
        def in_text(text: str, keys: tuple[str, ...]) -> str:
            return _IN_TEXT.sub(lambda found: _text(found, values, keys, escape), text)

        def fill(node: Any, keys: tuple[str, ...]) -> Any:
            if isinstance(node, dict):
                return {in_text(key, ()): fill(inner, (*keys, key)) for key, inner in node.items()}
            if isinstance(node, list):
                return [fill(item, keys) for item in node]
            if not isinstance(node, str):
                return node
            alone = _IN_TEXT.fullmatch(node)
            if alone and not isinstance(values[_name(alone)], str):
                return values[_name(alone)]
            return in_text(node, keys)

        body: dict[str, Any] = fill(self.tree, ())
        return body


class UrlTemplate:
    def __init__(self, url: str, credentials: Credentials) -> None:
        self.origin, self.path, self._query = _checked_parts(url)
        self._variables = {name: credentials.required(name) for name in VARIABLE.findall(url)}

    def filled(self, path: str, values: Values, escape: Escape) -> httpx2.URL:
        def fill(text: str, keys: tuple[str, ...]) -> str:
            def encoded(found: re.Match[str]) -> str:
                value = self._variables.get(found["variable"]) or _text(found, values, keys, escape)
                # As a path, dots alone would lead up a level.
                return quote(value, safe="") if value.strip(".") else "%2E" * len(value)

            return _IN_URL.sub(encoded, text)

        pairs = [fill(pair, (pair.partition("=")[0],)) for pair in self._query.split("&") if pair]
        return httpx2.URL(self.origin + fill(path, ()) + "?" * bool(pairs) + "&".join(pairs))


def _checked_parts(url: str) -> tuple[str, str, str]:
    """Splits and checks a URL. No message repeats it, as it may hold a secret."""
    try:
        parts = urlsplit(url.strip())
        is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        httpx2.URL(url.strip())
    except (ValueError, httpx2.InvalidURL):
        is_address = False
    if not is_address:
        raise SettingsError("--url must be a whole address, such as http://localhost:9200/shop.")
    if "@" in parts.netloc:
        raise SettingsError(
            "--url holds a user name or password. Take it out, and give it through the"
            " environment: `rankmart fetch --help` names the variables."
        )
    if "{" in parts.netloc:
        raise SettingsError("The host in --url cannot be a placeholder. Write it out.")
    if parts.fragment:
        raise SettingsError("What follows # in --url would not be sent. Write the # as %23.")
    for name, value in parse_qsl(parts.query):
        if not _IN_TEXT.search(value):
            check_not_literal(name, value, "--url")
    return f"{parts.scheme}://{parts.netloc}", parts.path, parts.query


def _name(found: re.Match[str]) -> str:
    return found["name"] or found["spaced"]


def _text(found: re.Match[str], values: Values, keys: tuple[str, ...], escape: Escape) -> str:
    name = _name(found)
    text = "" if values[name] is None else str(values[name])
    return text if name == "raw_query" or not keys else escape(keys, text)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    seen: dict[str, Any] = {}
    for key, value in pairs:
        if key in seen:
            raise InputError(f"--template has the key {key!r} twice in one object. Keep one.")
        seen[key] = value
    return seen


def _no_constant(word: str) -> NoReturn:
    raise InputError(f"--template holds {word}, which JSON does not have. Write a number.")
