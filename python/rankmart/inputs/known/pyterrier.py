"""PyTerrier's frames, in which docno is the document and docid its offset in one index."""

import polars as pl

from rankmart.inputs.columns import Vocabulary
from rankmart.inputs.known.format import Format
from rankmart.inputs.table import Table


def _is_frame(table: Table, vocabulary: Vocabulary) -> bool:
    if not {"docid", "docno"} <= set(table.names) or "doc_id" in vocabulary.mapped:
        return False
    return table.rows["docid"].cast(pl.String).str.contains(r"^-?[0-9]+(\.0)?$").all()


def _read(table: Table, vocabulary: Vocabulary) -> Table:
    table.note(
        "the doc_id is read from 'docno', since in PyTerrier 'docid' is an offset in the index. "
        "To choose, write --column doc_id=docid."
    )
    return table.without(["docid"])


FRAME = Format("a PyTerrier frame", Table, _is_frame, _read)
