"""Flags that commands share. Those that are settings come from the dbt project's definitions."""

import functools
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import click

from rankmart.common.settings import DEFINITIONS, flag_name

Command = Callable[..., None]
_METAVARS = {
    "integer": "N",
    "number": "X",
    "mapping": "NAME=VALUE",
    "rules": "RULE",
    "date": "DATE",
}
_REPEATABLE = ("list", "mapping", "rules")


def with_options(*groups: Iterable[Callable[[Command], Command]]) -> Callable[[Command], Command]:
    """Adds the options, and calls the command with only those that the user gave."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def given_only(**values: Any) -> None:
            command(**{name: value for name, value in values.items() if value not in (None, ())})

        decorated: Command = given_only
        for option in reversed([option for group in groups for option in group]):
            decorated = option(decorated)
        return decorated

    return decorate


def setting_options(*names: str) -> list[Callable[[Command], Command]]:
    return [_setting_option(name, DEFINITIONS[name]) for name in names or DEFINITIONS]


def _setting_option(name: str, definition: Mapping[str, Any]) -> Callable[[Command], Command]:
    kind, default, flag = definition["kind"], definition["default"], flag_name(name)
    text = definition["help"]
    if kind == "boolean":
        return click.option(f"{flag}/--no-{flag[2:]}", default=None, help=text)
    if kind in _REPEATABLE:
        text += " Repeatable."
    if default not in (None, [], {}):
        text += f" Default: {', '.join(default) if kind == 'list' else default}."
    metavar = "|".join(definition.get("choices", []) + ["TABLE"] * (kind == "gain"))
    metavar = metavar or _METAVARS.get(kind, "TEXT")
    return click.option(flag, multiple=kind in _REPEATABLE, metavar=metavar, help=text)


LOAD_SETTINGS = ("suite", "as_of", "click_days", "grade_map", "grade_map_for", "fractional_grades")


def _files(*names: str, metavar: str = "FILE", help: str) -> Callable[[Command], Command]:
    return click.option(*names, multiple=True, metavar=metavar, help=f"{help} Repeatable.")


QUERIES = [_files("--queries", help="The query set, with texts and any other columns.")]
COLUMNS: list[Callable[[Command], Command]] = [
    _files(
        "--column",
        "columns",
        metavar="OURS=THEIRS",
        help="Say which column of a file holds one of rankmart's columns, as in doc_id=sku.",
    ),
    click.option(
        "--encoding",
        metavar="NAME",
        help="The encoding of input files that are not UTF-8. Default: rankmart guesses it.",
    ),
    click.option(
        "--numeric-ids", is_flag=True, default=None, help="Read ids such as 098 and 98.0 as 98."
    ),
]
QRELS = [
    _files(
        "--qrels",
        metavar="[NAME=]FILE",
        help="Human labels, also called gold. NAME is the name of their rater.",
    )
]
AUDIT = [_files("--audit", help="The grades of an audit, which correct the means and deltas.")]
INPUTS = [
    _files("--run", "--system", "runs", metavar="[NAME=]FILE", help="A run, or a folder of runs."),
    *QRELS,
    *QUERIES,
    _files("--docs", "--products", "docs", help="Document texts, for judges."),
    _files("--judgments", metavar="[NAME=]FILE", help="A judge's recorded votes, or a folder."),
    _files("--pairs", help="A plain list of query and document pairs for live judges to grade."),
    _files(
        "--clicks", help="A search log. It gives queries, a baseline run and a judge named clicks."
    ),
    _files(
        "--click-events",
        help="A separate table of clicks, which joins the log by search_id and doc_id.",
    ),
    *AUDIT,
    *COLUMNS,
]
LOCATION = [
    click.option("--db", metavar="PATH", help="The DuckDB file. Default: rankmart.duckdb."),
    click.option(
        "--project-dir", metavar="DIR", help="Work in this dbt project instead of a DuckDB file."
    ),
    click.option("--profiles-dir", metavar="DIR", help="The folder of the project's profiles.yml."),
    click.option("--target", metavar="NAME", help="Its dbt target."),
    click.option("--vars", metavar="YAML", help="Vars for the project, as dbt takes them."),
    click.option(
        "--verbose", "-v", is_flag=True, default=None, help="Log each model as it is built."
    ),
]
DEFERRAL = [
    click.option(
        "--defer/--no-defer",
        default=None,
        help="Defer to another state, as in dbt. A reference is then looked for in that state's"
        " history.",
    ),
    click.option("--state", metavar="DIR", help="The folder with the manifest.json to defer to."),
]
ALL_SUITES = [
    click.option("--all-suites", is_flag=True, default=None, help="Evaluate each suite in turn.")
]


def fresh(help: str) -> list[Callable[[Command], Command]]:
    return [click.option("--fresh", is_flag=True, default=None, help=help)]


def output_format(*formats: str) -> list[Callable[[Command], Command]]:
    choice, default = click.Choice(formats), formats[0]
    return [
        click.option("--format", "form", type=choice, default=default, help=f"Default: {default}.")
    ]
