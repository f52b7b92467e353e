"""Builds models into draft tables."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager, suppress
from datetime import datetime
from graphlib import TopologicalSorter
from typing import Any, NamedTuple

from rankmart.common.macros import Macros
from rankmart.common.progress import progress_bar
from rankmart.common.project import PROJECT_DIR
from rankmart.errors import WarehouseError
from rankmart.warehouse.connection import Connection, Submit, Table
from rankmart.warehouse.engine.context import macros_on
from rankmart.warehouse.engine.details import JOINED_TABLES, published_tables, view_models
from rankmart.warehouse.engine.graph import MODELS, SEEDS, Model, select_models
from rankmart.warehouse.python_models import run_python_model


class Drafts(NamedTuple):
    tables: dict[str, Table]
    # The models that will be published as views.
    views: dict[str, Model]
    # The macros that rendered the tables, and what those macros were given.
    macros: Macros
    variables: Mapping[str, Any]
    request: Mapping[str, Any]


@contextmanager
def drafted(
    connection: Connection,
    selectors: Sequence[str],
    request: Mapping[str, Any],
    variables: Mapping[str, Any],
    draft_of: Callable[[Table], Table],
    verbose: bool = False,
    is_for_publishing: bool = False,
) -> Iterator[Drafts]:
    """Builds the selected models. Until the block ends, the connection reads their drafts.

    A build for publishing leaves out the views, and frees each private draft after its last use.
    """
    # Models that are selected by tag work on earlier evaluations, whatever today's inputs are.
    if not any(selector.startswith("tag:") for selector in selectors):
        idle = macros_on(connection, variables, request).idle_features()
        request = {**request, "idle_features": idle}
    macros = macros_on(connection, variables, request)
    models = select_models(selectors, macros.feature_is_on)
    views = view_models(models, macros) if is_for_publishing and not selectors else {}
    models = {
        name: model for name, model in models.items() if name not in views or name in JOINED_TABLES
    }
    readers = _readers(models, views) if is_for_publishing else {}
    drafts = {name: draft_of(connection.table(name)) for name in models}
    published, connection.models = connection.models, {**connection.models, **drafts}
    try:
        # A crash may have left old drafts.
        if draft_of is not in_memory:
            _drop(connection, drafts)
        with progress_bar("Building", len(models)) as progress, connection.workers() as submit:
            for name in _build_in_order(models, macros, connection, submit):
                progress.advance()
                for parent in filter(readers.__contains__, models[name].parents):
                    readers[parent].remove(name)
                    if not readers[parent]:
                        connection.drop([drafts.pop(parent)])
                if verbose:
                    print(f"{datetime.now():%H:%M:%S.%f} built {name}", file=sys.stderr)
        yield Drafts(drafts, views, macros, variables, request)
    finally:
        connection.models = published
        with suppress(WarehouseError):
            _drop(connection, drafts)


def _readers(models: Mapping[str, Model], views: Mapping[str, Model]) -> dict[str, set[str]]:
    """Returns the models that read each draft, for the drafts that will not be published."""
    published = published_tables(views)
    readers: dict[str, set[str]] = {name: set() for name in models if name not in published}
    for name, model in models.items():
        for parent in filter(readers.__contains__, model.parents):
            readers[parent].add(name)
    return readers


def _build_in_order(
    models: Mapping[str, Model], macros: Macros, connection: Connection, submit: Submit
) -> Iterator[str]:
    """Yields each model when it is built. The next are rendered while the database works."""
    # Appended models wait for each other only to be written in order, which publishing does.
    order = TopologicalSorter(
        {
            name: [
                parent
                for parent in model.parents
                if parent in models and not (model.is_appended and models[parent].is_appended)
            ]
            for name, model in models.items()
        }
    )
    order.prepare()
    running: dict[Future[None], str] = {}
    while order.is_active():
        # SQL models start first, so that they run while a Python model does.
        for name in sorted(order.get_ready(), key=lambda name: models[name].is_python):
            with _naming(name):
                running[submit(_statements(models[name], macros, connection))] = name
        for ended in wait(running, return_when=FIRST_COMPLETED).done:
            name = running.pop(ended)
            with _naming(name):
                ended.result()
            order.done(name)
            yield name


def _statements(model: Model, macros: Macros, connection: Connection) -> list[str]:
    """Returns the statements that build a model. Those that call judges are built here and now."""
    if model.materialized == "rankmart_sql_ledger":
        # This table has no draft, since paid replies must outlive a build that fails.
        if macros.sql_judges():
            connection.create_schema(macros.sql_ledger().table)
            macros.call_sql_judges()
        return []
    if model.is_python:
        code = (PROJECT_DIR / model.path).read_text(encoding="utf-8")
        rows = run_python_model(code, model.path, connection)
        connection.append(connection.table(model.name), rows)
        return []
    table = connection.ref(model.name)
    create = f"{macros.planner_settings()}create table {table} as {macros.render_model(model.path)}"
    return [create, *filter(None, [macros.refresh_planner_statistics(table)])]


@contextmanager
def _naming(model: str) -> Iterator[None]:
    try:
        yield
    except WarehouseError as error:
        if MODELS[model].is_python:
            raise
        raise WarehouseError(f"The model {model} failed: {error}") from error


def _drop(connection: Connection, drafts: Mapping[str, Table]) -> None:
    with connection.transaction():
        connection.drop(drafts.values())


def in_memory(table: Table) -> Table:
    """A place for a draft on DuckDB that no crash leaves behind. It spills to disk if it must."""
    return Table("memory", "main", table.name)


def load_seeds(connection: Connection) -> None:
    for name, types in SEEDS.items():
        file = connection.literal(str(PROJECT_DIR / "seeds" / f"{name}.csv"))
        rows = f"select * from read_csv({file}, header = true, types = {types})"
        connection.execute(f"create or replace table {connection.ref(name)} as {rows}")
