"""What Elasticsearch and OpenSearch answer to _search and _rank_eval.

The hits keep their order, since a sort or a rescore can put a lower score first.
"""

from typing import Any

from rankmart.inputs.columns import FAILED_WORDS, Vocabulary
from rankmart.inputs.formats.json_values import entries
from rankmart.inputs.formats.records import Record, Records, records_table
from rankmart.inputs.known.format import Format
from rankmart.inputs.table import Table, listing, refusal


def _object(value: Any, key: str) -> Record:
    inner = value.get(key) if isinstance(value, dict) else None
    return inner if isinstance(inner, dict) else {}


def _result(hit: Any) -> Any:
    if not isinstance(hit, dict):
        return hit
    return {"engine_score" if key == "_score" else key: value for key, value in hit.items()}


def _has_hits(value: Any) -> bool:
    return isinstance(_object(value, "hits").get("hits"), list)


def _response_in(record: Record) -> Record | None:
    """The record itself, or the object in it, that is an answer to _search."""
    return next(filter(_has_hits, (record, *record.values())), None)


def _has_responses(records: Records, vocabulary: Vocabulary) -> bool:
    """A map from query id to response is recognised once it has been taken apart."""
    if isinstance(several := records.document.get("responses"), list):
        # As _msearch answers. With ids added, these too are recognised later.
        return any(_object(each, "hits") and not _query_of(each, vocabulary) for each in several)
    return records.any_is(
        lambda record: (
            (response := _response_in(record))
            and (response is record or _query_of(record, vocabulary))
        )
    )


def _query_of(record: Record, vocabulary: Vocabulary) -> Record:
    plain = [key for key, value in record.items() if not isinstance(value, list | dict)]
    roles = Vocabulary("runs", vocabulary.mapped).candidates(plain)
    if not roles.keys() & {"query_id", "query_text"} and "id" not in plain:
        return {}
    return {key: record[key] for key in plain if key not in roles.get("status", [])}


def _read_responses(records: Records, vocabulary: Vocabulary) -> Table:
    def as_list(record: Record) -> Record:
        if not (query := _query_of(record, vocabulary)):
            raise refusal(
                records.label,
                "holds a search response that does not say which query it answers. Write one on "
                'each line, as {"query_id": "q1", "response": {...}}.',
            )
        if len(several := [key for key, value in record.items() if _has_hits(value)]) > 1:
            problem = f"has several responses to one query: {listing(several)}."
            raise refusal(records.label, f"{problem} Write a file for each system.")
        if str(record.get("status")).lower() in FAILED_WORDS:
            return query | {"status": "failed"}
        response = _response_in(record)
        if response is None:
            has_error = any(
                isinstance(v, dict) and "error" in v for v in (record, *record.values())
            )
            return query | {"status": "failed"} if has_error else record
        # Hits are missing then, so the list would score too low.
        if response.get("timed_out") or str(_object(response, "_shards").get("failed", 0)) != "0":
            return query | {"status": "failed"}
        results = [_result(hit) for hit in response["hits"]["hits"]]
        return {"latency_ms": response.get("took")} | query | {"results": results}

    return records_table(records.converted(as_list), vocabulary)


def _read_rank_eval(records: Records, vocabulary: Vocabulary) -> Table:
    lists: list[Record] = []
    for query_id, details in entries(_object(records.document, "details")):
        hits = details.get("hits") if isinstance(details, dict) else None
        results = [_result(_object(hit, "hit")) for hit in hits] if isinstance(hits, list) else None
        lists.append({"query_id": query_id, "results": results})
    lists += [{"query_id": q, "status": "failed"} for q in _object(records.document, "failures")]
    return records_table(Records(records.label, "query", enumerate(lists, 1)), vocabulary)


RESPONSES = Format("a file of search responses", Records, _has_responses, _read_responses, "runs")
RANK_EVAL = Format(
    "a response of _rank_eval",
    Records,
    lambda records, _: {"metric_score", "details"} <= records.document.keys(),
    _read_rank_eval,
    holds="runs",
)
