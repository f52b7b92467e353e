"""Labels as each query's list of relevant ids, as retrieval and RAG test sets have them."""

import re
from typing import Any

import polars as pl

from rankmart.inputs.cells import as_text
from rankmart.inputs.columns import DOCUMENTS, RELEVANT, Vocabulary, name_key
from rankmart.inputs.formats.records import Record, Records, list_keys, records_table
from rankmart.inputs.known.format import Format
from rankmart.inputs.table import PLACE, Table, listing, refusal, shown

_IRRELEVANT = re.compile(f"(irrelevant|nonrelevant|(hard)?negative){DOCUMENTS}|negids")
_GRADE_LIKE = re.compile(r"relevan|gain|grade|label|rating|judg")


def _lists(record: Record, names: re.Pattern[str]) -> list[str]:
    return [k for k, v in record.items() if isinstance(v, list) and names.fullmatch(name_key(k))]


def _relevant_keys(record: Record, vocabulary: Vocabulary) -> list[str]:
    usual = [key for key in list_keys(record, vocabulary) if isinstance(record[key], list)]
    if mapped := [k for k in usual if name_key(k) == name_key(vocabulary.mapped.get("doc_id", ""))]:
        return mapped
    ids = [key for key in record if name_key(key) == "docids" and isinstance(record[key], list)]
    named = [key for key in _lists(record, RELEVANT) if not _is_marks(record, key)]
    return named or ids or usual


def _is_marks(record: Record, key: str) -> bool:
    """Whether it is a list such as "relevant": [1, 0], beside a list of ids that is as long."""
    marks = [str(mark).lower() for mark in record[key]]
    if name_key(key) != "relevant" or not marks or set(marks) - {*"0123", "true", "false"}:
        return False
    others = (v for k, v in record.items() if re.search("doc|id", k) and isinstance(v, list))
    return any(len(other) == len(marks) for other in others)


def _lacks_grades(record: Record, vocabulary: Vocabulary) -> bool:
    scalars = [key for key, value in record.items() if not isinstance(value, list | dict)]
    roles = vocabulary.candidates(scalars)
    if "grade" in roles and "doc_id" in roles:
        return False
    if any(_is_graded(record[key], vocabulary) for key in list_keys(record, vocabulary)):
        return False
    return any(record[key] for key in _relevant_keys(record, vocabulary))


def _is_graded(items: Any, vocabulary: Vocabulary) -> bool:
    """Whether the generic reader finds labels here, or records that may hold some."""
    if not isinstance(items, list):
        return True
    return any(
        isinstance(item, list)
        or (isinstance(item, dict) and vocabulary.missing(item) != ["query_id", "grade"])
        for item in items[:20]
    )


def _may_be_grade(name: str, value: Any) -> bool:
    return bool(_GRADE_LIKE.search(name.lower())) and not isinstance(value, dict)


def _recognises(records: Records, vocabulary: Vocabulary) -> bool:
    if vocabulary.kind not in ("qrels", "judgments", "pairs"):
        return vocabulary.kind == "queries" and _is_llama_index(records.document)
    as_labels = Vocabulary("qrels", vocabulary.mapped)
    return _is_llama_index(records.document) or records.any_is(
        lambda record: (
            _lacks_grades(record, as_labels)
            and ("id" in record or "query_id" not in as_labels.missing(record))
        )
    )


def _is_llama_index(document: Record) -> bool:
    """sentence-transformers has the same three maps: queries, corpus and relevant_docs."""
    return all(isinstance(document.get(key), dict) for key in ("queries", "relevant_docs"))


def _read(records: Records, vocabulary: Vocabulary) -> Table:
    if _is_llama_index(records.document):
        texts, lists = records.document["queries"], records.document["relevant_docs"]
        by_query = (
            {"query_id": q, "query_text": texts.get(q), "relevant_docs": ids}
            for q, ids in lists.items()
        )
        records = Records(records.label, "query", enumerate(by_query, 1))
    if vocabulary.kind == "queries":
        return records_table(records, vocabulary)
    read_as_one: set[str] = set()

    def with_grades(record: Record) -> Record:
        keys = _relevant_keys(record, vocabulary)
        if len(keys) > 1:
            problem = f"{listing(keys)} could each list the relevant documents. Choose one, as in"
            raise refusal(records.label, f"{problem} --column qrels.doc_id={keys[0]}.")
        labels: list[Record] = []
        for key in keys:
            grades = _grades_beside(record, key, vocabulary, records.label)
            labels += map(_label, record[key], grades or ["1"] * len(record[key]))
            if not grades and not _is_graded_within(record, key, vocabulary, records.label):
                read_as_one.add(key)
        for key, value in record.items():
            if (
                RELEVANT.fullmatch(name_key(key))
                and not isinstance(value, list | None)
                and not keys
            ):
                problem = f"{shown(key)} is a list in some records only. Make it a list in each."
                raise refusal(records.label, problem)
        labels += [_label(item, "0") for key in _lists(record, _IRRELEVANT) for item in record[key]]
        plain = {k: v for k, v in record.items() if not isinstance(v, list)}
        return plain | {"labels": labels}

    table = records_table(records.converted(with_grades), vocabulary)
    if read_as_one and vocabulary.kind != "pairs":
        table.note(f"each id in {listing(sorted(read_as_one))} is read as a label of grade 1.")
    return table


def _is_graded_within(record: Record, key: str, vocabulary: Vocabulary, label: str) -> bool:
    """Returns whether the items have grades.

    It refuses values that may be grades but would be ignored.
    """
    items = [item for item in record[key] if isinstance(item, dict)]
    if items and all("grade" not in vocabulary.missing(item) for item in items):
        return True
    if unread := [k for item in items for k, value in item.items() if _may_be_grade(k, value)]:
        problem = f"{shown(unread[0])} may hold the grades. Rename it, or name it with"
        raise refusal(label, f"{problem} --column grade={unread[0]}.")
    used = [key, *_lists(record, _IRRELEVANT)]
    lists = [k for k, value in record.items() if isinstance(value, list) and k not in used]
    if unread := [k for k in lists if _may_be_grade(k, record[k])]:
        problem = f"lists documents in {shown(key)}, and {shown(unread[0])} has no known grade."
        raise refusal(label, f"{problem} Write one row for each label, with its grade.")
    return False


def _grades_beside(record: Record, key: str, vocabulary: Vocabulary, label: str) -> list[Any]:
    """A second list may hold the grades, in the same order, or one grade may stand for all."""
    others = [k for k, value in record.items() if isinstance(value, list) and k != key]
    names = {
        k: k if name_key(k) == name_key(vocabulary.mapped.get("grade", "")) else k.removesuffix("s")
        for k in others
    }
    found = [
        k for k in others if "grade" in vocabulary.candidates([names[k]]) or _is_marks(record, k)
    ]
    scalars = [k for k, value in record.items() if not isinstance(value, list | dict | None)]
    if not found and (one := vocabulary.candidates(scalars).get("grade")):
        return [record[one[0]]] * len(record[key])
    if len(found) > 1:
        problem = f"{listing(found)} could each hold the grades. Keep one of them."
        raise refusal(label, problem)
    if found and len(record[found[0]]) != len(record[key]):
        problem = f"{shown(key)} and {shown(found[0])} differ in length. Give each id a grade."
        raise refusal(label, problem)
    return record[found[0]] if found else []


def _label(item: Any, grade: Any) -> Record:
    return {"grade": grade} | (item if isinstance(item, dict) else {"doc_id": item})


def _has_ids_alone(table: Table, vocabulary: Vocabulary) -> bool:
    return vocabulary.kind == "qrels" and vocabulary.missing(table.names) == ["grade"]


def _read_cells(table: Table, vocabulary: Vocabulary) -> Table:
    """Reads a table as its JSON would be read. A plural name or brackets mark a list of ids."""
    found = vocabulary.candidates(table.names)
    rows = pl.DataFrame(as_text(table.rows[name]) for name in table.names)
    ids, used = found["doc_id"][0], {name for names in found.values() for name in names}
    lists = [n for n in rows.columns if n == ids or _IRRELEVANT.fullmatch(name_key(n))]
    for name in set(table.names) - used - set(lists):
        cells = rows[name].drop_nulls()
        is_scale = cells.n_unique() in range(2, 8) and (cells.str.len_chars() <= 20).all()
        looks_graded = is_scale or (len(cells) and cells.str.contains(r"^[-\d.,]+$").all())
        if _may_be_grade(name, "") or (looks_graded and not RELEVANT.fullmatch(name_key(ids))):
            raise table.error(f"{vocabulary.missing_text(table.names)} Or remove {shown(name)}.")
    if "grade" in vocabulary.mapped:
        raise table.error(vocabulary.missing_text(table.names))
    if not (name_key(ids).endswith("s") or rows[ids].str.contains(r"^\[.*\]$").all()):
        table.rows = table.rows.with_columns(grade=pl.when(rows[ids].is_not_null()).then(1))
        table.note("has no grades, so each row is read as a label of grade 1.")
        return table
    items = pl.col(lists).str.extract_all(r"""[^\s\[\]'",;|]([^\[\]'",;|\n]*[^\s\[\]'",;|])?""")
    placed = zip(table.rows[PLACE], rows.with_columns(items.fill_null([])).to_dicts(), strict=True)
    return _read(
        Records(table.label, table.unit, placed),
        Vocabulary("qrels", {**vocabulary.mapped, "doc_id": ids}),
    )


LABELS = Format("a file of relevant ids", Records, _recognises, _read, holds="qrels")
IN_CELLS = Format("a table of relevant ids", Table, _has_ids_alone, _read_cells)
