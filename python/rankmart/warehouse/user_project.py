"""The user's own dbt project, which has rankmart among its packages."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from dbt.adapters.factory import FACTORY
from dbt.config.renderer import DbtProjectYamlRenderer
from dbt.contracts.graph.manifest import Manifest

from rankmart.common.cache import cache_file
from rankmart.common.settings import check_var_names
from rankmart.errors import RankmartError, SettingsError, WarehouseError
from rankmart.warehouse.adapter_connection import connection_class, dialect_of
from rankmart.warehouse.connection import Connection, Table
from rankmart.warehouse.dbt_runner import Dbt, release_duckdb, unpack
from rankmart.warehouse.duckdb_connection import DuckDBConnection
from rankmart.warehouse.duckdb_file import once_unlocked
from rankmart.warehouse.python_models import run_python_model, stages
from rankmart.warehouse.selection import dependants, draft, our_models, selected
from rankmart.warehouse.target import PathLike, Target


class ProjectTarget(Target):
    def __init__(
        self,
        folder: Path,
        profiles_dir: PathLike | None,
        target: str | None,
        variables: str | None,
        verbose: bool,
    ) -> None:
        if not (folder / "dbt_project.yml").is_file():
            raise SettingsError(
                f"{folder} has no dbt_project.yml. Name the project with --project-dir."
            )
        self.folder = folder
        profiles_dir = profiles_dir or os.environ.get("DBT_PROFILES_DIR")
        if profiles_dir is None and (folder / "profiles.yml").is_file():
            profiles_dir = folder
        flags = {
            "--project-dir": folder.resolve(),
            "--profiles-dir": profiles_dir and Path(profiles_dir).resolve(),
            "--target": target,
            "--vars": variables,
        }
        location = [str(part) for flag in flags.items() if flag[1] for part in flag]
        # dbt's partial parse is kept apart from the user's own, which other flags would void.
        self._dbt = Dbt(location, verbose, cache_file("projects", f"{folder.resolve()} {target}"))
        self._packed = self._dbt.parse()

        self._config: Any = self._adapter.config
        self.dialect = dialect_of(self._adapter.type())
        credentials = self._config.credentials
        self.name = _name_of(credentials)
        self._models = {
            name: Table(node.database, node.schema, node.alias)
            for name, node in our_models(unpack(self._packed)).items()
        }
        self._check_package()
        check_var_names(
            self._config.vars.to_dict() | self._config.cli_vars, self._config.project_name
        )
        if self.dialect == "duckdb":
            self._check_relative_path(credentials.path)

    @property
    def _adapter(self) -> Any:
        """Each start of dbt makes a new adapter, and macros work only through the latest."""
        (adapter,) = FACTORY.adapters.values()
        return adapter

    def var(self, setting: str) -> Any:
        variables = self._config.vars.to_dict()
        variables = variables | variables.get("rankmart", {}) | self._config.cli_vars
        renderer = DbtProjectYamlRenderer(self._config, self._config.cli_vars)
        return renderer.render_value(variables.get(f"rankmart_{setting}"))

    @contextmanager
    def _connect(self, read_only: bool) -> Iterator[Connection]:
        try:
            with self._adapter.connection_named("rankmart"):
                yield self._open(read_only)
        finally:
            self._adapter.cleanup_connections()
            release_duckdb()

    def build(self, request: Mapping[str, Any], *models: str) -> None:
        manifest = unpack(self._packed)
        self._run(manifest, selected(manifest, models), request, self._models)

    def build_dependants(self, request: Mapping[str, Any], *models: str) -> None:
        """Else they would show old figures, or be gone: Postgres drops a view with its table."""
        manifest = unpack(self._packed)
        # A whole build covers what dbt calls package:rankmart+, which starts at our sources.
        sources = [id_ for id_ in manifest.sources if id_.startswith("source.rankmart.")]
        theirs = dependants(manifest, [*selected(manifest, models), *([] if models else sources)])
        try:
            self._dbt.run_models(theirs, manifest, request)
        except WarehouseError as error:
            raise WarehouseError(
                f"rankmart's tables are built, but not your models that read them. {error}"
            ) from error

    @contextmanager
    def draft(self, request: Mapping[str, Any], *models: str) -> Iterator[Connection]:
        manifest = unpack(self._packed)
        nodes = selected(manifest, models)
        drafts = draft(nodes.values())
        try:
            self._run(manifest, nodes, request, drafts)
            with self.connect() as connection:
                connection.models = {**self._models, **drafts}
                yield connection
        finally:
            with suppress(WarehouseError), self.connect() as connection:
                connection.drop(drafts.values())

    def _run(
        self,
        manifest: Manifest,
        nodes: Mapping[str, Any],
        request: Mapping[str, Any],
        tables: Mapping[str, Table],
    ) -> None:
        runs_python = self.dialect == "duckdb" and str(self.var("python_models")).lower() != "false"
        for sql_models, python_models in (
            [(list(nodes.values()), [])] if runs_python else stages(nodes)
        ):
            try:
                self._dbt.run_models(sql_models, manifest, request)
            except WarehouseError as error:
                if not any(sign in str(error) for sign in ("does not exist", "NOT_FOUND")):
                    raise
                hint = "If that is one of your own models, run `dbt build` first."
                raise WarehouseError(f"{error}\n{hint}") from error
            for node in python_models:
                with self.connect() as connection:
                    connection.models = {**self._models, **tables}
                    run_python_model(node, connection)

    def _open(self, read_only: bool) -> Connection:
        manager = self._adapter.connections
        try:
            handle = once_unlocked("The database", lambda: manager.get_thread_connection().handle)
        except RankmartError:
            raise
        except Exception as error:
            raise WarehouseError(
                f"The target {self._config.target_name} cannot be reached: {str(error).strip()}"
            ) from error
        if self.dialect != "duckdb":
            connection = connection_class(self._adapter.type())(
                self._adapter, self._models, self.folder
            )
            connection.start(read_only)
            return connection
        credentials = self._config.credentials
        duck = DuckDBConnection(
            handle.cursor(), credentials.database, credentials.schema, self._models
        )
        if read_only:
            duck.execute("begin transaction read only")
        return duck

    def _check_package(self) -> None:
        if not self._models:
            raise SettingsError(
                f"The project in {self.folder} does not have the rankmart package."
                " Run `rankmart init` there, and then `dbt deps`."
            )
        theirs, ours = self._config.load_dependencies()["rankmart"].version, version("rankmart")
        if str(theirs).split(".")[:2] != ours.split(".")[:2]:
            raise SettingsError(
                f"The project has the rankmart package {theirs}, and this CLI is {ours}."
                " Its Python models need the same release: upgrade the older one."
            )

    def _check_relative_path(self, path: str) -> None:
        """dbt takes a relative path from the working folder, and would start an empty database."""
        if not Path(path).exists() and (self.folder / path).is_file():
            raise SettingsError(
                f"The profile's path {path} is relative, and that file is in {self.folder}."
                " Run the command from there, or make the path absolute."
            )


def _name_of(credentials: Any) -> str:
    """It names the lock too, so two databases must not share it."""
    schema = ".".join(filter(None, [credentials.database, credentials.schema]))
    if credentials.type != "duckdb":
        port = getattr(credentials, "port", None)
        return f"{schema} on {credentials.unique_field}" + (f":{port}" if port else "")
    is_file = not re.match(r":|\w{2,}:", credentials.path)
    return str(Path(credentials.path).resolve()) if is_file else schema
