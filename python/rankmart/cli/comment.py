"""The command that reports to a pull request."""

from pathlib import Path
from typing import Any

import click

from rankmart.cli.options import LOCATION, with_options
from rankmart.cli.terminal import say


@click.command()
@click.option("--dry-run", is_flag=True, help="Print the comment, and do not post it.")
@click.option(
    "--id",
    "comment_id",
    default="default",
    metavar="NAME",
    help="A name for the comment. A later comment with the same id replaces it.",
)
@click.option(
    "--body-file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Post this Markdown as it is, in place of the report.",
)
@click.option(
    "--repo", envvar="GITHUB_REPOSITORY", metavar="OWNER/NAME", help="Default: $GITHUB_REPOSITORY."
)
@click.option(
    "--pr", type=click.IntRange(min=1), metavar="N", help="Default: that of the workflow's event."
)
@click.option(
    "--token", envvar=["GITHUB_TOKEN", "GH_TOKEN"], help="Default: $GITHUB_TOKEN or $GH_TOKEN."
)
@click.option(
    "--api-url",
    envvar="GITHUB_API_URL",
    default="https://api.github.com",
    metavar="URL",
    help="Default: $GITHUB_API_URL, else that of github.com.",
)
@with_options(LOCATION)
def comment(
    dry_run: bool,
    comment_id: str,
    api_url: str,
    body_file: Path | None = None,
    repo: str = "",
    pr: int | None = None,
    token: str = "",
    **location: Any,
) -> None:
    """Put the last evaluation's report in one pull-request comment, and keep it up to date.

    It exits with 0 whatever the gate says, outside a pull request, and when the token may not
    write, as on a fork.
    """
    from rankmart.github.api import Api, GitHubError
    from rankmart.github.comment import comment_body, publish
    from rankmart.github.workflow import pull_request_number, warn

    def render(max_chars: int) -> str:
        if body_file:
            return body_file.read_text(encoding="utf-8", errors="replace")
        from rankmart.report.document import markdown_report
        from rankmart.warehouse.location import find_target

        with find_target(**location).connect(read_only=True) as connection:
            return markdown_report(connection, max_chars)

    if dry_run:
        say(comment_body(comment_id, render))
    elif number := pr or pull_request_number():
        try:
            say(publish(Api(api_url, token), repo, number, comment_body(comment_id, render)))
        except GitHubError as error:
            if error.status != 403:
                raise
            warn(
                f"No comment was posted. {error} The token needs `pull-requests: write`, which"
                " a pull request from a fork does not get."
            )
    else:
        say("This is not a pull request, so nothing was posted. Name one with --pr.", err=True)
