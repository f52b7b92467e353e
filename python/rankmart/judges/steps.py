"""The judging Python model: frames in, a frame out."""

import json
import uuid
from datetime import UTC, datetime
from typing import Any

import polars as pl

from rankmart.judges.answers import read_answer
from rankmart.judges.calls import Call
from rankmart.judges.interface import Document, Pair
from rankmart.judges.ledger import open_ledger
from rankmart.judges.specs import make_panel
from rankmart.warehouse.duckdb_connection import DuckDBConnection

_TEXT = ["judge_spec", "judge_name", "judge_kind", "query_id", "doc_id", "content_hash"]
_VOTES = pl.Schema(
    dict.fromkeys(_TEXT, pl.String) | {"grade": pl.Int32, "status": pl.String, "reason": pl.String}
)


def live_votes(settings: pl.DataFrame, pairs: pl.DataFrame, session: Any) -> pl.DataFrame:
    chosen, request = (json.loads(settings[column][0]) for column in ("settings", "request"))
    panel = make_panel(chosen["judge"], "pointwise")
    if not panel:
        return _VOTES.to_frame()
    connection = DuckDBConnection(session.cursor(), request["database"], request["schema"])
    votes = []
    with (
        open_ledger(connection, chosen["ledger_schema"], chosen["ledger"]) as ledger,
        ledger.writing(will_call=True),
    ):
        for row in pairs.iter_rows(named=True):
            fields = json.loads(row["fields"] or "{}", strict=False)
            document = Document(row["title"] or "", row["text"] or "", fields)
            pair = Pair(row["query_text"] or "", row["language"], document)
            for caller in panel:
                judge = {
                    "judge_spec": caller.spec,
                    "judge_name": caller.name,
                    "judge_kind": caller.kind,
                }
                if not pair.query or document == Document():
                    votes.append(row | judge | {"status": "no_text"})
                    continue
                key = caller.cache_key(pair)
                call = ledger.answer(key, chosen["clip_grades"])
                if call is None:
                    answer = read_answer(caller.send(pair).text or "", "pointwise")
                    call = Call(
                        call_id=uuid.uuid4().hex,
                        cache_key=key,
                        called_at=datetime.now(UTC).replace(tzinfo=None),
                        purpose="pointwise",
                        judge_name=caller.name,
                        query_id=row["query_id"],
                        doc_id=row["doc_id"],
                        status="failed" if answer.error else "ok",
                        **answer._asdict(),
                    )
                    ledger.record(call)
                votes.append(row | judge | call.model_dump(include={"grade", "status", "reason"}))
    return pl.DataFrame(votes, _VOTES)
