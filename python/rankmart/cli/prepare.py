"""The commands that come before an evaluation."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from rankmart.cli.exit_codes import BAD_INPUT
from rankmart.cli.help import ScoringCommand
from rankmart.cli.options import INPUTS, LOCATION, output_format, setting_options, with_options
from rankmart.cli.tables import print_json
from rankmart.cli.terminal import say, write_data
from rankmart.errors import SettingsError

_SAMPLING = ("sample", "sample_by", "sample_min", "sample_weight", "seed", "latin_language")


@click.command(cls=ScoringCommand)
@with_options(
    INPUTS,
    setting_options(),
    output_format("table", "json"),
    LOCATION,
)
def validate(form: str, **arguments: Any) -> None:
    """Check that inputs fit together, without building or spending.

    With no files it checks the current inputs. It exits with 2 when evaluate would refuse them.
    """
    from rankmart.common.formatting import printable
    from rankmart.operations import preparation

    findings = preparation.validate(arguments)
    severities = [finding.severity for finding in findings]
    if form == "json":
        print_json([asdict(f) for f in findings])
    else:
        for finding in findings:
            line = f"{finding.severity.capitalize()}: {finding.input_name}: {finding.message}"
            say(printable(line), err=finding.severity == "error")
        say(f"Errors: {severities.count('error')}. Warnings: {severities.count('warning')}.")
    if "error" in severities:
        raise click.exceptions.Exit(BAD_INPUT)


@click.command()
@click.option("--output", "-o", metavar="FILE", help="A .csv, .tsv, .jsonl or .parquet file.")
@with_options(INPUTS, setting_options("suite", "as_of", *_SAMPLING), LOCATION)
def sample(output: str | None = None, **arguments: Any) -> None:
    """Draw a sample of the queries, as CSV or into a file for --queries.

    It is the sample that evaluate scores under the same flags.
    """
    from rankmart.common.files import replacing, without_formulas
    from rankmart.operations import preparation

    ending = Path(output).suffix.lower() if output else ".csv"
    if ending not in (".csv", ".tsv", ".jsonl", ".parquet"):
        raise SettingsError(f"--output {output} must end in .csv, .tsv, .jsonl or .parquet.")
    drawn, n_population = preparation.sample(arguments, Path(output) if output else None)
    if output is None:
        write_data(without_formulas(drawn).write_csv())
    else:
        with replacing(Path(output)) as file:
            if ending == ".parquet":
                drawn.write_parquet(file)
            elif ending == ".jsonl":
                drawn.write_ndjson(file)
            else:
                without_formulas(drawn).write_csv(file, separator="\t" if ending == ".tsv" else ",")
    say(f"Drew {drawn.height:,} of {n_population:,} queries.", err=True)
