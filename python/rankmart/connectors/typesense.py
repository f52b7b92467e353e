"""Typesense."""

from typing import Any

import httpx2
import jmespath

from rankmart.connectors.client import Client, Request
from rankmart.connectors.engine import Engine, Page, Window, noting_shortfall, with_parameters
from rankmart.connectors.failures import Cause, SearchError
from rankmart.connectors.hits import Layout
from rankmart.errors import SettingsError

_TEXT_FIELDS = (
    "fields[?(type == 'string' || type == 'string[]') && index != `false`"
    " && name != 'id' && !contains(name, '*')].name"
)


class Typesense(Engine):
    # With group_by, a page holds groups, and each stands for its best hit.
    layout = Layout("not_null(grouped_hits[].hits[0], hits)", "id", "text_match", "document")
    index_prefix = "/collections"
    index_suffix = "/documents/search"
    largest_page = 250
    has_numbered_pages = True
    limit_name = "limit_hits"
    limit_error = r"Only upto (\d+) hits can be fetched\."
    credentials_advice = "Set TYPESENSE_API_KEY to a key that may search this collection."
    _query_by = ""

    def default_template(self) -> dict[str, Any]:
        return {"q": "{query}"}

    def own_headers(self) -> dict[str, str]:
        key = self.credentials.optional("TYPESENSE_API_KEY")
        return {"x-typesense-api-key": key} if key else {}

    def prepare(self, client: Client) -> None:
        fields = self.search.searched_fields
        is_named = "query_by=" in self.search.url or "preset=" in self.search.url
        if not (fields or is_named or self.search.template):
            fields = jmespath.search(_TEXT_FIELDS, self.look_up(client, ""))
            if not fields:
                raise SettingsError(
                    f"{self.address}: the collection's text fields could not be read. Name the"
                    " fields to search with --query-by title,text, and check TYPESENSE_API_KEY."
                )
            self.notes.append(f"Searched {', '.join(fields)}. --query-by chooses others.")
        self._query_by = ",".join(fields)

    def request(self, url: httpx2.URL, template: dict[str, Any], window: Window) -> Request:
        # Otherwise our queries would feed the shop's suggestions.
        parameters = {"enable_analytics": "false"}
        if self._query_by:
            parameters["query_by"] = self._query_by
        for name, value in template.items():
            parameters[name] = ",".join(map(str, value)) if isinstance(value, list) else value
        url = with_parameters(url, parameters, {"page": window.number + 1, "per_page": window.size})
        return Request(url.copy_remove_param("offset").copy_remove_param("limit"))

    def check_whole(self, body: Any) -> None:
        if jmespath.search("search_cutoff", body):
            raise SearchError(Cause.PARTIAL, "partial results: search_cutoff_ms ended the search")

    def page(self, body: Any, page: Page, window: Window) -> Page:
        return noting_shortfall(page, window, jmespath.search("found", body), self.limit_name)
