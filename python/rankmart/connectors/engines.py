"""The engines by name."""

from rankmart.connectors.algolia import Algolia
from rankmart.connectors.elasticsearch import Elasticsearch, OpenSearch
from rankmart.connectors.engine import Engine
from rankmart.connectors.json_api import JsonApi
from rankmart.connectors.meilisearch import Meilisearch
from rankmart.connectors.settings import Search
from rankmart.connectors.solr import Solr
from rankmart.connectors.typesense import Typesense

_BY_NAME: dict[str, type[Engine]] = {
    "elasticsearch": Elasticsearch,
    "opensearch": OpenSearch,
    "solr": Solr,
    "meilisearch": Meilisearch,
    "typesense": Typesense,
    "algolia": Algolia,
    "http": JsonApi,
}


def engine_for(search: Search) -> Engine:
    return _BY_NAME[search.engine](search)
