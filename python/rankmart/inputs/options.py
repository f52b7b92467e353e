"""Parsing --grade-map, --column and --encoding."""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

from rankmart.common.macros import input_kinds
from rankmart.errors import SettingsError
from rankmart.inputs.columns import ROLES
from rankmart.inputs.numbers import ASCII_FORMS

_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]{1,3})?")


def label_key(label: str) -> str:
    """The form in which labels are compared: without case, and numbers by value."""
    text = label.strip().casefold()
    number = "".join(ASCII_FORMS.get(character, character) for character in text)
    return f"{Decimal(number).normalize() + 0:f}" if _NUMBER.fullmatch(number) else text


def parse_grade_map(given: str | Mapping[Any, Any]) -> dict[str, int]:
    """A label as written to its grade, from text such as `E=3,S=2,C=1,I=0` or a mapping."""
    example = "Write it as LABEL=GRADE pairs, such as E=3,S=2,C=1,I=0."
    entries = given.split(",") if isinstance(given, str) else given
    grades: dict[str, int] = {}
    seen: dict[str, int] = {}
    for label, grade in _pairs(entries, "--grade-map", example):
        if not re.fullmatch(r"-?[0-9]{1,9}", label_key(grade)):
            raise SettingsError(
                f"--grade-map: the grade {grade!r} for {label!r} is not a whole number. {example}"
            )
        grades[label] = int(label_key(grade))
        if seen.setdefault(label_key(label), grades[label]) != grades[label]:
            raise SettingsError(f"--grade-map: {label!r} has two different grades. Keep one.")
    return grades


def checked_encoding(name: str | None) -> str | None:
    try:
        "".encode(name or "utf-8")
    except (LookupError, ValueError):
        raise SettingsError(
            f"--encoding: {name!r} is not an encoding. Name one such as cp1251 or shift_jis."
        ) from None
    return name


def parse_columns(given: Iterable[str] | Mapping[str, str]) -> dict[str, str]:
    """Our column name to theirs. `queries.query_id=id` applies to one kind of input only."""
    example = "Write it as OURS=THEIRS, such as doc_id=sku."
    columns: dict[str, str] = {}
    for ours, theirs in _pairs([given] if isinstance(given, str) else given, "--column", example):
        key = ours.lower()
        prefix, _, role = key.rpartition(".")
        kinds = [kind for kind in input_kinds() if prefix in ("", kind)]
        if not kinds:
            raise SettingsError(f"--column: {prefix!r} is not one of {', '.join(input_kinds())}.")
        known = sorted({name for kind in kinds for name in ROLES[kind]})
        if role not in known:
            raise SettingsError(
                f"--column: {ours!r} is not one of our columns ({', '.join(known)}). {example}"
            )
        if columns.setdefault(key, theirs) != theirs:
            raise SettingsError(
                f"--column: {key} is mapped to both {columns[key]!r} and {theirs!r}. Keep one, "
                f"or say which input each is for, as in {kinds[0]}.{role}={theirs}."
            )
    return columns


def _pairs(given: object, flag: str, example: str) -> list[tuple[str, str]]:
    if isinstance(given, Mapping):
        entries = [(str(key), str(value)) for key, value in given.items()]
    elif isinstance(given, Iterable):
        split = [str(entry).partition("=") for entry in given if str(entry).strip()]
        entries = [(key, value) for key, _, value in split]
    else:
        raise SettingsError(f"{flag}: cannot use {given!r}. {example}")
    for key, value in entries:
        if not key.strip() or not value.strip():
            raise SettingsError(f"{flag}: {key or value!r} lacks one side of its pair. {example}")
    return [(key.strip(), value.strip()) for key, value in entries]
