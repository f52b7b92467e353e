import os

import pytest

from support.fetching import queries_file
from support.search_stand_ins import StandIn, shop_api

_ENGINES = ("ELASTICSEARCH_", "OPENSEARCH_", "SOLR_", "MEILISEARCH_", "TYPESENSE_", "ALGOLIA_")


@pytest.fixture(autouse=True)
def own_surroundings(own_folder, tmp_path, monkeypatch):
    """One query, no real key, and no journal from an earlier test run."""
    queries_file("sofa")
    for name in list(os.environ):
        if name.startswith(_ENGINES):
            monkeypatch.delenv(name)
    (tmp_path / "journals").mkdir()
    monkeypatch.setattr("rankmart.connectors.journal.cache_dir", lambda: tmp_path / "journals")


@pytest.fixture
def api():
    with StandIn(shop_api) as server:
        yield server
