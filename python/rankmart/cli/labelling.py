"""The commands that ask people for grades."""

import shlex
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rankmart.cli.options import LOCATION, Command, with_options
from rankmart.cli.terminal import say

if TYPE_CHECKING:
    from rankmart.operations.labelling import Form, Written


def _form_options(default: str) -> list[Callable[[Command], Command]]:
    file = f"A new .html page, or .xlsx or .csv sheet. Default: {default}."
    fields = "A field of the documents to show, such as title. Repeatable. Default: all."
    images = "The field with a picture's address, which the page then requests."
    return [
        click.option("--output", "-o", type=Path, default=default, metavar="FILE", help=file),
        click.option(
            "--guidelines",
            type=Path,
            metavar="FILE",
            help="A file with your own guidelines for raters.",
        ),
        click.option("--field", "fields", multiple=True, metavar="NAME", help=fields),
        click.option("--image-field", metavar="NAME", help=images),
    ]


def _form(arguments: dict[str, Any]) -> "Form":
    """Takes the options of the sheet or page out of the arguments."""
    from rankmart.operations.labelling import Form

    names = arguments.keys() & {"output", "guidelines", "fields", "image_field"}
    return Form(**{name: arguments.pop(name) for name in names})


@click.command()
@click.option(
    "--budget",
    type=click.IntRange(0),
    metavar="N",
    help="Draw about N more pairs, chosen to settle the comparisons. With 0, write the pairs that"
    " still have no grade.",
)
@click.option(
    "--size",
    type=click.IntRange(1),
    metavar="N",
    help="Instead of a budget, draw N queries at random.",
)
@click.option("--seed", type=click.IntRange(0), metavar="N", help="Default: the evaluation's.")
@with_options(_form_options("audit.csv"), LOCATION)
def audit(
    budget: int | None = None, size: int | None = None, seed: int | None = None, **arguments: Any
) -> None:
    """Draw results of the last evaluation at random, for people to grade blind.

    Give the grades back with --audit. They then correct the verdicts for the errors and gaps in the
    labels.
    """
    from rankmart.operations import labelling

    if (budget is None) == (size is None):
        raise click.UsageError(
            "Give either --budget, which counts pairs to grade, or --size, which counts queries."
        )
    form = _form(arguments)
    if size is None:
        written = labelling.audit_round(budget or 0, seed, form, arguments)
    else:
        written = labelling.audit_queries(size, seed, form, arguments)
    _tell(written, form, "Grade them all", "--audit", arguments)


@click.command()
@click.option(
    "--size", default=100, type=click.IntRange(1), metavar="N", help="Pairs. Default: 100."
)
@with_options(_form_options("queue.csv"), LOCATION)
def queue(size: int, **arguments: Any) -> None:
    """Write the pairs whose grade would probably move the comparisons most.

    Give the grades back with --qrels. They then count as gold, and override the judges.
    """
    from rankmart.operations import labelling

    form = _form(arguments)
    _tell(labelling.queue(size, form, arguments), form, "Grade from the top", "--qrels", arguments)


def _tell(written: "Written", form: "Form", task: str, flag: str, location: dict[str, Any]) -> None:
    place = [
        word
        for name in ("db", "project_dir", "profiles_dir", "target")
        if location.get(name)
        for word in (f"--{name.replace('_', '-')}", str(location[name]))
    ]
    if written.n_pairs:
        say(f"Wrote {written.n_pairs:,} pairs on {written.n_queries:,} queries to {form.output}.")
        if not form.is_page:
            answers = ", ".join(choice.title for choice in written.scale.choices)
            say(f"The grades are: {answers}. A ? means that the rater can't tell.", err=True)
        file = f"{form.output.stem}-NAME.json" if form.is_page else str(form.output)
        command = ["rankmart", "demo" if written.is_demo else "build", flag, file, *place]
        say(f"{task}, then run `{shlex.join(command)}`.", err=True)
    else:
        say("There is nothing to grade.")
    for note in written.notes:
        say(f"Note: {note}", err=True)
