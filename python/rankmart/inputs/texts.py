"""From a table to queries or documents, also where a run or a file of labels carries them."""

import json
from dataclasses import replace

import polars as pl

from rankmart.common.macros import macro_constant
from rankmart.inputs.cells import as_text, by_role, require
from rankmart.inputs.columns import Vocabulary, field_name
from rankmart.inputs.dataset import DOCS, QUERIES, QUERY_FIELDS, Dataset
from rankmart.inputs.numbers import UnclearNumberError, plain_numbers, points_may_be_thousands
from rankmart.inputs.table import PLACE, TOTAL, Table, counted, first_where, shown

_NO_TERMS = macro_constant("missing_terms")
_INTEGER = r"^-?(0|[1-9][0-9]{0,17})$"
_NUMBER = r"^-?(0|[1-9][0-9]{0,17})(\.[0-9]+)?([eE][+-][0-9]{1,2})?$"


def read_queries(table: Table, vocabulary: Vocabulary) -> Dataset:
    roles, _ = vocabulary.resolve(table)
    is_missing = as_text(table.rows[roles.get("query_id") or roles["query_text"]]).is_in(_NO_TERMS)
    if "query_id" not in roles and is_missing.any() and not is_missing.all():
        table.rows = table.rows.filter(~is_missing.fill_null(False))
        table.note("left out the rows that have a placeholder such as (not set) for their query.")
    rows = by_role(table, roles)
    require(table, rows, "query_id")
    if "query_text" not in rows:
        table.note(
            "has no query texts. If it has them by another name, use --column query_text=NAME."
        )
    fields = _other_columns(table, roles)
    fields |= {role: rows[role] for role in ("language", "weight") if role in rows}
    queries = _with_texts(rows, "query_id", ["query_text"])
    keep = _first_of_each(table, rows, [*queries, *fields.values()], "query")
    queries = queries.filter(keep)
    query_fields = _query_fields(
        table, queries["query_id"], {name: values.filter(keep) for name, values in fields.items()}
    )
    _check_no_total(table, rows, query_fields)
    return Dataset(
        queries=queries.sort("query_id"), query_fields=query_fields, notes=tuple(table.notes)
    )


def read_docs(table: Table, vocabulary: Vocabulary) -> Dataset:
    rows, docs = _docs(table, vocabulary)
    if not any(docs[name].count() for name in ("title", "text")):
        table.note("has no titles or texts. Name them with --column title=NAME or text=NAME.")
    keep = _first_of_each(table, rows, docs.get_columns(), "document")
    return Dataset(docs=docs.filter(keep).sort("doc_id"), notes=tuple(table.notes))


def carried_texts(table: Table, rows: pl.DataFrame) -> Dataset:
    """The queries and documents that are described beside results or labels."""
    texts = Dataset()
    if "query_text" in rows:
        queries = _with_texts(rows, "query_id", ["query_text"]).drop_nulls()
        fields = []
        for name in ("information_need", "language"):
            if name in rows:
                values = rows.select("query_id", name).drop_nulls().unique()
                # A value that varies within a query describes its documents.
                if values["query_id"].is_unique().all():
                    fields.append(_query_fields(table, values["query_id"], {name: values[name]}))
        texts = Dataset(
            queries=_fullest(table, queries, "query id").cast(QUERIES),
            query_fields=pl.concat([texts.query_fields, *fields]).sort("query_id", "field"),
        )
    if table.docs:
        _, docs = _docs(table.docs, Vocabulary("docs", {}))
    elif "title" in rows or "text" in rows or "doc_fields" in rows:
        if "doc_fields" in rows:
            rows = rows.with_columns(fields=_carried_fields(table, rows))
        docs = _with_texts(rows.drop_nulls("doc_id"), "doc_id", ["title", "text", "fields"])
    else:
        return texts
    docs = docs.filter(pl.any_horizontal(pl.exclude("doc_id").is_not_null()))
    return replace(texts, docs=_fullest(table, docs, "document").cast(DOCS))


def _carried_fields(table: Table, rows: pl.DataFrame) -> pl.Series:
    """Each doc_fields object, written as a catalogue's other columns are."""
    written = {}
    for text in rows["doc_fields"].drop_nulls().unique(maintain_order=True):
        try:
            fields = json.loads(text, parse_int=str, parse_float=str)
        except ValueError:
            fields = None
        if not isinstance(fields, dict) or not all(isinstance(v, str) for v in fields.values()):
            raise table.error(
                'doc_fields must be an object of texts or numbers, such as {"brand": "Aurvo"}.',
                first_where(rows, pl.col("doc_fields") == text),
            )
        kept = {name: value.replace("\0", "") for name, value in sorted(fields.items())}
        written[text] = json.dumps(kept, ensure_ascii=False)
    return rows["doc_fields"].replace_strict(written, default=None, return_dtype=pl.String)


def _docs(table: Table, vocabulary: Vocabulary) -> tuple[pl.DataFrame, pl.DataFrame]:
    roles, _ = vocabulary.resolve(table)
    rows = by_role(table, roles)
    require(table, rows, "doc_id")
    docs = _with_texts(rows, "doc_id", ["title", "text", "fields"])
    if others := sorted(_other_columns(table, roles).items()):
        names = [name for name, _ in others]
        objects = (
            {name: value for name, value in zip(names, values, strict=True) if value is not None}
            for values in zip(*(_clean(values) for _, values in others), strict=True)
        )
        encoded = [json.dumps(fields, ensure_ascii=False) if fields else None for fields in objects]
        docs = docs.with_columns(fields=pl.Series(encoded, dtype=pl.String))
    return rows, docs


def _clean(text: pl.Series) -> pl.Series:
    # Postgres cannot store NUL, and macOS writes accents as characters of their own.
    return text.str.replace_all("\0", "", literal=True).str.normalize("NFC")


def _with_texts(rows: pl.DataFrame, key: str, names: list[str]) -> pl.DataFrame:
    return rows.select(pl.col(key).cast(pl.String)).with_columns(
        (_clean(rows[name]) if name in rows else pl.lit(None, pl.String)).alias(name)
        for name in names
    )


def _other_columns(table: Table, roles: dict[str, str]) -> dict[str, pl.Series]:
    fields: dict[str, pl.Series] = {}
    for name in table.names:
        if name in roles.values() or not name.strip():
            continue
        field = field_name(name)
        if field in fields:
            raise table.error(f"has two columns that are both named {field!r}. Rename one.")
        fields[field] = as_text(table.rows[name])
    return fields


def _first_of_each(
    table: Table, rows: pl.DataFrame, columns: list[pl.Series], what: str
) -> pl.Series:
    """Returns which rows to keep, given their columns with the id first.

    Repeats must be identical.
    """
    ids = columns[0]
    first = ids.is_first_distinct()
    if not first.all():
        content = pl.DataFrame({str(i): values for i, values in enumerate(columns)})
        new_content = content.select(pl.struct(pl.all()).is_first_distinct()).to_series()
        if row := first_where(rows, new_content & ~first):
            earlier = rows.filter(ids == row[ids.name])[PLACE][0]
            raise table.error(
                f"{what} {shown(row[ids.name])} is also at {table.unit} {earlier}, with other "
                f"values. Keep one row for each {what}.",
                row,
            )
    return first


def _fullest(table: Table, texts: pl.DataFrame, what: str) -> pl.DataFrame:
    """One row for each id, chosen by content so that the order of the rows does not matter."""
    key, *others = texts.columns
    texts = texts.unique()
    if n_varying := texts.filter(pl.col(key).is_duplicated())[key].n_unique():
        table.note(f"the text varies for {counted(n_varying, what)}, so the longest is kept.")
    length = pl.sum_horizontal(pl.col(others).str.len_chars()).cast(pl.Int64)
    return texts.sort(key, -length, *others).unique(key, keep="first", maintain_order=True)


def _query_fields(table: Table, ids: pl.Series, fields: dict[str, pl.Series]) -> pl.DataFrame:
    parts = [QUERY_FIELDS.to_frame()]
    for name, text in fields.items():
        values, value_type = _typed(text, table)
        part = pl.DataFrame({"query_id": ids, "value": values}).drop_nulls()
        part = part.with_columns(field=pl.lit(name), value_type=pl.lit(value_type))
        parts.append(part.select(QUERY_FIELDS.names()))
    return pl.concat(parts).sort("query_id", "field")


def _typed(text: pl.Series, table: Table) -> tuple[pl.Series, str]:
    """A column whose numbers are unclear stays text, and is refused only if it is used as one."""
    try:
        plain = plain_numbers(text, table.semicolons)
    except UnclearNumberError:
        return _clean(text), "text"
    if table.is_delimited and points_may_be_thousands(text, table.semicolons):
        return _clean(text), "text"
    if not plain.str.contains(_NUMBER).all():
        return _clean(text), "text"
    # 12.0 is how pandas writes 12 in a column with gaps.
    whole = plain.str.replace(r"\.0+$", "")
    if whole.str.contains(_INTEGER).all():
        return whole.cast(pl.Int64).cast(pl.String), "integer"
    numbers = as_text(plain.cast(pl.Float64))
    # Versions 1.1 and 1.10 must not become one stratum.
    if numbers.n_unique() < whole.n_unique():
        return _clean(text), "text"
    return numbers, "number"


def _check_no_total(table: Table, rows: pl.DataFrame, fields: pl.DataFrame) -> None:
    """A spreadsheet's total would become a query that outweighs all the others."""
    last = rows.row(-1, named=True)
    if not TOTAL.fullmatch(last["query_id"]):
        return
    value, is_last = pl.col("value").cast(pl.Float64), pl.col("query_id") == last["query_id"]
    total, others = value.filter(is_last).sum(), value.filter(~is_last).sum()
    numeric = fields.filter(pl.col("value_type") != "text")
    if numeric.group_by("field").agg(adds_up=total.is_close(others, rel_tol=1e-3))["adds_up"].any():
        raise table.error("this row is the total of the rows above it. Remove it.", last)
