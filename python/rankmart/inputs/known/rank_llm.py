"""rank_llm's requests and results: {"query": {"qid", "text"}, "candidates": [...]}.

The candidates keep their order, since a reranker may leave the first stage's scores on them.
"""

from typing import Any

from rankmart.inputs.columns import Vocabulary
from rankmart.inputs.formats.records import Record, Records, records_table
from rankmart.inputs.known.format import Format
from rankmart.inputs.table import Table


def _is_request(record: Record) -> bool:
    return isinstance(record.get("query"), dict) and isinstance(record.get("candidates"), list)


def _result(candidate: Any) -> Any:
    if not isinstance(candidate, dict):
        return candidate
    doc = candidate.get("doc")
    # rank_llm's own corpora have the text under "segment".
    fields = (
        {"text" if k == "segment" else k: v for k, v in doc.items()}
        if type(doc) is dict
        else {"text": doc}
    )
    return {
        "doc_id": candidate.get("docid"),
        "engine_score": candidate.get("score"),
        "fields": fields,
    }


def _as_list(record: Record) -> Record:
    if not _is_request(record):
        return record
    query = {"query_id": record["query"].get("qid"), "query_text": record["query"].get("text")}
    return query | {"results": [_result(candidate) for candidate in record["candidates"]]}


def _read(records: Records, vocabulary: Vocabulary) -> Table:
    table = records_table(records.converted(_as_list), Vocabulary("runs", {}))
    wanted = {"query_id", "query_text", "doc_id", "engine_score", "title", "text", "contents"}
    return table.without(set(table.names) - wanted)


CANDIDATES = Format(
    "a file of rank_llm's candidates",
    Records,
    lambda records, _: records.any_is(_is_request),
    _read,
    holds="runs",
)
