"""The one place that starts dbt. It runs in this process, and quietly unless asked."""

import json
import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any, cast

import yaml
from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.cli.main import dbtRunner

import rankmart.errors as errors
from rankmart.common.extras import has_extra, install_command
from rankmart.common.interrupts import wake_on_interrupt
from rankmart.common.macros import find_refusal
from rankmart.common.progress import progress_bar
from rankmart.warehouse.file_faults import is_lock_conflict, locked

_VARS = "[rankmart vars] "
_PYTHON_ERROR = re.compile(r".*rankmart\.errors\.(\w+): (.*)", re.DOTALL)


class Dbt:
    def __init__(self, location: Sequence[str], verbose: bool, target_path: Path | None) -> None:
        """Parses the project that these flags name, and keeps a partial parse in `target_path`."""
        self._location = location
        self._verbose = verbose
        self._target_path = target_path
        self.manifest: Any = None
        self.manifest = self._invoke(["parse"], {})

    def variables(self) -> dict[str, Any]:
        """rankmart's vars, as its macros see them."""
        logged: list[str] = []

        def listen(event: Any) -> None:
            if event.info.name == "JinjaLogDebug" and event.data.msg.startswith(_VARS):
                logged.append(event.data.msg.removeprefix(_VARS))

        self._invoke(["run-operation", "rankmart.log_vars"], {}, listen)
        found: dict[str, Any] = yaml.safe_load(logged[0])
        return {name: value for name, value in found.items() if value is not None}

    def run(self, nodes: Sequence[Any], request: Mapping[str, Any]) -> None:
        """Runs exactly these models and snapshots of the manifest, without their tests."""
        arguments = ["run", "--fail-fast", "--indirect-selection", "empty"]
        # The stages of a build must read each other's tables, not those of the state.
        arguments += ["--no-favor-state", "--select", *map(_selector_of, nodes)]
        if any(node.resource_type == "snapshot" for node in nodes):
            arguments[:1] = ["build", "--resource-type", "model", "--resource-type", "snapshot"]
        wake_on_interrupt()
        if self._verbose:
            self._invoke(arguments, request)
            return
        with progress_bar("Building", len(nodes)) as progress:

            def count(event: Any) -> None:
                if event.info.name == "NodeFinished":
                    progress.advance()

            self._invoke(arguments, request, count)

    def _invoke(
        self,
        arguments: Sequence[str],
        request: Mapping[str, Any],
        *listeners: Callable[[Any], None],
    ) -> Any:
        errors: list[str] = []

        def note_error(event: Any) -> None:
            # Under --fail-fast, dbt's results can list the node that failed as skipped.
            if event.info.name == "RunResultError":
                errors.append(event.data.msg)

        with (
            tempfile.TemporaryDirectory(prefix="rankmart-") as scratch,
            _environment("RANKMART_REQUEST", json.dumps(request)),
            redirect_stdout(sys.stderr),
        ):
            flags = [
                *("--log-level", "info" if self._verbose else "none"),
                *("--log-level-file", "none", "--log-path", scratch),
                *("--target-path", str(self._target_path or scratch)),
                *("--no-write-json", "--no-send-anonymous-usage-stats"),
            ]
            try:
                outcome = dbtRunner(self.manifest, [note_error, *listeners]).invoke(
                    [*arguments, *self._location, *flags]
                )
            finally:
                release_duckdb()
        if isinstance(outcome.exception, KeyboardInterrupt):
            raise outcome.exception
        if outcome.exception is not None:
            raise explain(str(outcome.exception)) from outcome.exception
        if not outcome.success:
            results = cast(Any, outcome.result).results
            errors += [r.message for r in results if r.status in ("error", "fail")]
            raise explain(errors[0] if errors else "dbt failed. To see why, add --verbose.")
        return outcome.result


def _selector_of(node: Any) -> str:
    """A name alone would select a folder of that name too, and dbt splits a path at a space."""
    if node.package_name == "rankmart":
        return str(node.name)
    name = re.sub(r"[^\w./-]", "?", Path(node.original_file_path).name)
    return f"package:{node.package_name},file:{name},fqn:{node.name}"


def release_duckdb() -> None:
    """Closes the file, whose lock dbt-duckdb would otherwise hold until this process ends."""
    DuckDBConnectionManager.close_all_connections()  # type: ignore[no-untyped-call]


def explain(message: str) -> errors.RankmartError:
    """Extracts our own message from dbt's error, where there is one."""
    if refusal := find_refusal(message):
        return refusal
    if "can not ref() ephemeral" in message:
        return errors.InputError(
            "An input is an ephemeral model, whose rows cannot be checked."
            " Make it a view or a table."
        )
    if found := _PYTHON_ERROR.match(message):
        error: errors.RankmartError = getattr(errors, found[1])(" ".join(found[2].split()))
        return error
    if found := re.search(r"Could not find adapter type (\w+)", message):
        wanted = f"rankmart[{found[1]}]" if has_extra(found[1]) else f"dbt-{found[1]}"
        return errors.SettingsError(
            f"The target needs dbt's {found[1]} adapter. Install it with: {install_command(wanted)}"
        )
    if is_lock_conflict(message):
        return locked("The database")
    return errors.WarehouseError(f"dbt failed; --verbose shows its log.\n{message.strip()}")


@contextmanager
def _environment(name: str, value: str) -> Iterator[None]:
    os.environ[name] = value
    try:
        yield
    finally:
        del os.environ[name]
