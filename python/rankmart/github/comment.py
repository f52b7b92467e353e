"""Keeps one comment on a pull request up to date."""

import re
from collections.abc import Callable
from typing import Any

import tenacity

from rankmart.errors import SettingsError
from rankmart.github.api import Api, GitHubError
from rankmart.github.workflow import run_url

# GitHub refuses a comment of more than 65,536 characters.
MAX_CHARS = 65_000
RETRY_WAITS = (1.0, 4.0)
_CUT = "\n\n(Cut short to fit a comment.)"


def comment_body(comment_id: str, render: Callable[[int], str]) -> str:
    """Returns the comment's text. `render` is told how many characters it may use."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}", comment_id):
        raise SettingsError(
            f"--id cannot be {comment_id!r}. Use up to 64 letters, digits, dots, dashes and"
            " underscores, with a letter or digit first."
        )
    head = f"<!-- rankmart:{comment_id} -->\n\n"
    foot = f"\n\n[The run, with its log and artifacts]({url})" if (url := run_url()) else ""
    room = MAX_CHARS - len(head) - len(foot)
    text = render(room).strip()
    if len(text) > room:
        text = text[: room - len(_CUT)] + _CUT
    return head + text + foot


def publish(api: Api, repository: str, number: int, body: str) -> str:
    """Returns a line that says what was done."""
    if not re.fullmatch(r"\w[\w.-]*/(?!\.+$)[\w.-]+", repository, re.ASCII):
        raise SettingsError("Name the repository as OWNER/NAME, in --repo or GITHUB_REPOSITORY.")
    # Each attempt looks again, since a write that seemed to fail may have gone through.
    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception(
            lambda error: isinstance(error, GitHubError) and (error.status or 500) >= 500
        ),
        stop=tenacity.stop_after_attempt(len(RETRY_WAITS) + 1),
        wait=tenacity.wait_chain(*map(tenacity.wait_fixed, RETRY_WAITS)),
        reraise=True,
    )
    return retrying(_publish_once, api, repository, number, body)


def _publish_once(api: Api, repository: str, number: int, body: str) -> str:
    issues = f"/repos/{repository}/issues"
    marker = body.partition("\n")[0]
    login = _own_login(api)
    for comment in api.items(f"{issues}/{number}/comments"):
        if _is_ours(comment, marker, login):
            try:
                done = api.call("PATCH", f"{issues}/comments/{int(comment['id'])}", body=body)
                return f"Updated {done['html_url']}"
            except GitHubError as error:
                # With a 404, someone has just deleted it.
                if error.status != 404:
                    raise
    return f"Created {api.call('POST', f'{issues}/{number}/comments', body=body)['html_url']}"


def _own_login(api: Api) -> str | None:
    """Returns the token's user. That is None for a workflow or an app, which may not ask."""
    try:
        return str(api.call("GET", "/user")["login"])
    except GitHubError as error:
        if error.status != 403:
            raise
        return None


def _is_ours(comment: dict[str, Any], marker: str, login: str | None) -> bool:
    """Returns whether we wrote a comment. The marker is not enough, since anyone can paste it."""
    author = comment.get("user") or {}
    is_own_author = author.get("login") == login if login else author.get("type") == "Bot"
    return is_own_author and (comment.get("body") or "").startswith(marker)
