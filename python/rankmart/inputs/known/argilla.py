"""Argilla's records, with the responses to each question nested, or flattened into three lists."""

from collections.abc import Iterator
from itertools import zip_longest

from rankmart.inputs.columns import Vocabulary
from rankmart.inputs.formats.records import Record, Records, inner
from rankmart.inputs.known.format import Format, votes_table
from rankmart.inputs.table import Table


def _is_record(record: Record) -> bool:
    is_nested = all(isinstance(record.get(key), dict) for key in ("fields", "responses"))
    return is_nested or any(key.endswith(".responses.users") for key in record)


def _pair(record: Record) -> Record:
    """The record's own id and status say nothing about the pair."""
    own = {k: v for k, v in record.items() if k not in ("id", "status") and "." not in k}
    return own | (record.get("fields") or {}) | (record.get("metadata") or {})


def _votes(record: Record) -> Iterator[Record]:
    found = {
        question: [[inner(each, key) for key in ("value", "user_id", "status")] for each in given]
        for question, given in (record.get("responses") or {}).items()
    }
    for key in (key for key in record if key.endswith(".responses")):
        lists = (record.get(key + ending) or [] for ending in ("", ".users", ".status"))
        found[key.removesuffix(".responses")] = list(map(list, zip_longest(*lists)))
    for question, responses in found.items():
        for grade, rater, status in responses:
            if not isinstance(grade, list | dict | None):
                status = "withdrawn" if status == "draft" else status
                yield {"question": question, "grade": grade, "rater": rater, "status": status}


def _read(records: Records, vocabulary: Vocabulary) -> Table:
    return votes_table(records, vocabulary, _pair, _votes)


RECORDS = Format("an Argilla export", Records, lambda r, _: r.any_is(_is_record), _read, "qrels")
