"""An eval as it was declared, once it has been checked."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rankmart.errors import InputError
from rankmart.evals._cases import QUERIES, Case, as_id, checked_cases
from rankmart.evals._scoring import Function, Scorer, binding, checked_scorers


@dataclass(frozen=True, kw_only=True)
class Eval:
    name: str
    # None where it was declared in no file, as in a notebook.
    file: Path | None
    # By id. None stands for the warehouse's queries, until they have been read.
    cases: Mapping[str, Case] | None
    task: Function
    scorers: list[Scorer]
    columns: Mapping[str, Function]
    is_ranking: bool
    repeats: int
    concurrency: int | None
    timeout: float | None


def define(
    *,
    name: str,
    file: Path | None,
    cases: Any,
    task: Function,
    scorers: Any,
    columns: Mapping[str, Function],
    ranking: bool | None,
    repeats: int,
    concurrency: int | None,
    timeout: float | None,
) -> Eval:
    if not isinstance(name, str) or as_id(name) is None:
        raise InputError(
            f"An eval cannot be named {name!r}. Give it a name with no space at either end."
        )
    try:
        if not callable(task):
            raise InputError("task must be a function that takes a case's input.")
        for option, n in (("repeats", repeats), ("concurrency", concurrency)):
            if (option, n) != ("concurrency", None) and not (isinstance(n, int) and n >= 1):
                raise InputError(f"{option} must be a whole number from 1, not {n!r}.")
        if not (timeout is None or (isinstance(timeout, int | float) and 0 < timeout < math.inf)):
            raise InputError(f"timeout must be a number of seconds above 0, not {timeout!r}.")
        if not (isinstance(columns, Mapping) and all(map(callable, columns.values()))):
            raise InputError('columns must map names to functions, as in {"length": len}.')
        for column, function in columns.items():
            binding(function, f"the column {column}", context=[])
        by_id = None if cases is QUERIES else checked_cases(cases)
        checked = checked_scorers(scorers)
        has_grades = any(case.relevance for case in (by_id or {}).values())
        if ranking is False and not checked:
            raise InputError("with ranking=False it needs a scorer, or nothing would be measured.")
    except InputError as error:
        raise InputError(f"In the eval {name}, {error}") from None
    return Eval(
        name=name,
        file=file,
        cases=by_id,
        task=task,
        scorers=checked,
        columns={str(column): function for column, function in columns.items()},
        # Known before anything runs, so that it never depends on what a task happens to return.
        is_ranking=(has_grades or not checked) if ranking is None else ranking,
        repeats=repeats,
        concurrency=concurrency,
        timeout=timeout,
    )
