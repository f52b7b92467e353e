"""Calls GitHub's REST API. No address comes from a reply, so the token goes to one host only."""

import re
from collections.abc import Iterator
from itertools import count
from typing import Any

import httpx2

from rankmart.common.remote import without_secrets
from rankmart.errors import RankmartError, SettingsError


class GitHubError(RankmartError):
    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        # None when no reply came.
        self.status = status


class Api:
    def __init__(self, url: str, token: str) -> None:
        self._url = url.rstrip("/")
        self._token = token.strip()
        if not re.fullmatch(r"https?://\S+", url):
            raise SettingsError("The address of GitHub's API must start with https://.")
        # The HTTP library would quote a header that it cannot send.
        if not re.fullmatch("[!-~]+", self._token):
            raise SettingsError("There is no usable token. Set GITHUB_TOKEN, or use --dry-run.")

    def call(self, method: str, path: str, **fields: str) -> dict[str, Any]:
        reply: dict[str, Any] = self._request(method, path, dict, fields or None)[0]
        return reply

    def items(self, path: str) -> Iterator[dict[str, Any]]:
        for page in count(1):
            items, has_more = self._request("GET", f"{path}?per_page=100&page={page}", list)
            yield from items
            if not (items and has_more):
                return

    def _request(
        self, method: str, path: str, shape: type, body: object = None
    ) -> tuple[Any, bool]:
        headers = {
            "Accept": "application/vnd.github+json",
            "Authorization": f"Bearer {self._token}",
            "User-Agent": "rankmart",
        }
        try:
            response = httpx2.request(
                method, self._url + path, headers=headers, json=body, timeout=30
            )
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise GitHubError(f"{self._url} cannot be reached: {self._safe(error)}") from None
        try:
            reply = response.json()
        except ValueError:
            reply = None
        if response.is_success and isinstance(reply, shape):
            return reply, "next" in response.links

        if response.is_redirect:
            cause = "Redirects are not followed. If the repository has moved, give its new name"
        elif isinstance(reply, dict) and reply.get("message"):
            cause = self._safe(reply["message"]).rstrip(".")
        else:
            cause = f"This is not a reply of GitHub's API. Check the address {self._url}"
        status = response.status_code
        raise GitHubError(f"GitHub answered {method} {path} with {status}: {cause}.", status)

    def _safe(self, message: object) -> str:
        return " ".join(without_secrets(str(message), [self._token], "***").split())[:300]
