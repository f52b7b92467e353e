"""The target for a large search log."""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import duckdb

from contenders import RANKMART, Bench
from processes import Timed, medians, timed
from scoring import Line

# 20,000 queries with traffic that falls steeply, on two variants that order the same ten results.
_LOG = """
with searches as (
    select range as search_id, hash(range, 1) % 2 as variant,
        cast(pow(20000, hash(range, 2) % 1000000 / 1e6) as integer) as query
    from range({n_searches})
)
select search_id, date '2026-01-01' + cast(search_id * 30 // {n_searches} as integer) as data_date,
    ['control', 'treatment'][cast(variant as integer) + 1] as system_name,
    'query ' || query as query_text, cast(place as integer) as position,
    'sku-' || (10 * query + (place + 3 * variant) % 10) as doc_id,
    hash(search_id || ' ' || place) % 1000 < hash(doc_id) % 500 / place as clicked
from searches cross join range(1, 11) as places(place)
order by search_id, position
"""
_GROUP_BY = """
import duckdb, sys
duckdb.execute('''create table counts as select query_text, doc_id, position, count(*),
    sum(clicked::integer) from read_parquet(?) group by all''', [sys.argv[1]])
"""


def _log(folder: Path, n_searches: int) -> Path:
    file = folder / f"log-{n_searches}.parquet"
    if not file.exists():
        script = "import duckdb, sys; duckdb.sql(sys.argv[1]).write_parquet(sys.argv[2])"
        # In another process, since a child's peak memory starts at its parent's.
        timed([sys.executable, "-c", script, _LOG.format(n_searches=n_searches), file], folder)
    return file


def large_log(bench: Bench) -> Iterator[Line]:
    def evaluate(log: Path) -> Timed:
        bench.forget()
        return timed([RANKMART, "evaluate", "--clicks", log], bench.folder)

    log = _log(bench.folder, 5_000_000)
    bare, small, ours = medians(
        {
            "group by": partial(timed, [sys.executable, "-c", _GROUP_BY, log], bench.folder),
            "small log": partial(evaluate, _log(bench.folder, 200)),
            "large log": partial(evaluate, log),
        },
        bench.n_rounds,
    ).values()
    with duckdb.connect(bench.folder / "rankmart.duckdb", read_only=True) as client:
        if client.sql("select sum(impressions) from rankmart__click_rates").fetchall() != [(5e7,)]:
            sys.exit("Impressions are missing.")
    ratio = ours.seconds / (bare.seconds + small.seconds)
    measured = (
        f"{ours.seconds:.1f} s, {ours.peak_bytes / 1e9:.2f} GB; `group by` {bare.seconds:.1f} s and"
        f" a small log {small.seconds:.1f} s; {ratio:.1f}x"
    )
    is_met = ratio <= 3 and ours.peak_bytes <= 2e9
    yield Line("A log of 50 million impressions", measured, "at most 3x and 2 GB", is_met)
