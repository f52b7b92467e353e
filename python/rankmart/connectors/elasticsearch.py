"""Elasticsearch and OpenSearch, which share their search API."""

from typing import Any

import httpx2
import jmespath

from rankmart.connectors.client import Request
from rankmart.connectors.engine import Engine, Window, with_parameters
from rankmart.connectors.failures import Cause, SearchError
from rankmart.connectors.hits import Layout
from rankmart.connectors.templates import lucene_escaped

_STORED_TEMPLATE = "/_search/template"


class Elasticsearch(Engine):
    layout = Layout("hits.hits", "_id", "_score", document="_source || fields")
    index_suffix = "/_search"
    limit_name = "index.max_result_window"
    limit_error = r"Result window is too large.*?\[(\d+)\]"
    credentials_advice = (
        "Set ELASTICSEARCH_API_KEY, or ELASTICSEARCH_USERNAME and ELASTICSEARCH_PASSWORD."
    )

    def search_path(self) -> str:
        if self.url.path.endswith(_STORED_TEMPLATE) and not self.search.index:
            return self.url.path
        return super().search_path()

    def default_template(self) -> dict[str, Any]:
        fields = {"fields": self.search.searched_fields} if self.search.query_by else {}
        # Without lenient, words are an error to a numeric field.
        return {"query": {"multi_match": {"query": "{query}", "lenient": True, **fields}}}

    def own_headers(self) -> dict[str, str]:
        if key := self.credentials.optional("ELASTICSEARCH_API_KEY"):
            return {"authorization": f"ApiKey {key}"}
        return self.credentials.basic("ELASTICSEARCH")

    def escape(self, keys: tuple[str, ...], text: str) -> str:
        if keys == ("q",) or keys[-2:] == ("query_string", "query"):
            # This syntax has no escape for the signs of a range.
            return lucene_escaped(text.replace("<", " ").replace(">", " "))
        return text

    def request(self, url: httpx2.URL, template: dict[str, Any], window: Window) -> Request:
        url = url.copy_remove_param("from").copy_remove_param("size")
        if self.search.page_size:
            # Replicas order ties differently, so all pages must come from the same ones.
            url = with_parameters(url, {"preference": "rankmart"}, {})
        paging = {"from": window.offset, "size": window.size}
        if self.path.endswith(_STORED_TEMPLATE):
            return Request(url, template | {"params": template.get("params", {}) | paging})
        return Request(url, template | paging)

    def check_whole(self, body: Any) -> None:
        def at(path: str) -> Any:
            return jmespath.search(path, body)

        if at("_shards.total") == 0 and not at("_clusters") and "*" in self.path:
            raise SearchError(Cause.SETUP, "no index matches the pattern")
        if at("timed_out"):
            raise SearchError(Cause.PARTIAL, "partial results: the search timed out")
        # A shard that no node holds may be missing without being counted as failed.
        if at("_shards.failed") or at("_shards.successful < _shards.total"):
            reason = at("_shards.failures[0].reason.reason") or "no reason given"
            counts = f"{at('_shards.successful')} of {at('_shards.total')}"
            raise SearchError(
                Cause.PARTIAL, f"partial results: {counts} shards answered ({reason})"
            )
        if at("_clusters.successful < _clusters.total"):
            raise SearchError(Cause.PARTIAL, "partial results: a remote cluster did not answer")
        if at("terminated_early"):
            raise SearchError(Cause.PARTIAL, "partial results: terminate_after ended the search")


class OpenSearch(Elasticsearch):
    credentials_advice = "Set OPENSEARCH_USERNAME and OPENSEARCH_PASSWORD."

    def own_headers(self) -> dict[str, str]:
        return self.credentials.basic("OPENSEARCH")
