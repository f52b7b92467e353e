"""Algolia."""

from typing import Any

import httpx2
import jmespath

from rankmart.connectors.client import Request
from rankmart.connectors.engine import Engine, Page, Window, noting_shortfall, without
from rankmart.connectors.failures import Cause, SearchError
from rankmart.connectors.hits import Layout
from rankmart.connectors.settings import Search
from rankmart.errors import SettingsError

# An evaluation must not count as traffic, nor fall into one arm of an A/B test.
_AS_AN_OBSERVER = {"analytics": False, "clickAnalytics": False, "enableABTest": False}


class Algolia(Engine):
    layout = Layout("hits", "objectID")
    index_prefix = "/1/indexes"
    index_suffix = "/query"
    largest_page = 1000
    has_numbered_pages = True
    limit_name = "paginationLimitedTo"
    credentials_advice = "Set ALGOLIA_APP_ID, and ALGOLIA_API_KEY to a key that may search."

    def __init__(self, search: Search) -> None:
        super().__init__(search)
        if "params" in self.template.tree:
            raise SettingsError(
                "Write Algolia's parameters as keys of the template, not inside params:"
                ' {"query": "{query}", "filters": "stock > 0"}.'
            )

    def default_template(self) -> dict[str, Any]:
        fields = {"restrictSearchableAttributes": self.search.searched_fields}
        return {"query": "{query}"} | (fields if self.search.query_by else {})

    def own_headers(self) -> dict[str, str]:
        return {
            "x-algolia-application-id": self.credentials.required("ALGOLIA_APP_ID"),
            "x-algolia-api-key": self.credentials.required("ALGOLIA_API_KEY"),
        }

    def request(self, url: httpx2.URL, template: dict[str, Any], window: Window) -> Request:
        body = _AS_AN_OBSERVER | without(template, "offset", "length")
        return Request(url, body | {"page": window.number, "hitsPerPage": window.size})

    def check_whole(self, body: Any) -> None:
        # exhaustive.nbHits does not mean a partial reply. It is only about the count of matches.
        if jmespath.search("timeoutHits || exhaustive.rulesMatch == `false`", body):
            raise SearchError(Cause.PARTIAL, "partial results: the search or its rules timed out")

    def page(self, body: Any, page: Page, window: Window) -> Page:
        if jmespath.search("exhaustive.typo == `false` || exhaustiveTypo == `false`", body):
            page = page._replace(
                remarks=("had a search for typos that Algolia reports as approximate",)
            )
        total = jmespath.search("nbHits", body)
        # A page beyond the limit is a 200 that counts no matches, and has a message.
        if not page.hits and self.limit_name in str(jmespath.search("message", body)):
            total = window.offset + 1
        return noting_shortfall(page, window, total, self.limit_name)
