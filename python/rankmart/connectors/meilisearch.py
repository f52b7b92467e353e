"""Meilisearch."""

from typing import Any

import httpx2
import jmespath

from rankmart.connectors.client import Client, Request
from rankmart.connectors.engine import Engine, Window, without
from rankmart.connectors.hits import HitReader, Layout


class Meilisearch(Engine):
    layout = Layout("hits", "id", "_rankingScore")
    index_prefix = "/indexes"
    index_suffix = "/search"
    limit_name = "pagination.maxTotalHits"
    credentials_advice = "Set MEILISEARCH_API_KEY to a key that may search this index."

    def default_template(self) -> dict[str, Any]:
        fields = {"attributesToSearchOn": self.search.searched_fields}
        return {"q": "{query}", "showRankingScore": True} | (fields if self.search.query_by else {})

    def own_headers(self) -> dict[str, str]:
        key = self.credentials.optional("MEILISEARCH_API_KEY")
        return {"authorization": f"Bearer {key}"} if key else {}

    def prepare(self, client: Client) -> None:
        if not self.search.id_path:
            if key := jmespath.search("primaryKey", self.look_up(client, "")):
                # A dot in a primary key leads into an object.
                path = ".".join(f'"{part}"' for part in key.split("."))
                self.reader = HitReader(self.search, self.layout._replace(id=path))
            else:
                self.notes.append(
                    "The index's primary key could not be read, so ids come from the field id."
                    " If it is another, name it with --id-path."
                )
        # A reply never says that it was cut: even its count of matches stops at the limit.
        self.limit = jmespath.search("maxTotalHits", self.look_up(client, "/settings/pagination"))
        if self.limit is None:
            # The count of all documents stops at the limit too, and a key that may only search can
            # ask for it.
            everything = self.look_up(client, "/search", {"hitsPerPage": 0})
            self.limit = jmespath.search("totalHits", everything) or None

    def request(self, url: httpx2.URL, template: dict[str, Any], window: Window) -> Request:
        # Numbered pages would overrule offset and limit.
        body = without(template, "page", "hitsPerPage")
        return Request(url, body | {"offset": window.offset, "limit": window.size})
