"""The commands that look back at earlier evaluations."""

import json
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import click

from rankmart.cli.options import LOCATION, output_format, setting_options, with_options
from rankmart.cli.tables import print_json
from rankmart.cli.terminal import say
from rankmart.common.formatting import interval, number, p_value

if TYPE_CHECKING:
    from rankmart.operations.comparing import Compared

_SYSTEMS_SHOWN = 4
_OUTPUT_CHARS = 300
_SUITE = [
    click.option(
        "--suite", metavar="NAME", help="The suite. Default: the suite of the last evaluation."
    )
]


@click.command()
@click.option(
    "--limit", default=20, type=click.IntRange(1), metavar="N", help="The latest N. Default: 20."
)
@with_options(_SUITE, output_format("table", "json"), LOCATION)
def history(limit: int, form: str, **arguments: Any) -> None:
    """List a suite's evaluations so far."""
    from rankmart.cli.tables import print_table
    from rankmart.operations.history import given_suite, with_means
    from rankmart.warehouse.location import find_target, split_location

    location, flags = split_location(arguments)
    target = find_target(**location)
    suite = given_suite(target, flags)
    with target.connect(read_only=True) as connection:
        listed, others = with_means(connection, limit, suite)
    if others:
        note = (
            f"This is the suite {listed[0]['suite']}. Use --suite to see another:"
            f" {', '.join(others)}."
        )
        say(f"Note: {note}", err=True)
    if form == "json":
        print_json([_with_settings(row) for row in listed])
        return
    rows = []
    for row in listed:
        means = [f"{system} {number(mean)}" for system, mean in row["means"].items()]
        if len(means) > _SYSTEMS_SHOWN:
            means = [f"{len(means)} systems"]
        rows.append(
            [
                str(row["evaluation_number"]),
                f"{row['evaluated_at']:%Y-%m-%d %H:%M:%S}",
                str(row["as_of_date"]),
                _commit(row),
                str(row["n_queries"]),
                row["primary_metric"],
                "imported" if row["is_imported"] else ", ".join(means),
            ]
        )
    print_table(
        ["number", "time (UTC)", "as of", "commit", "queries", "metric", "means"],
        rows,
        left=(1, 2, 3, 5, 6),
    )


@click.command()
@click.argument("before", default="previous")
@click.argument("after", default="last")
@click.option(
    "--top", default=10, type=click.IntRange(0), metavar="N", help="Queries to list. Default: 10."
)
@with_options(_SUITE, setting_options("metric", "alpha"), output_format("table", "json"), LOCATION)
def compare(before: str, after: str, top: int, form: str, **arguments: Any) -> None:
    """Compare two evaluations, after scoring both again on the same labels.

    Each is a number from `rankmart history`, a commit, a branch, previous, last, or a .duckdb
    export. By default they are the last two.
    """
    from rankmart.operations import comparing

    compared = comparing.compare(before, after, top, arguments)
    if form == "json":
        both = {name: _with_settings(getattr(compared, name)) for name in ("before", "after")}
        print_json(compared._asdict() | both)
    else:
        _print_comparison(compared)


def _print_comparison(compared: "Compared") -> None:
    from rankmart.cli.tables import print_table
    from rankmart.common.formatting import printable

    for side, row in (("Before", compared.before), ("After", compared.after)):
        say(
            f"{side}: evaluation {row['evaluation_number']},"
            f" {row['evaluated_at']:%Y-%m-%d %H:%M} UTC"
            + (f", commit {_commit(row)}." if row["git_commit"] else ".")
        )
    say()
    for row in compared.comparisons:
        if row["metric"] == compared.after["primary_metric"]:
            say(printable(_summary(row)))
    _print_changes(compared.comparisons)

    for caveat in sorted({compared.before["caveat"], compared.after["caveat"]} - {None}):
        say(caveat)

    moved = [
        [
            row["system_name"],
            *(number(row[column]) for column in ("reference_value", "value")),
            number(row["delta"], signed=True),
            ": ".join(dict.fromkeys(filter(None, [row["query_id"], row["query_text"]]))),
        ]
        for row in compared.moved
    ]
    if moved:
        say()
        print_table(["moved most", "before", "after", "delta", "query"], moved, left=(0, 4))
    for case in compared.flipped:
        scores = (f"{name} {old:.3g} to {new:.3g}" for name, (old, new) in case["scores"].items())
        say(printable(f"\n{case['system_name']} {case['query_id']}: {', '.join(scores)}"))
        for side, output in (("before", case["reference_output"]), ("after", case["output"])):
            if output is not None:
                say(f"  {side:<7}{printable(' '.join(output.split()))[:_OUTPUT_CHARS]}")


def _print_changes(comparisons: Sequence[Mapping[str, Any]]) -> None:
    """Prints the means that changed. `--format json` has the others too."""
    from rankmart.cli.tables import print_table

    changed = [
        row
        for row in comparisons
        if row["delta"] or row["label_delta"] or row["mean"] != row["reference_mean"]
    ]
    rows: list[list[str] | str] = []
    for row in changed:
        if row["metric"] not in rows:
            rows.append(row["metric"])
        rows.append(
            [
                f"  {_pair(row)}",
                *(number(row[column]) for column in ("reference_mean", "mean")),
                number(row["delta"], signed=True),
                interval(row, signed=True),
                p_value(row["p_adjusted"]),
                number(row["label_delta"], signed=True),
                str(row["n_queries"]),
            ]
        )
    has_rankings = not all(row["is_scorer"] for row in comparisons)
    if rows:
        say()
        delta = "by ranking" if has_rankings else "delta"
        print_table(
            ["", "before", "after", delta, "95% interval", "adj. p", "by labels", "queries"], rows
        )
    say()
    if len(changed) < len(comparisons):
        say("No other mean changed." if changed else "No mean changed.")
    if has_rankings:
        depth = comparisons[0]["depth"]
        say(f"Both evaluations were scored again on the same labels, to a depth of {depth}.")
    if has_rankings and rows:
        say("Each change is split into a part from the ranking and a part from new labels.")
    if any(row["verdict_basis"] == "audit" for row in comparisons):
        say("The figures are corrected by the audit of the later evaluation.")


def _summary(row: Mapping[str, Any]) -> str:
    if not row["n_shared_queries"]:
        finding = "no query is in both evaluations"
    elif row["is_scorer"]:
        finding = f"on {row['metric']}, {row['verdict'] or 'unknown'}"
    elif not row["n_changed_rankings"]:
        finding = "no change of ranking"
    else:
        finding = f"{row['n_changed_rankings']} rankings changed"
        finding += f"; on {row['metric']}, {row['verdict'] or 'unknown'}"
    text = f"{_pair(row)}: {finding}."
    if row["label_delta"]:
        text += f" The labels moved {row['metric']} by {number(row['label_delta'], signed=True)}."
    before, after, both = (row[f"n_{name}_queries"] for name in ("reference", "own", "shared"))
    if not before == after == both:
        text += f" There were {before} queries before and {after} after, and {both} are in both."
    return text


def _pair(row: Mapping[str, Any]) -> str:
    return " to ".join(dict.fromkeys([row["reference_name"], row["system_name"]]))


def _commit(row: Mapping[str, Any]) -> str:
    return f"{(row['git_commit'] or '-')[:8]}{' (dirty)' if row['git_dirty'] else ''}"


def _with_settings(row: Mapping[str, Any]) -> dict[str, Any]:
    return {**row, "settings": json.loads(row["settings"])}
