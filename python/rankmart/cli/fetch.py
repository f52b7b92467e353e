"""The command that asks a running search engine."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

import click

import rankmart
from rankmart.cli.exit_codes import INCOMPLETE, INTERRUPTED
from rankmart.cli.options import COLUMNS, LOCATION, QUERIES, Command, setting_options, with_options
from rankmart.cli.terminal import say
from rankmart.connectors.settings import ENGINES, Pace, Search

_Option = Callable[[Command], Command]
_MOST_CAUSES_SHOWN = 5


def _path(name: str, help: str) -> _Option:
    return click.option(f"--{name}-path", metavar="JMESPATH", help=help)


def _count(*names: str, help: str) -> _Option:
    return click.option(*names, type=int, metavar="N", help=help)


_REQUEST: list[_Option] = [
    click.option(
        "--url",
        required=True,
        metavar="URL",
        help="The address of the index. For the engine http, the address of the request.",
    ),
    click.option("--index", metavar="NAME", help="The index, if --url is only the server."),
    click.option("--name", metavar="NAME", help="The name of the system in the warehouse."),
    click.option("--output", "-o", metavar="FILE", help="Write the run to a file instead."),
    click.option(
        "--format",
        type=click.Choice(["jsonl", "trec"]),
        help="Default: trec if FILE ends in .run, .trec, .res or .txt, else jsonl.",
    ),
    _count("--k", "-k", help=f"Results for each query. Default: {Search.k}."),
    click.option(
        "--template",
        metavar="FILE|JSON",
        help="The search request, with the placeholders {query}, {query_id}, {k} and {lang}."
        " Default: a plain search.",
    ),
    click.option("--query-by", metavar="A,B", help="The fields that the plain search looks in."),
    click.option(
        "--header",
        "headers",
        multiple=True,
        metavar="'NAME: VALUE'",
        help="A header. ${VARIABLE} is read from the environment. Repeatable.",
    ),
    _count(
        "--page-size",
        help="How many results to ask for in each request. Default: as many as the engine allows.",
    ),
]
_REPLY: list[_Option] = [
    _path("results", "The path to the list of hits in a reply."),
    _path("id", "The document's id in a hit."),
    _path("score", "The path to a hit's score. The score is kept, but never changes the order."),
    _path(
        "title", "The path to a hit's title, for judges. Default: a field such as title or name."
    ),
    _path("text", "Its text. Default: a field such as text, body or description."),
    click.option(
        "--field",
        "fields",
        multiple=True,
        metavar="NAME",
        help="Another field of a hit that judges may see. Repeatable.",
    ),
    _path(
        "error",
        "The path to a value that marks a reply as failed or partial when it is true or not empty.",
    ),
    _path("cursor", "For the engine http, the path to the value of {cursor} for the next page."),
]
_PACE: list[_Option] = [
    _count("--concurrency", help=f"Requests at a time. Default: {Pace.concurrency}."),
    click.option(
        "--timeout",
        type=float,
        metavar="SECONDS",
        help=f"For a request. Default: {Pace.timeout:g}.",
    ),
    _count("--retries", help=f"Further attempts at a request. Default: {Pace.retries}."),
    click.option(
        "--refetch",
        is_flag=True,
        default=None,
        help="Fetch every query again, instead of resuming an incomplete fetch.",
    ),
]


@click.command()
@click.argument("engine", type=click.Choice(ENGINES), metavar="ENGINE")
@with_options(QUERIES, _REQUEST, _REPLY, _PACE, COLUMNS, setting_options("suite"), LOCATION)
def fetch(engine: str, **arguments: Any) -> None:
    """Send the queries to a running search engine, and keep its results as a run.

    A query that fails is marked so and is not scored. The exit code is then 3, and the same
    command fetches only what is missing.

    \b
    ENGINE         Credentials, from the environment
    elasticsearch  ELASTICSEARCH_API_KEY, or ELASTICSEARCH_USERNAME and _PASSWORD
    opensearch     OPENSEARCH_USERNAME and OPENSEARCH_PASSWORD
    solr           SOLR_USERNAME and SOLR_PASSWORD
    meilisearch    MEILISEARCH_API_KEY
    typesense      TYPESENSE_API_KEY
    algolia        ALGOLIA_APP_ID and ALGOLIA_API_KEY
    http           --header 'Authorization: Bearer ${TOKEN}'
    """
    try:
        fetched = rankmart.fetch(engine, **arguments)
    except KeyboardInterrupt:
        say("Interrupted. The same command fetches only what is missing.", err=True)
        raise click.exceptions.Exit(INTERRUPTED) from None
    n_answered = fetched.n_queries - len(fetched.failures)
    parts = [f"{n_answered:,} of {fetched.n_queries:,} queries", f"{fetched.n_results:,} results"]
    if fetched.median_latency_ms is not None:
        parts.append(f"median latency {fetched.median_latency_ms:,.0f} ms")
    place = f"written to {arguments['output']}" if "output" in arguments else "loaded"
    say(f"{fetched.name}: {', '.join(parts)}, {place if fetched.is_saved else 'not saved'}")
    for note in fetched.notes:
        say(f"Note: {note}", err=True)
    if not fetched.is_complete:
        _print_failures(fetched.failures)
        raise click.exceptions.Exit(INCOMPLETE)


def _print_failures(failures: Mapping[str, str]) -> None:
    from rankmart.connectors.summary import some_queries

    by_cause = defaultdict(list)
    for query_id, cause in failures.items():
        by_cause[cause].append(query_id)
    commonest = sorted(by_cause.items(), key=lambda item: -len(item[1]))
    for cause, ids in commonest[:_MOST_CAUSES_SHOWN]:
        say(f"Failed: {some_queries(ids)}: {cause}", err=True)
    if others := [query_id for _, ids in commonest[_MOST_CAUSES_SHOWN:] for query_id in ids]:
        say(f"Failed: {some_queries(others)} for other causes", err=True)
    say("Run the same command again to fetch only the failed queries.", err=True)
