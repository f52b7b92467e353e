"""The command line. Commands import their work when they run, so that --help stays quick."""

import errno
import sys
from typing import Any

import click

from rankmart.cli import (
    backfill,
    comment,
    diagnose,
    evals,
    exchange,
    fetch,
    gate,
    history,
    judging,
    labelling,
    prepare,
    prune,
    query,
    report,
    score,
    watch,
)
from rankmart.cli.exit_codes import BAD_INPUT, INTERRUPTED
from rankmart.cli.help import write_sections
from rankmart.cli.terminal import say
from rankmart.errors import RankmartError

_FREE_SPACE = " Free some space here, in the temporary folder and in the cache, and try again."
_BY_JOB: dict[str, list[click.Command]] = {
    "Start": [score.demo, exchange.init],
    "Evaluate": [
        score.evaluate,
        score.build,
        gate.gate,
        diagnose.diagnose,
        report.report,
        query.sql,
    ],
    "Prepare inputs": [score.load, fetch.fetch, prepare.validate, prepare.sample],
    "Get labels": [judging.estimate, judging.ledger, labelling.audit, labelling.queue],
    "Run Python evals": [evals.run, evals.show, watch.watch],
    "Follow over time": [history.history, history.compare, backfill.backfill, prune.prune],
    "Share": [exchange.dashboard, exchange.export, comment.comment],
}


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except RankmartError as error:
            say(f"Error: {error}", err=True)
            ctx.exit(BAD_INPUT)
        except BrokenPipeError:
            raise
        except OSError as error:
            place = f" ({error.filename})" if error.filename else ""
            advice = _FREE_SPACE if error.errno in (errno.ENOSPC, errno.EDQUOT) else ""
            say(f"Error: {error.strerror or error}{place}.{advice}", err=True)
            ctx.exit(BAD_INPUT)
        except KeyboardInterrupt:
            say("Interrupted. Judgments that had arrived are kept.", err=True)
            ctx.exit(INTERRUPTED)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections = {
            job: [(f"{command.name:9}", command.get_short_help_str(200)) for command in commands]
            for job, commands in _BY_JOB.items()
        }
        write_sections(formatter, sections)


@click.group(
    cls=_Commands,
    commands=[command for commands in _BY_JOB.values() for command in commands],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="rankmart")
def main() -> None:
    """Is the new search system really better? Offline evaluation in your own warehouse.

    Exit codes: 0 fine, 1 a gate failed or an estimate is over budget, 2 bad input or settings,
    3 incomplete.
    """
    for stream in (sys.stdout, sys.stderr):
        # Queries come in any script, and a pipe on Windows would not take them all.
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="replace")
