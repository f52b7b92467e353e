"""The commands around paid judging."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from rankmart.cli.exit_codes import FAILED
from rankmart.cli.help import ScoringCommand
from rankmart.cli.options import INPUTS, LOCATION, output_format, setting_options, with_options
from rankmart.cli.tables import print_json
from rankmart.cli.terminal import say
from rankmart.common.settings import flag_name


@click.command(cls=ScoringCommand)
@with_options(INPUTS, setting_options(), output_format("table", "json"), LOCATION)
def estimate(form: str, **arguments: Any) -> None:
    """Predict the calls, tokens and cost of an evaluation. It calls nothing.

    It takes the flags of evaluate, and with no files uses the current inputs. It exits with 1 when
    a budget would cut the judging short.
    """
    from rankmart.cli.tables import print_table
    from rankmart.common.formatting import count, dollars, percent
    from rankmart.operations import preparation

    estimates, passed_limits, coverage = preparation.estimate(arguments)
    judges = [asdict(row) for row in estimates]
    counts = ("calls", "cached", "no_text", "input_tokens", "output_tokens")
    total: dict[str, Any] = {}
    for column in (*counts, "cost_usd"):
        figures = [judge[column] for judge in judges]
        total[column] = None if None in figures else sum(figures)

    if form == "json":
        summary = total | {"over_budget": passed_limits, "coverage": coverage, "judges": judges}
        print_json(summary)
    else:
        rows = [
            [
                f"{row['judge_name']} ({row['purpose']})" if "purpose" in row else "total",
                *(count(row[column]) for column in counts),
                dollars(row["cost_usd"]),
                row.get("price_source", "") or ("unknown" if "purpose" in row else ""),
            ]
            for row in judges + [total] * (len(judges) > 1)
        ]
        header = ["judge", *(column.replace("_", " ") for column in counts), "cost", "price"]
        print_table(header, rows, left=(0, len(header) - 1))
        if total["input_tokens"] is None:
            say(
                "\nSome tokens are unknown. A judge of your own reports none, and an image can take"
                " from 85 to over 25,000: add image_tokens=N to that judge."
            )
        if coverage is not None:
            within = " within the budget" * bool(passed_limits)
            say(
                f"\nTogether with the gold labels, that covers {percent(coverage)} of the top"
                f" results{within}."
            )
    if passed_limits:
        limits = " and ".join(map(flag_name, passed_limits))
        say(f"Over budget: raise or set {limits}, or the judging will stop early.", err=True)
        raise click.exceptions.Exit(FAILED)


@click.group()
def ledger() -> None:
    """Work on the journal files of judge calls."""


@ledger.command()
@click.argument(
    "journals",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
)
@click.option(
    "--output",
    "-o",
    required=True,
    type=Path,
    metavar="FILE",
    help="The journal file that the calls are added to.",
)
def merge(journals: tuple[Path, ...], output: Path) -> None:
    """Add the calls in JOURNALS to another journal, each once."""
    from rankmart.judges.ledger import merge_journals

    n_added, n_unreadable = merge_journals(journals, output)
    say(f"Calls added to {output}: {n_added:,}.")
    if n_unreadable:
        say(f"Note: unreadable lines skipped: {n_unreadable}.", err=True)
