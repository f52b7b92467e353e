"""From a table to gold labels or recorded judgments, one row for each vote."""

import math
import shlex
from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from rankmart.inputs.cells import as_text, by_role, require, split_by
from rankmart.inputs.columns import Vocabulary, name_key
from rankmart.inputs.dataset import VOTES, Dataset
from rankmart.inputs.grades import Scale, gold_grades, is_our_sheet, judge_grades
from rankmart.inputs.options import label_key
from rankmart.inputs.rules import conflicting_votes
from rankmart.inputs.table import (
    PLACE,
    TOTAL,
    Table,
    counted,
    first_where,
    listing,
    pair_text,
    shown,
)
from rankmart.inputs.texts import carried_texts

_VOTER = ["query_id", "doc_id", "rater", "is_final"]
_MAYBE_MARKS = ("final", "consensus", "adjudicated")
_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def read_gold(
    table: Table, vocabulary: Vocabulary, scale: Scale, rater: str, is_audit: bool = False
) -> Dataset:
    """Reads gold labels. `rater` is the name for the votes whose rater the file does not name."""
    roles, raters = vocabulary.resolve(table)
    rows = by_role(table, roles)
    if raters and "raters" not in vocabulary.mapped:
        _check_no_other_raters(table, raters, [*roles.values(), *raters])
    votes = _gold_votes(table, rows, roles, raters, vocabulary)
    votes = votes.with_columns(pl.col("rater").replace("", rater))
    if is_audit and (draws := [name for name in table.names if name_key(name) == "draw"]):
        votes = votes.with_columns(draw=as_text(table.rows[draws[0]]).gather(votes["row"]))
    if is_our_sheet(table):
        votes = votes.with_columns(pl.col("grade").replace(["?", "؟"], None))
    labelled = votes.drop_nulls("grade").sort(PLACE, maintain_order=True)
    if labelled.is_empty() and is_our_sheet(table):
        table.note("has no grades yet, so it adds nothing.")
        return Dataset(notes=tuple(table.notes))
    if labelled.is_empty():
        raise table.error("every grade is blank. Check that this is the right file and column.")
    if n_blank := rows.height - labelled["row"].n_unique():
        unsure = " or a ?" if is_our_sheet(table) else ""
        table.note(f"no label comes from {counted(n_blank, 'row')} with a blank grade{unsure}.")
    require(table, labelled, "query_id")
    require(table, labelled, "doc_id")
    labelled = labelled.with_columns(gold_grades(table, labelled, scale))
    _check_no_total(table, labelled, rows.height)
    distinct = labelled
    if labelled.n_unique(["query_id", "doc_id"]) < labelled.height:
        distinct = labelled.unique([*_VOTER, "exact_grade"], keep="first", maintain_order=True)
        _check_one_grade_each(table, distinct)
    if "final_grade" in roles and "final_grade" not in vocabulary.mapped:
        _check_final_is_a_grade(table, distinct, roles["final_grade"])
    texts = carried_texts(table, rows)
    return replace(texts, votes=_stored(distinct), notes=tuple(table.notes))


def read_judgments(table: Table, vocabulary: Vocabulary, scale: Scale) -> Iterator[Dataset]:
    roles, judge_columns = vocabulary.resolve(table)
    rows = by_role(table, roles)
    if judge_columns and "grade" in roles:
        raise table.error(
            f"has grades both in {roles['grade']!r} and in {listing(judge_columns)}. "
            "Choose one with --column grade=NAME, or remove the first."
        )
    if judge_columns and "raters" not in vocabulary.mapped:
        _check_no_other_raters(table, judge_columns, [*roles.values(), *judge_columns])
    if judge_columns:
        # In a judge_name's rows, the columns are that judge's repeated votes.
        rows = pl.concat(
            rows.with_columns(
                grade=as_text(table.rows[name]),
                judge_name=pl.col("judge_name") if "judge_name" in rows else pl.lit(name),
            )
            for name in judge_columns
        )
    votes = rows.filter(pl.any_horizontal(pl.col("doc_id", "grade").is_not_null()))
    require(table, votes, "query_id")
    require(table, votes, "doc_id")
    votes = votes.with_columns(judge_grades(table, votes, scale), rater=pl.lit(""), is_final=False)
    texts = carried_texts(table, rows)
    judges = split_by(table, votes, "judge_name") if "judge_name" in votes else None
    for name, part in judges or [("", votes)]:
        yield replace(texts, part=name or None, votes=_stored(part), notes=tuple(table.notes))


def read_pair_list(table: Table, vocabulary: Vocabulary) -> Dataset:
    roles, _ = vocabulary.resolve(table)
    rows = by_role(table, roles)
    require(table, rows, "query_id")
    require(table, rows, "doc_id")
    pairs = rows.select("query_id", "doc_id").unique()
    pairs = pairs.with_columns(
        rater=pl.lit(""), exact_grade=pl.lit(None, pl.Float64), is_final=False
    )
    return replace(carried_texts(table, rows), votes=_stored(pairs), notes=tuple(table.notes))


def _check_no_total(table: Table, votes: pl.DataFrame, n_rows: int) -> None:
    last = votes.row(-1, named=True)
    if last["row"] == n_rows - 1 > 0 and TOTAL.fullmatch(last["query_id"]):
        others = votes.filter(pl.col("row") < last["row"], rater=last["rater"])["exact_grade"]
        if last["exact_grade"] > 0 and math.isclose(last["exact_grade"], others.sum()):
            raise table.error("this row is the total of the rows above it. Remove it.", last)


def _check_no_other_raters(table: Table, raters: list[str], used: list[str]) -> None:
    """A column under a person's name may stand beside one such as "Judge 1"."""
    known = set(pl.concat(as_text(table.rows[name]) for name in raters).drop_nulls())
    grades = {label_key(label) for label in known} | {"0", "1", "2", "3"}

    def holds_grades(name: str) -> bool:
        labels = as_text(table.rows[name]).drop_nulls().unique()
        return 0 < len(labels) <= 100 and grades.issuperset(map(label_key, labels))

    if others := [name for name in table.names if name not in used and holds_grades(name)]:
        every, these = (
            shlex.quote(f"raters={','.join(names)}") for names in (raters + others, raters)
        )
        doubt = (
            f"{listing(others)} may hold raters' grades, as {listing(raters)} do. Name the raters "
            f"with --column {every}, or with --column {these}."
        )
        # Quepid's export of a book has nothing but a column for each judge after these two.
        is_book = [name.lower() for name in table.names[:2]] == ["query", "docid"]
        if (
            is_book
            and len(used) == 2 + len(raters)
            and not Vocabulary("runs", {}).candidates(others)
        ):
            raise table.error(doubt)
        table.note(doubt)


def _gold_votes(
    table: Table, rows: pl.DataFrame, roles: dict[str, str], raters: list[str], words: Vocabulary
) -> pl.DataFrame:
    pairs = rows.select(PLACE, "query_id", "doc_id").with_row_index("row")

    def votes(
        grades: pl.Series, rater: pl.Expr | pl.Series, final: bool | pl.Series
    ) -> pl.DataFrame:
        return pairs.with_columns(grade=grades, rater=rater, is_final=final)

    parts = [votes(as_text(table.rows[name]), pl.lit(name), False) for name in raters]
    if "final_grade" in roles:
        parts.append(votes(rows["final_grade"], pl.lit(roles["final_grade"]), True))
    # Beside other grades, a column called score is the search engine's.
    may_be_engines = parts and "grade" not in words.mapped
    if "grade" not in roles or (may_be_engines and name_key(roles["grade"]) == "score"):
        return pl.concat(parts)
    if raters and "final_grade" not in roles:
        table.note(
            f"{roles['grade']!r} is taken as the final grade, and overrules {listing(raters)}."
        )
        return pl.concat([*parts, votes(rows["grade"], pl.lit(roles["grade"]), True)])
    rater = rows["rater"].fill_null("") if "rater" in rows else pl.lit("")
    return pl.concat([*parts, votes(rows["grade"], rater, _final_flags(table, rows))])


def _final_flags(table: Table, rows: pl.DataFrame) -> bool | pl.Series:
    if "is_final" not in rows:
        return False
    written = rows["is_final"].str.to_lowercase().fill_null("false")
    if row := first_where(rows, ~written.is_in(list(_FLAGS))):
        raise table.error(f"is_final is {shown(row['is_final'])}. Write true or false.", row)
    return written.replace_strict(_FLAGS)


def _check_final_is_a_grade(table: Table, votes: pl.DataFrame, name: str) -> None:
    """A column with such a name may only mark the rows that were settled."""
    final, others = (votes.filter(is_final=wanted)["exact_grade"] for wanted in (True, False))
    if name_key(name) not in _MAYBE_MARKS or final.is_empty() or others.is_empty():
        return
    if final.is_in([0.0, 1.0]).all() and (others > 1).any():
        raise table.error(
            f"{name!r} holds only 0 and 1, beside higher grades that it would overrule. If it is "
            f"the final grade, say --column final_grade={name}. If it only marks rows, remove it."
        )
    table.note(f"{name!r} is taken as the final grade, and overrules the others.")


def _check_one_grade_each(table: Table, votes: pl.DataFrame) -> None:
    # A pair has one final grade, whoever gave it.
    rater = pl.when(~pl.col("is_final")).then("rater")
    votes = votes.with_columns(rater)
    conflicts = conflicting_votes(votes.select(*_VOTER, "exact_grade"))
    votes = votes.join(conflicts, _VOTER, "semi", nulls_equal=True, maintain_order="left")
    votes = votes.unique([*_VOTER, "exact_grade"], keep="first", maintain_order=True)
    if row := first_where(votes, ~pl.struct(_VOTER).is_first_distinct()):
        same_voter = [pl.col(name).eq_missing(row[name]) for name in _VOTER]
        earlier = votes.filter(*same_voter).row(0, named=True)
        whose = f" from {shown(row['rater'])}" if row["rater"] else ""
        raise table.error(
            f"{pair_text(row)} has two grades{whose}: {row['grade']} here and {earlier['grade']} "
            f"at {table.unit} {earlier[PLACE]}. Keep one, or if they are different people's, "
            f"{table.way_to_name('rater')}.",
            row,
        )


def _stored(votes: pl.DataFrame) -> pl.DataFrame:
    votes = votes.with_columns(grade=(pl.col("exact_grade") + 0.5).floor())
    if "draw" not in votes:
        votes = votes.with_columns(draw=None)
    return votes.select(VOTES.names()).cast(VOTES).sort(VOTES.names())
