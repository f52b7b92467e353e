"""What a user should know of the lists that were fetched."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

from rankmart.connectors.journal import Journal
from rankmart.connectors.queries import Query
from rankmart.connectors.settings import Search
from rankmart.inputs.table import listing

_FEWEST_TO_SUSPECT = 3


class Summary(NamedTuple):
    n_results: int
    median_latency_ms: float | None
    notes: list[str]


def some_queries(ids: Sequence[str]) -> str:
    return f"{len(ids):,} {'query' if len(ids) == 1 else 'queries'} ({listing(ids, most=3)})"


def summarise(queries: Sequence[Query], journal: Journal, search: Search) -> Summary:
    k = search.k
    remarked: dict[str, list[str]] = defaultdict(list)
    lengths: Counter[int] = Counter()
    unexplained: Counter[int] = Counter()
    latencies = []
    keys: set[str] = set()
    orders: set[int] = set()
    for query in filter(journal.__contains__, queries):
        answer = journal.answer(query)
        for remark in answer.remarks if answer.hits else ["found nothing", *answer.remarks]:
            remarked[remark].append(query.id)
        lengths[len(answer.hits)] += 1
        unexplained[len(answer.hits)] += not answer.remarks
        latencies.append(answer.latency_ms)
        orders.add(hash(tuple(hit["doc_id"] for hit in answer.hits)))
        keys.update(*answer.hits)
    notes = [f"{some_queries(ids)} {remark}." for remark, ids in remarked.items()]
    longest = max(lengths, default=0)
    if 0 < longest < k and unexplained[longest] >= min(_FEWEST_TO_SUSPECT, len(queries)):
        notes.append(
            f"No list is longer than {longest:,}, though --k is {k:,}. If more documents match,"
            " the engine or the request has a limit of its own."
        )
    if longest and len(orders) == 1 and len(latencies) >= _FEWEST_TO_SUSPECT:
        notes.append(
            "Every query got the same list. Check that {query} is where the engine reads it."
        )
    if longest:
        notes += _missing_from_hits(keys, search)
    n_results = sum(length * n for length, n in lengths.items())
    return Summary(n_results, median(latencies) if latencies else None, notes)


def _missing_from_hits(keys: set[str], search: Search) -> Iterator[str]:
    for key, flag, given in (
        ("engine_score", "--score-path", search.score_path),
        ("title", "--title-path", search.title_path),
        ("text", "--text-path", search.text_path),
        ("doc_fields", "--field", ", ".join(search.fields)),
    ):
        if given and key not in keys:
            yield f"No hit has a value for {flag} {given}."
    if keys.isdisjoint(("title", "text")):
        yield (
            "The hits have no title or text. Judges need --title-path and --text-path here, or"
            " a catalogue given as --docs."
        )
