"""The command that passes or blocks a change."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from rankmart.cli.exit_codes import FAILED, INCOMPLETE
from rankmart.cli.options import LOCATION, output_format, setting_options, with_options
from rankmart.cli.terminal import say
from rankmart.common.settings import GATE_SETTINGS
from rankmart.errors import SettingsError

_SUITE = [
    click.option(
        "--suite",
        metavar="NAME",
        help="The suite that the last evaluation must belong to. You must name it if there are"
        " several.",
    )
]


@click.command()
@click.option(
    "--output",
    "-o",
    type=Path,
    metavar="FILE",
    help="Write the verdicts to this file in the chosen format, and print the table.",
)
@with_options(
    _SUITE,
    setting_options(*GATE_SETTINGS),
    output_format("table", "json", "markdown", "junit"),
    LOCATION,
)
def gate(form: str, output: Path | None = None, **arguments: Any) -> None:
    """Apply rules to the last evaluation.

    The evaluation's own rules apply too, unless a flag of the same name replaces them. The command
    exits with 0 on a pass, 1 on a fail, and 3 when there is too little evidence to tell.
    """
    from rankmart.operations.gate import apply_gate
    from rankmart.report.gate import as_json, as_junit, as_markdown

    render = {"json": as_json, "markdown": as_markdown, "junit": as_junit}.get(form)
    if output and not render:
        raise SettingsError("--output needs a --format: json, markdown or junit.")
    verdicts = apply_gate(arguments, output)
    settings = json.loads(verdicts[0]["settings"])
    if render and not output:
        say(render(verdicts))
    else:
        print_gate(verdicts, settings)
    if render and output:
        from rankmart.common.files import replacing

        with replacing(output) as file:
            file.write_text(render(verdicts) + "\n", encoding="utf-8")
    raise click.exceptions.Exit(gate_exit_code(verdicts, settings))


def print_gate(verdicts: Sequence[Mapping[str, Any]], settings: Mapping[str, Any]) -> None:
    from rankmart.cli.tables import print_table
    from rankmart.report.gate import HEADER, as_rows, overall

    print_table([name.lower() for name in HEADER], as_rows(verdicts), left=range(4))
    waiver = ""
    if settings["accept"]:
        waiver = " This evaluation is accepted, so later ones are compared with it."
    elif settings["warn_only"] and overall(verdicts) != "pass":
        waiver = " This is only a warning, because warn_only is set."
    say(f"Gate: {overall(verdicts)}.{waiver}")


def gate_exit_code(verdicts: Sequence[Mapping[str, Any]], settings: Mapping[str, Any]) -> int:
    from rankmart.report.gate import overall

    codes = {"pass": 0, "fail": FAILED, "inconclusive": INCOMPLETE}
    return 0 if settings["warn_only"] or settings["accept"] else codes[overall(verdicts)]
