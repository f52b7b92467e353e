"""PyTerrier's frames, in which docno is the document and docid its offset in one index."""

import polars as pl

from rankmart.inputs.columns import Vocabulary
from rankmart.inputs.known.format import Format
from rankmart.inputs.table import Table


def _offset_column(table: Table, vocabulary: Vocabulary) -> str | None:
    names = {name.lower(): name for name in table.names}
    is_chosen = vocabulary.mapped.get("doc_id", "").lower() in names
    if not {"docid", "docno"} <= names.keys() or is_chosen:
        return None
    offsets = table.rows[names["docid"]].cast(pl.String)
    return names["docid"] if offsets.str.contains(r"^-?[0-9]+(\.0)?$").all() else None


def _read(table: Table, vocabulary: Vocabulary) -> Table:
    table.note(
        "the doc_id is read from 'docno', since in PyTerrier 'docid' is an offset in the index."
        " To use that column anyway, write --column doc_id=docid."
    )
    return table.without([_offset_column(table, vocabulary) or ""])


FRAME = Format("a PyTerrier frame", Table, _offset_column, _read)
