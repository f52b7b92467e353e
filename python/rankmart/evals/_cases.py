"""What an eval is tried on."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from enum import Enum
from numbers import Integral
from typing import TYPE_CHECKING, Any, Final

from rankmart.errors import InputError
from rankmart.evals._values import as_text, digest
from rankmart.inputs import columns

if TYPE_CHECKING:
    import polars as pl

_UNFIT_FOR_AN_ID = re.compile(r"^$|^\s|\s$|[\x00-\x1f\ud800-\udfff]")
_RESERVED_FIELDS = ("query_id", "query_text")


class Cases(Enum):
    QUERIES = "queries"


# Pass this as `cases` to use the warehouse's queries.
QUERIES: Final = Cases.QUERIES


@dataclass(frozen=True, kw_only=True)
class Case:
    """One input for the task, with what scorers may compare its output with."""

    input: Any
    expected: Any = None
    # Without one, it is made from the input.
    id: str | int | None = None
    # Columns to break results down by.
    metadata: Mapping[str, Any] = field(default_factory=dict)
    # Gold grades by document id, for a task that returns a ranking.
    relevance: Mapping[Any, int] = field(default_factory=dict)


def as_id(given: object) -> str | None:
    """Returns a value as an id, or None if it cannot serve as one."""
    is_fit = isinstance(given, str | Integral) and not isinstance(given, bool)
    return as_text(given) if is_fit and not _UNFIT_FOR_AN_ID.search(str(given)) else None


def checked_cases(given: object) -> dict[str, Case]:
    """Returns the cases by id, with all their ids converted to text."""
    if not isinstance(given, Iterable) or isinstance(given, str | Mapping):
        raise InputError("cases must be a list of Case, or rankmart.evals.QUERIES.")
    cases: dict[str, Case] = {}
    for number, item in enumerate(given, start=1):
        case = _checked(item, f"case {number}")
        if case.id in cases:
            first = list(cases).index(str(case.id)) + 1
            raise InputError(
                f"cases {first} and {number} have the same id, {case.id}."
                " Give each its own id, or use repeats= to try one case several times."
            )
        cases[str(case.id)] = case
    if not cases:
        raise InputError("there are no cases. Check the code that makes them.")
    return cases


def cases_of_queries(queries: "pl.DataFrame") -> dict[str, Case]:
    cases = {}
    for row in queries.sort("query_id").iter_rows(named=True):
        query_id, text = map(row.pop, _RESERVED_FIELDS)
        if text is None:
            raise InputError(f"Query {query_id} has no text to give the task. Name --queries FILE.")
        cases[query_id] = Case(id=query_id, input=text, metadata=row)
    if not cases:
        raise InputError("The warehouse has no queries to use as cases. Name --queries FILE.")
    return cases


def field_name(key: object) -> str:
    """Returns the name that a column would get in a file of queries."""
    return columns.field_name(as_text(key))


def _checked(item: object, where: str) -> Case:
    names = [f.name for f in fields(Case)]
    if isinstance(item, Mapping) and "input" in item and set(item) <= set(names):
        item = Case(**item)
    if not isinstance(item, Case):
        raise InputError(
            f"{where} must be a Case, or a dict with input and any of {', '.join(names[1:])}."
        )
    case_id = f"case-{digest(item.input)[:10]}" if item.id is None else as_id(item.id)
    if case_id is None:
        raise InputError(
            f"{where} has the id {item.id!r}. Use a whole number, or text with no space at either"
            " end."
        )
    if not (isinstance(item.metadata, Mapping) and isinstance(item.relevance, Mapping)):
        raise InputError(f"the metadata and the relevance of {where} must each be a dict.")
    columns = [*map(field_name, item.metadata), *_RESERVED_FIELDS, ""]
    if repeated := [name for name in columns if columns.count(name) > 1]:
        raise InputError(f"the metadata name {repeated[0]!r} of {where} is reserved. Rename it.")
    grades: dict[str, int] = {}
    for key, grade in item.relevance.items():
        doc_id = as_id(key)
        if doc_id is None or doc_id in grades or not isinstance(grade, Integral):
            raise InputError(
                f"{where} has the relevance {key!r}: {grade!r}. Give each document id once, with a"
                " whole number as its grade."
            )
        grades[doc_id] = int(grade)
    return replace(item, id=case_id, relevance=grades)
