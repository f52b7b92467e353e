import pytest

import rankmart
from support.reports import HOSTILE, NEW, recipes

# For each recipe, some of its columns and what they hold for the shop.
EXPECTED = {
    "Each system, with its interval": ("system_name n_queries", [("old", 4), (NEW, 3)]),
    "Worst queries": ("system_name query_text delta", [(NEW, HOSTILE, -1.0)]),
    "Relevant results that were dropped": ("system_name query_id doc_id", [(NEW, "hostile", "a")]),
    "A segment's trend": ("system_name n_queries", [(NEW, 1), ("old", 1)]),
    "Disputed pairs": ("query_id doc_id lowest highest grade", [("hostile", "b", 0, 2, 0)]),
    "Spend by model": ("model calls calls_of_unknown_cost", [("judge", 9, 0), ("duel", 4, 4)]),
}


@pytest.mark.parametrize("title", recipes())
def test_recipe(shop, title):
    columns, expected = EXPECTED[title]
    found = rankmart.sql(recipes()[title], db=shop / "rankmart.duckdb")
    assert found.select(columns.split()).rows() == expected
