"""Writes the dashboard's bundle for a target."""

import re
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

import yaml

from rankmart.common.files import replacing
from rankmart.dashboard import datasets
from rankmart.dashboard.bundle import Source, bundle, left_out
from rankmart.errors import SettingsError
from rankmart.operations.export import export_tables
from rankmart.warehouse.connection import MASKED_PASSWORD
from rankmart.warehouse.location import find_target
from rankmart.warehouse.results import Results

_SAFE_ADDRESS = re.compile(
    rf"[\w+]+://(?:[\w.%+-]+(?::{MASKED_PASSWORD})?@)?(?:[\w.-]*|\[[\da-fA-F:]+\])(?::\d+)?"
    r"(?:/[^?#@;=]*)?(?:\?(?P<options>[^#]*))?"
)
_SAFE_OPTIONS = (
    *("access_mode", "application_name", "catalog", "charset", "connect_timeout"),
    *("credentials_path", "database", "host", "http_path", "http_scheme", "location", "port"),
    *("private_key_file", "role", "schema", "sslmode", "sslrootcert", "warehouse"),
)


def write_dashboard(
    output: Path, uri: str | None, location: Mapping[str, Any]
) -> tuple[list[Path], list[str]]:
    """Returns the files written, and the titles of the charts that have nothing to show yet.

    On DuckDB, the second file is the copy of the tables that the bundle reads.
    """
    if output.suffix.lower() != ".zip":
        raise SettingsError(f"--output {output} must end in .zip, as Superset imports only that.")
    if uri:
        _refuse_unless_safe(uri)
    with find_target(**location).connect(read_only=True) as connection:
        results = Results(connection)
        results.require("rankmart__query_facts", "`rankmart dashboard`")
        copies, schema = [], connection.table("rankmart__trend").schema
        is_copied = connection.adapter_type == "duckdb"
        if is_copied:
            copies, schema = (
                export_tables(connection, output.with_suffix(".duckdb"), "duckdb", [], None),
                "main",
            )
            uri = uri or f"duckdb:///{copies[0].resolve().as_posix()}?access_mode=read_only"
        if not (uri := uri or connection.address()):
            raise SettingsError(
                f"Say how Superset reaches your {connection.adapter_type} warehouse, with its"
                " SQLAlchemy address in --uri."
            )
        wanted = datasets.with_rows(results, is_copied)
        if "verdicts" not in wanted:
            raise SettingsError("No system has a score yet, so there is nothing to chart.")
        names = f"select distinct system_name from {results.ref('rankmart__trend')} order by 1"
        systems = [name for (name,) in connection.rows(names).values]
        source = Source(uri, schema, wanted, results.settings["suite"], systems)
    with replacing(output) as file, zipfile.ZipFile(file, "w") as archive:
        for path, content in bundle(source):
            archive.writestr(f"rankmart/{path}", yaml.safe_dump(content, allow_unicode=True))
    return [output, *copies], left_out(source)


def _refuse_unless_safe(uri: str) -> None:
    """The address is written to the bundle, so it may have only parts that cannot hold a secret."""
    found = _SAFE_ADDRESS.fullmatch(uri)
    if not found:
        raise SettingsError(
            "--uri must look like SCHEME://USER@HOST:PORT/DATABASE, and hold no password or key."
            f" Write {MASKED_PASSWORD} as the password, and Superset asks for it."
        )
    options = parse_qsl(found["options"] or "", keep_blank_values=True)
    if any(name.lower() not in _SAFE_OPTIONS or {*value} & {*";=@"} for name, value in options):
        raise SettingsError(
            "--uri has an option that may hold a password or a key. Add that in Superset after"
            f" the import. The bundle can hold only these: {', '.join(_SAFE_OPTIONS)}."
        )
