"""The command that evaluates a range of data dates."""

from datetime import datetime
from typing import TYPE_CHECKING, Any

import click

from rankmart.cli.exit_codes import BAD_INPUT, INCOMPLETE, gravest
from rankmart.cli.gate import gate_exit_code
from rankmart.cli.options import ALL_SUITES, INPUTS, LOCATION, setting_options, with_options
from rankmart.cli.score import summary_and_notes
from rankmart.cli.terminal import say
from rankmart.common.dates import NoRowsForDateError
from rankmart.common.formatting import number, printable
from rankmart.common.settings import DEFINITIONS
from rankmart.errors import RankmartError, SettingsError

if TYPE_CHECKING:
    from rankmart.report.summary import Summary

_DATE = click.DateTime(["%Y-%m-%d"])


@click.command()
@click.argument("first", type=_DATE, metavar="FIRST")
@click.argument("last", type=_DATE, metavar="LAST")
@with_options(
    INPUTS, setting_options(*(n for n in DEFINITIONS if n != "as_of")), ALL_SUITES, LOCATION
)
def backfill(first: datetime, last: datetime, all_suites: bool = False, **arguments: Any) -> None:
    """Evaluate each date from FIRST to LAST, on the files named or else the current inputs.

    It skips the dates that the inputs have no rows for, and exits with the most serious exit code
    of any date.
    """
    from rankmart.operations.series import evaluate_each

    if last < first:
        raise SettingsError(
            f"{last:%Y-%m-%d} is before {first:%Y-%m-%d}. Give the earlier date first."
        )
    dates = first.date(), last.date()
    codes = []
    for suite, date, result in evaluate_each(arguments, all_suites, dates, summary_and_notes):
        place = f"{date} {suite}" if all_suites else date
        if isinstance(result, NoRowsForDateError):
            say(f"{place}: passed over. {str(result).split('. ')[0]}.")
        elif isinstance(result, RankmartError):
            say(f"Error on {place}: {result}", err=True)
            codes.append(BAD_INPUT)
        else:
            line, code = _outcome(result[0])
            say(printable(f"{place}: {line}"))
            codes.append(code)
    if not codes:
        raise SettingsError("No date of that range has rows. Check the data_date of the inputs.")
    raise click.exceptions.Exit(gravest(codes))


def _outcome(summary: "Summary") -> tuple[str, int]:
    metric = summary["evaluation"]["primary_metric"]
    means = (row for row in summary["system_metrics"] if row["metric"] == metric)
    line = f"{metric} " + ", ".join(f"{m['system_name']} {number(m['mean'])}" for m in means) + "."
    code = 0
    if gate := summary["gate"]:
        line += f" Gate: {gate['verdict']}."
        code = gate_exit_code(gate["rules"], summary["settings"])
    if n_warnings := sum(row["severity"] == "warning" for row in summary["cautions"]):
        line += f" Warnings: {n_warnings}. To read them, build this date with --as-of."
    if not summary["is_complete"]:
        return f"{line} Some of the judges' answers are missing.", code or INCOMPLETE
    return line, code
