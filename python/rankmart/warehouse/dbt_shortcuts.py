"""Three of dbt's functions, replaced while it runs. None changes what it does."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from importlib.metadata import version
from types import CodeType
from typing import Any

from dbt import compilation
from dbt.artifacts.resources.v1.components import InjectedCTE
from dbt.compilation import inject_ctes_into_sql
from dbt_common.behavior_flags import BehaviorFlagRendered
from dbt_common.clients.jinja import MacroFuzzEnvironment
from jinja2 import Environment, FileSystemBytecodeCache

from rankmart.common.cache import cache_dir

_in_memory: dict[tuple[type, str], CodeType] = {}


@contextmanager
def shortcuts() -> Iterator[None]:
    with (
        # Jinja's own cache serves only templates from a loader, and dbt's come from strings.
        _replaced(MacroFuzzEnvironment, "compile", _compile),
        # To name a module in a log line, it searches every loaded one for each frame of the stack.
        _replaced(BehaviorFlagRendered, "_default_source", staticmethod(lambda: "dbt")),
        # It parses the whole of each model that uses an ephemeral one, at every build.
        _replaced(compilation, "inject_ctes_into_sql", _with_ctes),
    ):
        yield


@contextmanager
def _replaced(owner: object, name: str, method: object) -> Iterator[None]:
    own = vars(owner).get(name)
    setattr(owner, name, method)
    try:
        yield
    finally:
        if own is None:
            delattr(owner, name)
        else:
            setattr(owner, name, own)


def _with_ctes(sql: str, ctes: list[InjectedCTE]) -> str:
    return _injected(sql, tuple((cte.id, cte.sql) for cte in ctes))


@lru_cache(maxsize=64)
def _injected(sql: str, ctes: tuple[tuple[str, str], ...]) -> str:
    return inject_ctes_into_sql(sql, [InjectedCTE(*cte) for cte in ctes])


def _compile(environment: Environment, source: Any, *others: Any, **options: Any) -> Any:
    if others or options or not isinstance(source, str):
        return Environment.compile(environment, source, *others, **options)
    key = (type(environment), source)
    if key not in _in_memory:
        _in_memory[key] = _load_or_compile(environment, source)
    return _in_memory[key]


def _load_or_compile(environment: Environment, source: str) -> CodeType:
    # The other environment renders YAML, and a profile's may hold a secret.
    disk = _disk() if type(environment) is MacroFuzzEnvironment else None
    if disk is None:
        return Environment.compile(environment, source)
    bucket = disk.get_bucket(environment, source, None, source)
    if bucket.code is None:
        bucket.code = Environment.compile(environment, source)
        with suppress(OSError):
            disk.set_bucket(bucket)
    return bucket.code


@cache
def _disk() -> FileSystemBytecodeCache | None:
    if parent := cache_dir():
        folder = parent / f"templates-{version('jinja2')}-{version('dbt-common')}"
        with suppress(OSError):
            folder.mkdir(mode=0o700, exist_ok=True)
            return FileSystemBytecodeCache(str(folder), "%s")
    return None
