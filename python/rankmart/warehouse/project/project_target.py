"""The user's own dbt project, which has rankmart among its packages."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import Any

import yaml
from dbt.adapters.factory import get_adapter_by_type

from rankmart.common.cache import cache_file
from rankmart.common.macros import Macros
from rankmart.common.settings import check_var_names
from rankmart.errors import RankmartError, SettingsError, WarehouseError
from rankmart.warehouse.connection import Connection, Table
from rankmart.warehouse.duckdb_connection import DuckDBConnection
from rankmart.warehouse.duckdb_file import once_unlocked
from rankmart.warehouse.engine.context import macros_on
from rankmart.warehouse.engine.graph import MODELS
from rankmart.warehouse.project.adapter_connection import connection_class, dialect_of
from rankmart.warehouse.project.dbt_runner import Dbt, release_duckdb
from rankmart.warehouse.project.selection import dependants, stages
from rankmart.warehouse.python_models import run_python_model
from rankmart.warehouse.target import Action, PathLike, Target


class ProjectTarget(Target):
    def __init__(
        self,
        folder: Path,
        profiles_dir: PathLike | None,
        target: str | None,
        variables: str | None,
        verbose: bool,
        defer: bool | None,
        state: PathLike | None,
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
            "--state": state and Path(state).resolve(),
        }
        self._location = [str(part) for flag in flags.items() if flag[1] for part in flag]
        if defer is not None:
            self._location.append("--defer" if defer else "--no-defer")
        if state and not Path(state, "manifest.json").is_file():
            raise SettingsError(
                f"{state} has no manifest.json. Copy production's manifest.json there."
            )
        self._target_name = target
        self._verbose = verbose
        # The features that this command needs beyond those of the vars, and has yet to parse.
        self._added_features: list[str] = []
        self._is_parse_current = True
        self._parse(variables)

        self.dialect = dialect_of(self._adapter.type())
        credentials = self._adapter.config.credentials
        self.name = _name_of(credentials)
        # A model that is off now may have been built by a command that needed it.
        disabled = _ours(chain.from_iterable(self._dbt.manifest.disabled.values()))
        nodes = disabled + self._nodes
        self._tables = {n.name: Table(n.database, n.schema, n.alias) for n in nodes}
        project = _read_yaml(folder / "dbt_project.yml")
        self._check_package(folder / project.get("packages-install-path", "dbt_packages"))
        written = project.get("vars") or _read_yaml(folder / "vars.yml").get("vars") or {}
        self._given_vars = yaml.safe_load(variables or "") or {}
        check_var_names(written | self._given_vars, self._dbt.manifest.metadata.project_name)
        if self.dialect == "duckdb":
            self._check_relative_path(credentials.path)

    def _parse(self, variables: str | None) -> None:
        # dbt's partial parse is kept separate from the user's own, which our flags would
        # invalidate.
        subject = [self.folder.resolve(), self._target_name, bool(variables), self._added_features]
        location = [*self._location, "--vars", variables] if variables else self._location
        self._dbt = Dbt(location, self._verbose, cache_file("projects", str(subject)))
        self._nodes = _ours(self._dbt.manifest.nodes.values())

    @property
    def _adapter(self) -> Any:
        """Each start of dbt makes a new adapter, and macros work only through the latest."""
        kind = self._dbt.manifest.metadata.adapter_type
        return get_adapter_by_type(kind)  # type: ignore[no-untyped-call]

    @cached_property
    def _project_vars(self) -> Mapping[str, Any]:
        # dbt connects too, and would not wait for a lock or say why it cannot.
        with self.connect(read_only=True):
            pass
        return self._dbt.variables()

    @property
    def variables(self) -> Mapping[str, Any]:
        if not self._added_features:
            return self._project_vars
        features = Macros(self._project_vars).switched_on_features() + self._added_features
        return {**self._project_vars, "rankmart_features": features}

    def switch_on(self, features: Iterable[str]) -> None:
        if Macros(self._project_vars).lists_features():
            return
        if missing := set(features) - set(Macros(self.variables).switched_on_features()):
            self._added_features = sorted([*self._added_features, *missing])
            self._is_parse_current = False

    def _switch_on_needed(self, request: Mapping[str, Any]) -> None:
        """dbt picks its models from the vars alone. Flags and loaded files may need more."""
        if not Macros(self._project_vars).lists_features():
            with self.connect(read_only=True) as connection:
                needed = macros_on(connection, self._project_vars, request).needed_features()
            self.switch_on(needed)

    @contextmanager
    def _connect(self, read_only: bool) -> Iterator[Connection]:
        try:
            with self._adapter.connection_named("rankmart"):
                yield self._open(read_only)
        finally:
            self._adapter.cleanup_connections()
            release_duckdb()

    def build(
        self, request: Mapping[str, Any], *selectors: str, then: Action | None = None
    ) -> None:
        if not selectors:
            self._switch_on_needed(request)
        if not self._is_parse_current:
            features = {"rankmart_features": self.variables["rankmart_features"]}
            self._parse(yaml.safe_dump(self._given_vars | features))
            self._is_parse_current = True
        nodes = [
            node
            for node in self._nodes
            if node.resource_type == "model"
            and (not selectors or any(f"tag:{tag}" in selectors for tag in node.tags))
        ]
        runs_python = Macros(self.variables, adapter_type=self._adapter.type()).runs_python()
        for dbt_nodes, python_nodes in [(nodes, [])] if runs_python else stages(nodes):
            self._run(dbt_nodes, request)
            for node in python_nodes:
                with self.connect() as connection:
                    rows = run_python_model(node.raw_code, node.original_file_path, connection)
                    connection.replace(connection.table(node.name), rows)
        if then:
            with self.connect() as connection:
                then(connection)
        self._build_dependants(nodes, request)

    def _run(self, nodes: Sequence[Any], request: Mapping[str, Any]) -> None:
        if nodes:
            with _hinting_at_unbuilt_inputs():
                self._dbt.run(nodes, request)

    def _build_dependants(self, nodes: Sequence[Any], request: Mapping[str, Any]) -> None:
        """Builds the user's models that read ours.

        They would show old figures, or on Postgres be gone.
        """
        if theirs := dependants(self._dbt.manifest, [node.unique_id for node in nodes]):
            try:
                self._dbt.run(theirs, request)
            except WarehouseError as error:
                raise WarehouseError(
                    f"rankmart's tables are built, but not your models that read them. {error}"
                ) from error

    @contextmanager
    def draft(self, request: Mapping[str, Any], *selectors: str) -> Iterator[Connection]:
        """Builds drafts with the engine, since dbt can build a model only in place of its table."""
        from rankmart.warehouse.engine.runner import drafted

        self._switch_on_needed(request)
        variables = self.variables
        with self.connect() as connection, _hinting_at_unbuilt_inputs():
            connection.create_schema(connection.table("draft"))

            def beside(table: Table) -> Table:
                return connection.table(f"draft_{table.name}")

            with drafted(connection, selectors, request, variables, beside, self._verbose):
                yield connection

    def _open(self, read_only: bool) -> Connection:
        manager = self._adapter.connections
        try:
            handle = once_unlocked("The database", lambda: manager.get_thread_connection().handle)
        except RankmartError:
            raise
        except Exception as error:
            name, cause = self._adapter.config.target_name, str(error).strip()
            raise WarehouseError(f"The target {name} cannot be reached: {cause}") from error
        if self.dialect != "duckdb":
            connection = connection_class(self._adapter.type())(
                self._adapter, self._tables, self.folder
            )
            connection.start(read_only)
            return connection
        credentials = self._adapter.config.credentials
        duck = DuckDBConnection(
            handle.cursor(), credentials.database, credentials.schema, self._tables
        )
        if read_only:
            duck.execute("begin transaction read only")
        return duck

    def _check_package(self, packages: Path) -> None:
        if not self._nodes:
            raise SettingsError(
                f"The project in {self.folder} does not have the rankmart package."
                " Run `rankmart init` there, and then `dbt deps`."
            )
        ours = version("rankmart")
        theirs = str(_read_yaml(packages / "rankmart" / "dbt_project.yml").get("version", ours))
        names = {node.name for node in self._nodes if node.resource_type == "model"}
        if theirs.split(".")[:2] != ours.split(".")[:2] or not names <= MODELS.keys():
            raise SettingsError(
                f"The project's rankmart package ({theirs}) and this CLI ({ours}) are of different"
                " releases. They must match, so upgrade the older one."
            )

    def _check_relative_path(self, path: str) -> None:
        """dbt takes a relative path from the working folder, and would start an empty database."""
        if not Path(path).exists() and (self.folder / path).is_file():
            raise SettingsError(
                f"The profile's path {path} is relative, and that file is in {self.folder}."
                " Run the command from there, or make the path absolute."
            )


def _ours(nodes: Iterable[Any]) -> list[Any]:
    return [
        node
        for node in nodes
        if node.package_name == "rankmart" and node.resource_type in ("model", "seed")
    ]


def _name_of(credentials: Any) -> str:
    """Returns the database's name. It names the lock too, so two databases must not share it."""
    schema = ".".join(filter(None, [credentials.database, credentials.schema]))
    if credentials.type != "duckdb":
        port = getattr(credentials, "port", None)
        return f"{schema} on {credentials.unique_field}" + (f":{port}" if port else "")
    is_file = not re.match(r":|\w{2,}:", credentials.path)
    return str(Path(credentials.path).resolve()) if is_file else schema


def _read_yaml(file: Path) -> dict[str, Any]:
    return (yaml.safe_load(file.read_bytes()) if file.is_file() else None) or {}


@contextmanager
def _hinting_at_unbuilt_inputs() -> Iterator[None]:
    try:
        yield
    except WarehouseError as error:
        if not any(sign in str(error) for sign in ("does not exist", "NOT_FOUND")):
            raise
        hint = "If that is one of your own models, run `dbt build` first."
        raise WarehouseError(f"{error}\n{hint}") from error
