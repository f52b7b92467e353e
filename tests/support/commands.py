"""Runs rankmart and dbt as a user would."""

import json
import sys
from pathlib import Path

import duckdb
from click.testing import CliRunner

from rankmart.cli import main
from support import dbt_process

ROOT = Path(__file__).parent.parent.parent
BIN = Path(sys.executable).parent


def cli(*arguments, code=0, stdin=None):
    """In this process, which spares each test the imports."""
    result = CliRunner().invoke(
        main, list(map(str, arguments)), input=stdin, catch_exceptions=False
    )
    assert result.exit_code == code, result.output
    return result


def refusal(*arguments):
    result = cli(*arguments, code=2)
    assert result.stdout == ""
    return result.stderr


def rows(query, *location):
    return json.loads(cli("sql", query, "--format", "json", *location).stdout)


def values(query, *location):
    return [tuple(row.values()) for row in rows(query, *location)]


def everything():
    """The rows of each table in ./rankmart.duckdb, apart from the notes of attempts."""
    with duckdb.connect("rankmart.duckdb", read_only=True) as client:
        tables = client.execute("select table_name from duckdb_tables()").fetchall()
        return {
            table: client.execute(f"select * from {table} order by all").fetchall()
            for (table,) in tables
            if table != "rankmart_store__attempts"
        }


def dbt_command(*arguments, project=ROOT, variables=None):
    command = [BIN / "dbt", *arguments, "--project-dir", project, "--profiles-dir", project]
    command += ["--no-use-colors", "--log-path", Path.cwd() / "logs"]
    command += [] if "--debug" in arguments else ["--log-level-file", "none"]
    if arguments[0] != "deps":
        command += ["--target-path", Path.cwd() / "target"]
    return [*command, "--vars", json.dumps(variables)] if variables else command


def dbt(*arguments, ok=True, **keywords):
    """Stock dbt in another process. The root project builds ./rankmart.duckdb."""
    words = list(map(str, dbt_command(*arguments, **keywords)[1:]))
    has_succeeded, said = dbt_process.run(words)
    assert has_succeeded == ok, said[-5000:]
    return said


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text.strip("\n") + "\n", encoding="utf-8")
    return path
