from pathlib import Path

import rankmart
from support.commands import cli
from support.consumer import Consumer
from support.reports import page_data, recipes, shop_flags, summary


def test_postgres_gives_the_same_report(postgres):
    shop = Consumer("postgres", bare=True)
    shop.set_vars(rankmart_features="all")
    flags = [*shop_flags(), "--judge", "mock", "--calibrate", "--pairwise-judge", "mock"]
    cli("evaluate", *flags, "--output", "duckdb")
    cli("evaluate", *flags, "--output", "postgres", *shop.location)
    ours, theirs = Path("duckdb"), Path("postgres")
    assert page_data(theirs)["drilldown"] == page_data(ours)["drilldown"]
    for key in ("verdicts", "cautions", "coverage", "confusion", "pairwise", "prompts"):
        assert summary(theirs)[key] == summary(ours)[key] != []
    for query in recipes().values():
        assert rankmart.sql(query, **shop.keywords).height == rankmart.sql(query).height
