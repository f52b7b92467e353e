"""Calls the dbt package's macros from Python, with plain Jinja.

A template sees only the few names of dbt's context that ours use. Any other is an error.
"""

import datetime
import json
import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from types import SimpleNamespace
from typing import Any, NoReturn

import jinja2
from jinja2.bccache import Bucket

from rankmart.common.cache import cache_dir
from rankmart.common.dates import NoRowsForDateError
from rankmart.common.project import PROJECT_DIR
from rankmart.errors import InputError, RankmartError, SettingsError

_REFUSAL = re.compile(r"\[rankmart (\w+)\] (.*?) \[/rankmart\]", re.DOTALL)
# The adapters that take another's macros.
_PARENT_ADAPTERS = {"databricks": "spark", "redshift": "postgres"}
_BACKTICK_ADAPTERS = ("bigquery", "databricks", "spark")
# These macros are called very often, and their result never changes during a build.
_CONSTANT_MACROS = {
    *("cli_request", "settings", "given_settings", "setting_definitions", "suite", "suites"),
    *(
        "feature_is_on",
        "feature_is_switched_on",
        "is_demo",
        "has_store",
        "store_table",
        "kept_rows",
    ),
    *("parse_metrics", "metric_registry", "pool_depth", "history_depth", "population_columns"),
    *(
        "type_name",
        "literal",
        "column_names",
        "input_relation",
        "input_rows",
        "has_search_log",
        "catalogue",
    ),
    *("as_of", "sql_judges", "judge_prompts", "fusions", "logged_relation"),
}


class Macros:
    """The object that templates call `rankmart`. Each macro is one of its attributes."""

    def __init__(
        self,
        variables: Mapping[str, Any] = {},
        request: Mapping[str, Any] = {},
        adapter_type: str = "duckdb",
        context: Mapping[str, Any] = {},
    ) -> None:
        """`request` is what the macro cli_request returns. `context` adds to a template's names."""
        environment = {**os.environ, "RANKMART_REQUEST": json.dumps(request)}
        self._modules: dict[str, Any] = {}
        self._context = {
            "rankmart": self,
            "adapter": _Adapter(self, adapter_type),
            "execute": True,
            "return": _return,
            "exceptions": SimpleNamespace(raise_compiler_error=_refuse),
            "var": variables.get,
            "env_var": environment.get,
            "modules": SimpleNamespace(re=re, datetime=datetime),
            "invocation_args_dict": {},
            "project_name": None,
            "tojson": json.dumps,
            "fromjson": json.loads,
            "zip": zip,
            **context,
        }

    def __getattr__(self, name: str) -> Callable[..., Any]:
        file = _macro_files().get(name)
        if file is None:
            raise AttributeError(f"There is no macro {name}.")
        if file not in self._modules:
            self._modules[file] = _environment().get_template(file).make_module(self._context)
        macro = getattr(self._modules[file], name)

        def call(*arguments: Any, **keywords: Any) -> Any:
            try:
                return macro(*arguments, **keywords)
            except _Return as returned:
                return returned.args[0]

        found = _remembering(call) if name in _CONSTANT_MACROS else call
        setattr(self, name, found)
        return found

    def render_model(self, path: str) -> str:
        return _environment().get_template(path).render(self._context)


@cache
def macro_constant(name: str) -> Any:
    """Returns the value of a macro that takes no arguments and reads no settings."""
    return getattr(Macros(), name)()


def input_kinds() -> Any:
    return macro_constant("input_kinds")


def _remembering(call: Callable[..., Any]) -> Callable[..., Any]:
    """Caches a function's results, also for arguments that are lists or dictionaries."""
    known: dict[str, Any] = {}

    def remembered(*arguments: Any, **keywords: Any) -> Any:
        if (key := repr((arguments, keywords))) not in known:
            known[key] = call(*arguments, **keywords)
        return known[key]

    return remembered


def find_refusal(message: str) -> RankmartError | None:
    """Returns the error that the macro `refuse` has put into a message, if there is one."""
    found = _REFUSAL.search(message)
    kinds = {"settings": SettingsError, "input": InputError, "date": NoRowsForDateError}
    return found and kinds[found[1]](found[2])


class _Adapter:
    def __init__(self, macros: Macros, adapter_type: str) -> None:
        self._macros = macros
        self._prefixes = [adapter_type, _PARENT_ADAPTERS.get(adapter_type), "default"]
        self._quote = "`" if adapter_type in _BACKTICK_ADAPTERS else '"'

    def dispatch(self, name: str, package: str) -> Any:
        names = (f"{prefix}__{name}" for prefix in self._prefixes)
        return getattr(self._macros, next(filter(_macro_files().__contains__, names)))

    def commit(self) -> None:
        """Here each statement commits by itself."""

    def quote(self, name: str) -> str:
        return self._quote + name + self._quote


class _Return(Exception):
    """Carries a macro's value out of it."""


def _return(value: Any) -> NoReturn:
    raise _Return(value)


def _refuse(message: str) -> NoReturn:
    raise find_refusal(message) or RuntimeError(message)


class _BytecodeCache(jinja2.FileSystemBytecodeCache):
    def dump_bytecode(self, bucket: Bucket) -> None:
        """A full disk only costs the next command some time."""
        with suppress(OSError):
            super().dump_bytecode(bucket)


@cache
def _environment() -> jinja2.Environment:
    folder = cache_dir()
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(PROJECT_DIR),
        extensions=["jinja2.ext.do"],
        undefined=jinja2.StrictUndefined,
        bytecode_cache=_BytecodeCache(str(folder)) if folder else None,
        auto_reload=False,
    )


@cache
def _macro_files() -> dict[str, str]:
    return {
        name: file.relative_to(PROJECT_DIR).as_posix()
        for file in (PROJECT_DIR / "macros").rglob("*.sql")
        for name in re.findall(r"{% macro (\w+)", file.read_text(encoding="utf-8"))
    }
