"""MTEB's predictions: {subset: {split: {query: {document: score}}}}, beside the model's name."""

from collections import Counter

from rankmart.inputs.columns import Vocabulary
from rankmart.inputs.formats.json_values import entries
from rankmart.inputs.formats.records import Records, records_table
from rankmart.inputs.known.format import Format
from rankmart.inputs.table import Table, listing, refusal, shown

_MODEL = "mteb_model_meta"


def _read(records: Records, vocabulary: Vocabulary) -> Table:
    parts = {
        f"{subset}/{split}": run
        for subset, splits in records.document.items()
        if subset != _MODEL and isinstance(splits, dict)
        for split, run in splits.items()
        if isinstance(run, dict)
    }
    for query_id, n_parts in Counter(q for run in parts.values() for q in run).most_common(1):
        if n_parts > 1:
            raise refusal(
                records.label,
                f"holds several subsets or splits ({listing(parts)}), and the query id "
                f"{shown(query_id)} is in more than one. Keep one of them in the file.",
            )
    lists = ({"query_id": q, "results": docs} for run in parts.values() for q, docs in entries(run))
    table = records_table(Records(records.label, "query", enumerate(lists, 1)), vocabulary)
    if len(parts) > 1:
        table.note(f"its subsets and splits ({listing(parts)}) are read as one run.")
    return table


PREDICTIONS = Format(
    "a file of MTEB's predictions",
    Records,
    lambda records, _: _MODEL in records.document,
    _read,
    holds="runs",
)
