"""Solr. A template is either its request parameters or a body for its JSON Request API."""

import re
from typing import Any

import httpx2
import jmespath

from rankmart.connectors.client import Request
from rankmart.connectors.engine import (
    Engine,
    Page,
    Window,
    noting_shortfall,
    with_parameters,
    without,
)
from rankmart.connectors.failures import Cause, SearchError
from rankmart.connectors.hits import Layout
from rankmart.connectors.templates import lucene_escaped

_SIGNS_OF_A_PART = ("partialResults", "segmentTerminatedEarly", "maxHitsTerminatedEarly")


class Solr(Engine):
    layout = Layout("response.docs", "id", "score")
    index_prefix = "/solr"
    index_suffix = "/select"
    limit_name = "the handler's own rows"
    credentials_advice = "Set SOLR_USERNAME and SOLR_PASSWORD."

    def search_path(self) -> str:
        names_handler = re.search("/solr/[^/]+/[^/]+|/(select|query)$", self.url.path)
        return self.url.path if names_handler and not self.search.index else super().search_path()

    def default_template(self) -> dict[str, Any]:
        # A query in the URL is meant for the handler's own parser.
        if re.search("[?&]q=", self.search.url):
            return {}
        fields = {"qf": " ".join(self.search.searched_fields)} if self.search.query_by else {}
        return {"q": "{query}", "defType": "edismax", **fields}

    def own_headers(self) -> dict[str, str]:
        return self.credentials.basic("SOLR")

    def escape(self, keys: tuple[str, ...], text: str) -> str:
        return lucene_escaped(text)

    def request(self, url: httpx2.URL, template: dict[str, Any], window: Window) -> Request:
        # The header is the only place where Solr admits to partial results.
        paging = {"start": window.offset, "rows": window.size, "wt": "json", "omitHeader": False}
        names_fields = "fields" in template or "fl" in template.get("params", template)
        fields = {} if names_fields else {"fl": "*,score"}
        if "query" in template or "params" in template:
            body = without(template, "offset", "limit")
            if "params" in body:
                body["params"] = without(body["params"], *paging)
            return Request(with_parameters(url, fields, paging), body)
        return Request(with_parameters(url, fields | template, paging))

    def check_whole(self, body: Any) -> None:
        for sign in _SIGNS_OF_A_PART:
            if jmespath.search(f"responseHeader.{sign}", body):
                raise SearchError(Cause.PARTIAL, f"partial results: Solr reports {sign}")

    def page(self, body: Any, page: Page, window: Window) -> Page:
        total = jmespath.search("response.numFound", body)
        return noting_shortfall(page, window, total, self.limit_name)
