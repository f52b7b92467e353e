"""One row of the ledger, which is also one line of the journal."""

from datetime import datetime
from typing import Annotated, Literal

import polars as pl
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict

from rankmart.common.dates import naive_utc
from rankmart.common.text import storable

Text = Annotated[
    str | None, BeforeValidator(lambda text: storable(text) if isinstance(text, str) else text)
]


class Call(BaseModel):
    model_config = ConfigDict(frozen=True, protected_namespaces=())

    call_id: str
    cache_key: str
    called_at: Annotated[datetime, AfterValidator(naive_utc)]
    invocation_id: Text = None
    purpose: str
    judge_name: Text = None
    endpoint: Text = None
    model: Text = None
    model_version: Text = None
    prompt_version: Text = None
    adaptations: Text = None
    query_id: Text = None
    doc_id: Text = None
    status: Literal["ok", "out_of_range", "failed"]
    grade: int | None = None
    winner: Text = None
    reason: Text = None
    error: Text = None
    reply: Text = None
    input_tokens: int | None = None
    cached_tokens: int | None = None
    output_tokens: int | None = None
    reasoning_tokens: int | None = None
    latency_ms: float | None = None
    cost_usd: float | None = None
    price_source: Text = None
    cache_write_tokens: int | None = None


_TYPES: dict[str, pl.DataType | type[pl.DataType]] = {
    "called_at": pl.Datetime("us"),
    "grade": pl.Int32,
    "latency_ms": pl.Float64,
    "cost_usd": pl.Float64,
}
SCHEMA = pl.Schema(
    {
        name: _TYPES.get(name, pl.Int64 if name.endswith("_tokens") else pl.String)
        for name in Call.model_fields
    }
)


def to_frame(calls: list[Call]) -> pl.DataFrame:
    return pl.DataFrame([call.model_dump() for call in calls], SCHEMA)
