"""Any JSON API: a GET of the URL, or a POST of the template to it."""

import json
from typing import Any

import httpx2

from rankmart.connectors.client import Client, Request
from rankmart.connectors.engine import Engine, Page, Window
from rankmart.connectors.failures import Cause, SearchError
from rankmart.connectors.hits import Layout, optional_path
from rankmart.connectors.queries import Query
from rankmart.connectors.settings import Search
from rankmart.errors import SettingsError

_PAGING = ("offset", "page", "page0", "cursor")
_SIGNS_OF_FAILURE = ("error", "errors", "timed_out", "partial")


class JsonApi(Engine):
    layout = Layout("@", "id")
    has_numbered_pages = True
    # A firewall's 403, or a 404, may be meant for one query alone.
    setup_statuses = (401,)
    known_placeholders = (*Engine.known_placeholders, "size", *_PAGING)
    credentials_advice = "Send a valid key, as in --header 'Authorization: Bearer ${TOKEN}'."

    def __init__(self, search: Search) -> None:
        super().__init__(search)
        self._cursor = optional_path("--cursor-path", search.cursor_path)
        self._is_paged = not self.placeholders.isdisjoint(_PAGING)
        if ("cursor" in self.placeholders) != bool(self._cursor):
            raise SettingsError("{cursor} and --cursor-path go together. Give both, or neither.")
        if search.page_size and not self._is_paged:
            raise SettingsError(
                "--page-size needs {offset}, {page}, {page0} or {cursor} in the URL or template."
            )

    def search_path(self) -> str:
        return self.url.path

    def default_template(self) -> dict[str, Any]:
        return {}

    def own_headers(self) -> dict[str, str]:
        return {}

    def request(self, url: httpx2.URL, template: dict[str, Any], window: Window) -> Request:
        return Request(url, None if self.search.template is None else template)

    def fetch_page(self, client: Client, query: Query, window: Window) -> Page:
        try:
            return super().fetch_page(client, query, window)
        except SearchError as error:
            if error.status != 404 or window.number == 0 or self._cursor:
                raise
            return Page(
                [],
                True,
                0,
                remarks=("got a 404 for a later page, which is taken as the end of the results",),
            )

    def check_whole(self, body: Any) -> None:
        if isinstance(body, dict) and not self.search.error_path:
            for key in filter(body.get, _SIGNS_OF_FAILURE):
                raise SearchError(Cause.PARTIAL, f"the reply has {key}: {json.dumps(body[key])}")

    def page(self, body: Any, page: Page, window: Window) -> Page:
        if self._cursor:
            cursor = self._cursor.find(body) or None
            return page._replace(is_last=cursor in (None, window.cursor), cursor=cursor)
        # A short page is not the last, where the API has a largest page of its own.
        return page._replace(is_last=not (self._is_paged and page.hits))
