"""One query's list, page by page, in the engine's own order."""

from typing import NamedTuple

from rankmart.connectors.client import Client
from rankmart.connectors.engine import Engine, Window
from rankmart.connectors.failures import Cause, SearchError
from rankmart.connectors.hits import Hit
from rankmart.connectors.queries import Query

_REPEAT_IN_PAGE = "listed a document twice. It keeps its first place, and the rest move up"
_REPEAT_ACROSS_PAGES = (
    "had a document on two pages, so another may be missing. It keeps its first place."
    " A larger --page-size, or a sort with no ties, avoids this"
)
_NOTHING_NEW = (
    "got a page with no new results, which is taken as the end. Check that the engine reads the"
    " paging parameters"
)
# A cursor may lead through empty pages, but not for ever.
_MOST_EMPTY_PAGES = 20


class Answer(NamedTuple):
    hits: list[Hit]
    # The time of the requests that gave the pages. Failed attempts and waits do not count.
    latency_ms: float
    remarks: list[str]


def fetch_list(engine: Engine, client: Client, query: Query) -> Answer:
    while True:
        limit = engine.limit
        try:
            return _paged(engine, client, query, limit)
        except SearchError as error:
            stated = engine.limit_in(error)
            if not stated or (limit is not None and stated >= limit):
                raise
            engine.limit = stated


def _paged(engine: Engine, client: Client, query: Query, limit: int | None) -> Answer:
    k = engine.search.k
    # Some engines answer a request beyond their limit with an error. The others cut the list
    # themselves.
    depth = min(k, limit) if limit and engine.limit_error else k
    size = _page_size(engine, depth, is_bounded=limit is not None)
    hits: dict[str, Hit] = {}
    remarks: list[str] = []
    latency_ms, n_empty = 0.0, 0
    window = Window(0, 0, size)
    while window.offset < depth:
        page = engine.fetch_page(client, query, window)
        latency_ms += page.latency_ms
        given = page.hits[: depth - window.offset]
        # Files lose the space around an id, which would make two such ids one.
        ids = [hit["doc_id"].strip() for hit in given]
        if ids and hits.keys() >= set(ids):
            remarks.append(_NOTHING_NEW)
            break
        remarks += [_REPEAT_IN_PAGE] * (len(set(ids)) < len(ids))
        remarks += [_REPEAT_ACROSS_PAGES] * (not hits.keys().isdisjoint(ids))
        for doc_id, hit in zip(ids, given, strict=True):
            hits.setdefault(doc_id, hit)
        offset = window.offset + len(given)
        if offset < k or not page.is_last:
            remarks += page.remarks
        next_size = size if engine.has_numbered_pages else min(size, depth - offset)
        window = Window(window.number + 1, offset, next_size, page.cursor)
        if page.is_last:
            break
        if (n_empty := n_empty + (not given)) > _MOST_EMPTY_PAGES:
            raise SearchError(Cause.REJECTED, "the cursor leads to one empty page after another")
    if window.offset == limit and limit < k:
        remarks.append(
            f"stopped at {limit:,} results, the most that the engine gives."
            f" Raise {engine.limit_name} to reach --k {k}"
        )
    return Answer(list(hits.values()), round(latency_ms, 2), sorted(set(remarks)))


def _page_size(engine: Engine, depth: int, is_bounded: bool) -> int:
    """Returns the largest page size that is allowed, since ties cannot shift within one reply."""
    size = min(filter(None, (depth, engine.search.page_size, engine.largest_page)))
    if is_bounded and engine.has_numbered_pages:
        # The last page must not reach past the limit.
        return next(n for n in range(size, 0, -1) if depth % n == 0)
    return size
