"""The evaluating step of action.yml. It leaves a failed gate to the last step."""

import os
import shlex
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from rankmart import cli
from rankmart.cli.exit_codes import BAD_INPUT, FAILED, INCOMPLETE
from rankmart.cli.terminal import say
from rankmart.common.macros import Macros
from rankmart.common.settings import read_settings_file
from rankmart.errors import RankmartError, SettingsError
from rankmart.github.comment import MAX_CHARS
from rankmart.github.workflow import add_summary, set_output, warn
from rankmart.judges.ledger import merge_journals
from rankmart.report.document import markdown_report
from rankmart.report.gate import as_junit, overall
from rankmart.warehouse.location import LOCATION, find_target
from rankmart.warehouse.results import Results
from rankmart.warehouse.target import Target

# A job summary may have 1 MiB, and a character takes up to four bytes.
_MAX_SUMMARY_CHARS = 250_000
# Leaves room for the marker and the link that `rankmart comment` adds.
_MAX_COMMENT_CHARS = MAX_CHARS - 1_000


def evaluate(env: Mapping[str, str]) -> None:
    folder = Path(env["FOLDER"])
    report, reference = folder / "report", folder / "reference.duckdb"
    command, arguments = env["COMMAND"], _split(env["ARGS"])
    if command not in ("evaluate", "build"):
        raise SettingsError(f"The input `command` cannot be {command!r}. Use evaluate or build.")
    flags = cli.main.commands[command].make_context(command, list(arguments)).params
    if flags.get("all_suites"):
        raise SettingsError(
            "A step reports on one suite. Add a step for each suite, with its own --suite and `id`."
        )
    location = {name: flags[name] for name in LOCATION if flags.get(name)}
    target = find_target(**location)

    # Judges write straight to the cached file, so it is whole however this step ends.
    ledger = report / "ledger.jsonl"
    if (own := _own_journal(target, flags)).is_file():
        merge_journals([own], ledger)
    arguments += ["--ledger", str(ledger)]
    is_cache_only = not _can_save_cache(env) and env["PAY_WITHOUT_CACHE"] != "true"
    if is_cache_only:
        arguments += ["--max-judgments", "0"]
    if env["COMPARE_WITH_BASE"] == "true":
        if flags["reference"]:
            raise SettingsError("Give either --reference or compare-with-base, not both.")
        if not reference.is_file():
            warn("The cache holds no build of the base branch. Run this workflow on that branch.")
        # A warehouse that keeps its history may know the commit. If not, rules on drops are
        # inconclusive.
        arguments += ["--reference", str(reference) if reference.is_file() else env["BASE_COMMIT"]]

    code = _rankmart(command, *arguments)
    if is_cache_only and code == INCOMPLETE:
        warn(
            "No judge was called. GitHub does not let this event save the cache, so each run"
            " would pay for the same judgments again. To call judges anyway, set"
            " pay-without-cache: true."
        )
    with target.connect(read_only=True) as connection:
        verdicts = Results(connection).verdicts()
        add_summary(markdown_report(connection, _MAX_SUMMARY_CHARS))
        comment = markdown_report(connection, _MAX_COMMENT_CHARS)
    (folder / "comment.md").write_text(comment, encoding="utf-8")
    if verdicts:
        (report / "gate.xml").write_text(as_junit(verdicts), encoding="utf-8")
    where = [
        f"--{k.replace('_', '-')}={v}"
        for k, v in location.items()
        if k not in ("verbose", "defer", "state")
    ]
    _rankmart("report", "--output", str(report), *where)
    if env["COMPARE_WITH_BASE"] == "true" and not env["PULL_REQUEST"]:
        _rankmart("export", "--output", str(reference), *where)
        set_output("exported", "true")
    set_output("verdict", overall(verdicts) if verdicts else "none")
    set_output("exit-code", code)


def _can_save_cache(env: Mapping[str, str]) -> bool:
    """GitHub makes the cache read-only for events that someone without write access can start."""
    if env["EVENT"] == "workflow_run":
        return env["HEAD_REPOSITORY"] == env["REPOSITORY"]
    return env["EVENT"] not in ("issue_comment", "pull_request_target")


def _split(text: str) -> list[str]:
    """Quotes work as in a shell, and nothing is expanded."""
    try:
        return shlex.split(text.replace("\\\n", ""))
    except ValueError as error:
        raise SettingsError(f"The input `args` cannot be read: {error}.") from error


def _own_journal(target: Target, flags: Mapping[str, Any]) -> Path:
    """Returns the journal that the command would use outside the Action. It may be committed."""
    given = {name: flags[name] for name in ("ledger", "suite") if flags[name]}
    request = {"flags": given, **read_settings_file(target.folder)}
    if journal := Macros(target.variables, request).given_settings().get("ledger"):
        return Path(journal).expanduser()
    with target.connect() as connection:
        return connection.default_journal()


def _rankmart(*arguments: str) -> int:
    """Runs rankmart in this process, so that a crash is not mistaken for a failed gate."""
    code: int = cli.main.main(arguments, "rankmart", standalone_mode=False) or 0
    if code not in (0, FAILED, INCOMPLETE):
        sys.exit(code)
    return code


if __name__ == "__main__":
    try:
        evaluate(os.environ)
    except (RankmartError, click.ClickException) as error:
        message = error.format_message() if isinstance(error, click.ClickException) else error
        say(f"Error: {message}", err=True)
        sys.exit(BAD_INPUT)
