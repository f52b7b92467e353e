"""The one place that starts dbt. It runs in this process, and quietly unless asked."""

import json
import os
import re
import sys
import tempfile
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.cli.main import dbtRunner
from dbt.contracts.graph.manifest import Manifest
from dbt.parser.manifest import extended_mashumaro_encoder, extended_mashumuro_decoder

import rankmart.errors as errors
from rankmart.common.extras import has_extra, install_command
from rankmart.common.progress import progress_bar
from rankmart.warehouse.dbt_shortcuts import shortcuts
from rankmart.warehouse.file_faults import is_lock_conflict, locked
from rankmart.warehouse.model_session import wake_on_interrupt

_REFUSAL = re.compile(r"\[rankmart (\w+)\] (.*?) \[/rankmart\]", re.DOTALL)
_PYTHON_ERROR = re.compile(r".*rankmart\.errors\.(\w+): (.*)", re.DOTALL)


@dataclass(frozen=True)
class Dbt:
    # The flags that say which project, profile and target.
    location: Sequence[str]
    verbose: bool
    # Where dbt may keep its partial parse. Else each start has a fresh folder.
    target_path: Path | None = None

    def parse(self) -> bytes:
        """The manifest, packed: a run changes the one that it is given, so each unpacks its own."""
        manifest = self._invoke(["parse"], None, {})
        return cast(bytes, manifest.to_msgpack(extended_mashumaro_encoder))

    def run(
        self,
        arguments: Sequence[str],
        manifest: Manifest,
        request: Mapping[str, Any],
        *listeners: Callable[[Any], None],
    ) -> None:
        wake_on_interrupt()
        self._invoke([*arguments, "--fail-fast"], manifest, request, *listeners)

    def run_models(
        self, nodes: Iterable[Any], manifest: Manifest, request: Mapping[str, Any]
    ) -> None:
        """Exactly these nodes of the manifest, without their tests."""
        if not (chosen := list(nodes)):
            return
        # dbt would split a name at a space, and take it for a folder's too.
        tag = f"rankmart_{uuid.uuid4().hex}"
        for node in chosen:
            node.tags.append(tag)
        arguments = ["run", "--select", f"tag:{tag}"]
        if any(node.resource_type == "snapshot" for node in chosen):
            arguments[:1] = ["build", "--resource-type", "model", "--resource-type", "snapshot"]
        if self.verbose:
            self.run(arguments, manifest, request)
            return
        with progress_bar("Building", len(chosen)) as progress:

            def count(event: Any) -> None:
                if event.info.name == "NodeFinished":
                    progress.advance()

            self.run(arguments, manifest, request, count)

    def _invoke(
        self,
        arguments: Sequence[str],
        manifest: Manifest | None,
        request: Mapping[str, Any],
        *listeners: Callable[[Any], None],
    ) -> Any:
        with (
            tempfile.TemporaryDirectory(prefix="rankmart-") as scratch,
            _environment("RANKMART_REQUEST", json.dumps(request)),
            redirect_stdout(sys.stderr),
            shortcuts(),
        ):
            flags = [
                *("--log-level", "info" if self.verbose else "none"),
                *("--log-level-file", "none", "--log-path", scratch),
                *("--target-path", str(self.target_path or scratch)),
                *("--no-write-json", "--no-send-anonymous-usage-stats"),
            ]
            try:
                outcome = dbtRunner(manifest, list(listeners)).invoke(
                    [*arguments, *self.location, *flags]
                )
            finally:
                release_duckdb()
        if isinstance(outcome.exception, KeyboardInterrupt):
            raise outcome.exception
        if outcome.exception is not None:
            raise explain(str(outcome.exception)) from outcome.exception
        if not outcome.success:
            results = cast(Any, outcome.result).results
            raise explain(next(r.message for r in results if r.status in ("error", "fail")))
        return outcome.result


def release_duckdb() -> None:
    """dbt-duckdb would hold the file's lock until this process ends."""
    DuckDBConnectionManager.close_all_connections()  # type: ignore[no-untyped-call]


def unpack(packed: bytes) -> Manifest:
    manifest: Manifest = Manifest.from_msgpack(packed, decoder=extended_mashumuro_decoder)
    manifest.build_flat_graph()  # type: ignore[no-untyped-call]
    return manifest


def explain(message: str) -> errors.RankmartError:
    """Our own message out of dbt's wrapping, where there is one."""
    if found := _REFUSAL.search(message):
        kind = errors.SettingsError if found[1] == "settings" else errors.InputError
        return kind(found[2])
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
