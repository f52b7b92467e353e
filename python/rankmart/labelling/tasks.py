"""What a rater is shown. That is no system, rank or judge's grade, which would sway them."""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from rankmart.common.formatting import readable_field
from rankmart.errors import SettingsError
from rankmart.warehouse.connection import Connection


class Task(NamedTuple):
    query_id: str
    doc_id: str
    query_text: str | None
    # Those that are not blank, with title and text among them.
    fields: dict[str, str]
    image: str | None
    # In an audit, the code that says how the pair was drawn.
    draw: str | None = None

    @property
    def result(self) -> str:
        lines = (v if k in ("title", "text") else f"{k}: {v}" for k, v in self.fields.items())
        return "\n".join(lines)


def with_texts(
    connection: Connection, pairs: pl.DataFrame, chosen: Sequence[str], image_field: str | None
) -> list[Task]:
    queries = connection.frame(
        f"select query_id, query_text from {connection.ref('rankmart__queries')}"
    )
    docs = connection.frame(f"select * from {connection.ref('rankmart__docs')}")
    rows = pairs.join(queries, on="query_id", how="left", maintain_order="left")
    rows = rows.join(docs, on="doc_id", how="left", maintain_order="left")
    documents = [_fields(*row) for row in rows["title", "text", "fields"].rows()]
    known = {name.lower(): name for fields in documents for name in fields}
    for name in filter(None, [*chosen, image_field]):
        if documents and name.lower() not in known:
            raise SettingsError(
                f"None of these documents has a field {name}. They have: "
                f"{', '.join(known.values()) or 'none'}. Name one, or evaluate with --docs"
                " and --doc-column."
            )
    image_name = known.get((image_field or "").lower(), "")
    names = [known.get(name.lower(), name) for name in chosen]
    return [
        Task(
            query_id,
            doc_id,
            text,
            {name: own[name] for name in names or own if name in own and name != image_name},
            own[image_name] if re.match("(?i)https?://", own.get(image_name, "")) else None,
            *draw,
        )
        for (text, query_id, doc_id, *draw), own in zip(
            rows["query_text", *pairs.columns].rows(), documents, strict=True
        )
    ]


def _fields(title: str | None, text: str | None, others: str | None) -> dict[str, str]:
    fields = {"title": title, "text": text} | json.loads(others or "{}", strict=False)
    return {name: readable_field(value) for name, value in fields.items() if value}
