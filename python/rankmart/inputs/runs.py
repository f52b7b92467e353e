"""From a table to ranked runs."""

import shlex
from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from rankmart.inputs.cells import by_role, require, split_by
from rankmart.inputs.columns import FAILED_WORDS, OK_WORDS, Vocabulary
from rankmart.inputs.dataset import LISTS, RESULTS, Dataset
from rankmart.inputs.numbers import checked_floats
from rankmart.inputs.table import PLACE, POSITION, Table, counted, first_where, pair_text, shown
from rankmart.inputs.texts import carried_texts

# The start of the note on rising scores, by which other code recognises that note.
MISRANKED = "the scores contradict"
RISING = "its lists are in rising order of score"
# Scores count as rising if this share of the steps down the lists go up.
_NEARLY_ALL = 0.9
_NO_DOC = pl.col("doc_id").is_null()


def read_runs(table: Table, vocabulary: Vocabulary) -> Iterator[Dataset]:
    roles, _ = vocabulary.resolve(table)
    rows = by_role(table, roles)
    require(table, rows, "query_id")
    rows = rows.with_columns(
        checked_floats(table, rows, name)
        for name in ("score", "rank", "latency_ms", "engine_score")
        if name in rows and not rows[name].dtype.is_integer()
    )
    # The columns as text are no longer needed, and in a large run they are most of the memory.
    table.rows = table.rows.clear()
    # Ranking needs each column in one piece. They are copied one at a time, to save memory.
    columns = (rows.drop_in_place(name) for name in rows.columns)
    rows = pl.DataFrame([each if each.name == PLACE else each.rechunk() for each in columns])
    for name, part in _systems(table, rows):
        system = replace(table, notes=list(table.notes), facts=dict(table.facts))
        results, counts = _ranked(system, part, roles.get("score", "score"))
        if "engine_score" in part and not _has(part, "score"):
            results = _with_engine_scores(results, part)
        lists = _lists(system, part, counts)
        texts = carried_texts(system, part)
        run = replace(texts, part=name, results=results, lists=lists)
        yield replace(run, notes=tuple(system.notes), facts=system.facts)


def _systems(table: Table, rows: pl.DataFrame) -> list[tuple[str | None, pl.DataFrame]]:
    if "system_name" in rows:
        return [*split_by(table, rows, "system_name")]
    if "run_tag" in rows and rows["run_tag"].n_unique() > 1:
        systems = split_by(table, rows, "run_tag")
        _check_last_tag(table, systems)
        return [*systems]
    return [(None, rows)]


def _check_last_tag(table: Table, systems: list[tuple[str, pl.DataFrame]]) -> None:
    """A file that was cut short within its last tag would seem to hold one more system."""
    (usual, usual_rows), (last, rows) = systems[-2:]
    is_variant = usual.startswith(last) or last == usual + "\x1a"
    if is_variant and rows.height == 1 < usual_rows.height:
        raise table.error(
            f"only this row has the tag {shown(last)}, where others have {shown(usual)}. Check"
            " whether the file was cut short, and fix the tag.",
            rows.row(0, named=True),
        )


def _ranked(table: Table, rows: pl.DataFrame, score_name: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    # NumPy is slow to import, and only runs need it.
    from rankmart.inputs.ranking import RepeatedDocumentError, rank_results

    if POSITION in rows:
        _check_one_list_each(table, rows)
    if rows["doc_id"].has_nulls():
        # A row that holds nothing but its query stands for an empty list.
        marks = [pl.col(name).is_not_null() for name in ("score", "rank") if name in rows]
        in_list = pl.col(POSITION) > 0 if POSITION in rows else pl.lit(False)
        rows = rows.filter(pl.any_horizontal(~_NO_DOC, in_list, *marks))
        require(table, rows, "doc_id")
    if rows.is_empty():
        return RESULTS.to_frame(), LISTS.to_frame().drop("status", "latency_ms")
    scores = rows["score"].cast(pl.Float64) if _has(rows, "score") else None
    keys = _sort_keys(table, rows, scores)
    stated = (
        rows["rank"] if _has(rows, "rank") and (_has(rows, "score") or POSITION in rows) else None
    )
    try:
        results, counts = rank_results(rows["query_id"], rows["doc_id"], keys, scores, stated)
    except RepeatedDocumentError as repeat:
        first, second = (
            rows.filter(query_id=repeat.query_id, doc_id=repeat.doc_id).head(2).to_dicts()
        )
        also = f" (also at {table.unit} {first[PLACE]})" * (first[PLACE] != second[PLACE])
        raise table.error(
            f"{pair_text(second)} is listed twice{also}, and would be credited twice. Keep one, "
            f"or if the file holds several systems, {table.way_to_name('system_name')}.",
            second,
        ) from None
    if scores is None and (n_tied := int(counts["n_tied"].sum())):
        table.note(f"{counted(n_tied, 'tied rank')} went by document id, descending.")
    n_misranked = int(counts["n_misranked"].sum())
    way_out = (
        "The highest score goes first. If the scores are distances, keep the order of the ranks"
        f" or the lists by adding --column {shlex.quote(f'engine_score={score_name}')}."
    )
    if scores is not None and (stated is None or n_misranked) and _is_rising(rows):
        code, against = "rising_scores", ""
        if stated is not None or _has(rows, POSITION):
            code, against = "reversed_ranks", ", against their stated order"
        remark = f"{RISING}, as distances are, so each is reversed{against}. {way_out}"
        table.note(remark, order_finding=code)
    elif scores is not None and n_misranked:
        table.note(f"{MISRANKED} {counted(n_misranked, 'stated rank')}. {way_out}")
    elif n_misranked:
        table.note("the stated ranks contradict the order of the lists. The list order is used.")
    return results, counts


def _steps(rows: pl.DataFrame, name: str) -> tuple[int, int]:
    """How often a score rises from one row of a query to the next, and how often it falls."""
    steps = pl.col(name).cast(pl.Float64).diff().over("query_id")
    n_up, n_down = rows.select(up=(steps > 0).sum(), down=(steps < 0).sum()).row(0)
    return n_up, n_down


def _is_rising(rows: pl.DataFrame) -> bool:
    # The first rows settle it for nearly every run.
    n_up, n_down = _steps(rows.head(10_000), "score")
    if n_up >= n_down:
        n_up, n_down = _steps(rows, "score")
    return n_up > max(1, _NEARLY_ALL * (n_up + n_down))


def _with_engine_scores(results: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """Adds the engine's scores, which are stored but do not affect the order."""
    pair = ["query_id", "doc_id"]
    scores = rows.select(*(pl.col(name).cast(RESULTS[name]) for name in pair), score="engine_score")
    joined = results.drop("score").join(scores, on=pair, how="left", maintain_order="left")
    return joined.cast({"score": pl.Float64})


def _has(rows: pl.DataFrame, name: str) -> bool:
    return name in rows and rows[name].count() > 0


def _sort_keys(table: Table, rows: pl.DataFrame, scores: pl.Series | None) -> pl.Series:
    """A number for each result, such that the highest ranks first."""

    def refuse_blank(name: str, blank: pl.Expr) -> None:
        if row := first_where(rows, blank):
            raise table.error(
                f"{pair_text(row)} has no {name}, so its place is unknown. "
                f"Give every result a {name}, or leave the {name}s out altogether.",
                row,
            )

    no_score = pl.col("score").is_null()
    if scores is not None and not scores.has_nulls():
        return scores
    if POSITION in rows:
        list_order = -rows[POSITION].cast(pl.Float64)
        # Results outside a list have no order but that of their scores.
        unlisted = pl.col(POSITION).is_null().any().over("query_id")
        if scores is None:
            refuse_blank("score", unlisted)
        else:
            refuse_blank("score", no_score & (unlisted | ~no_score.all().over("query_id")))
        return list_order if scores is None else scores.fill_null(list_order)
    if "score" in rows and (scores is not None or "rank" not in rows):
        refuse_blank("score", no_score)
    if "rank" in rows:
        refuse_blank("rank", pl.col("rank").is_null())
        if "score" in rows:
            table.note("every score is blank, so results are ordered by rank.")
        return -rows["rank"].cast(pl.Float64)
    if "engine_score" not in rows:
        table.note(
            "has no score or rank column, so results are ranked in the order of the rows. "
            "If it has one under another name, use --column score=NAME or --column rank=NAME."
        )
    elif max(steps := _steps(rows, "engine_score")) < _NEARLY_ALL * sum(steps):
        table.note(
            "has no ranks, so results are ranked in the order of the rows, which differs from the"
            " order of their engine_score. If the scores should decide, sort the rows by them, or"
            " add ranks."
        )
    return -pl.int_range(rows.height, eager=True).cast(pl.Float64)


def _check_one_list_each(table: Table, rows: pl.DataFrame) -> None:
    heads = rows.filter(pl.col(POSITION) <= 1)
    if row := first_where(heads, ~pl.col("query_id").is_first_distinct()):
        raise table.error(
            f"query {shown(row['query_id'])} has a second list of results. Keep one of them.", row
        )


def _lists(table: Table, rows: pl.DataFrame, counts: pl.DataFrame) -> pl.DataFrame:
    if "status" in rows or "error" in rows or "latency_ms" in rows or rows["doc_id"].has_nulls():
        lists = _outcomes(table, rows).join(counts, on="query_id", how="left")
    else:
        lists = counts.with_columns(status=pl.lit("ok"), latency_ms=None)
    lists = lists.with_columns(pl.col("n_results", "n_tied", "n_misranked").fill_null(0))
    return lists.select(LISTS.names()).cast(LISTS).sort("query_id")


def _outcomes(table: Table, rows: pl.DataFrame) -> pl.DataFrame:
    """Each query's status and latency."""
    absent = [name for name in ("status", "error", "latency_ms") if name not in rows]
    rows = rows.with_columns(pl.lit(None, pl.String).alias(name) for name in absent)
    status = pl.col("status").str.to_lowercase()
    # Beside a document, another word describes that document, as "in stock" does.
    if row := first_where(rows, _NO_DOC & ~status.is_in(FAILED_WORDS + OK_WORDS)):
        raise table.error(
            f"query {shown(row['query_id'])} has the unknown status {shown(row['status'])}. "
            'Write "ok" or "failed".',
            row,
        )
    has_error = ~pl.col("error").str.to_lowercase().is_in(["false", "0"])
    failed = status.is_in(FAILED_WORDS).fill_null(_NO_DOC & has_error).fill_null(False)
    rows = rows.with_columns(failed=failed)
    if row := first_where(rows, pl.col("failed") & (~_NO_DOC).any().over("query_id")):
        raise table.error(
            f"query {shown(row['query_id'])} is marked as failed, but has results. "
            "Remove either the mark or the results.",
            row,
        )
    return rows.group_by(pl.col("query_id").cast(pl.String)).agg(
        status=pl.when(pl.col("failed").any()).then(pl.lit("failed")).otherwise(pl.lit("ok")),
        latency_ms=pl.col("latency_ms").cast(pl.Float64).max(),
    )
