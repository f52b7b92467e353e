"""From labels as written to whole grades."""

import math
import shlex
from collections.abc import Mapping

import polars as pl

from rankmart.inputs.numbers import to_floats
from rankmart.inputs.options import label_key
from rankmart.inputs.rules import as_numbers
from rankmart.inputs.table import Table, counted, first_where, listing, pair_text, shown

_WRITTEN = pl.col("grade")
_NUMBER = pl.col("number")
# Only for suggestions: what a label is worth is the user's decision.
_USUAL_GRADES = {
    label.replace("_", " "): grade
    for grade, labels in enumerate(
        [
            "i irrelevant not_relevant non-relevant bad poor no n false",
            "c complement partial partly_relevant partially_relevant related fair yes y true",
            "s substitute relevant good",
            "e exact perfect excellent highly_relevant",
        ]
    )
    for label in labels.split()
}


def gold_grades(table: Table, votes: pl.DataFrame, grade_map: Mapping[str, int]) -> pl.Series:
    """The grades of votes that all have a label. A map, if there is one, must cover them all."""
    votes = _with_numbers(table, votes, grade_map, is_gold=True)
    if row := first_where(votes, _NUMBER.is_null()):
        if grade_map:
            raise table.error(
                f"--grade-map lacks {listing(_labels(votes.filter(_NUMBER.is_null())))}. "
                f"Add a grade for each label in the file: {listing(_labels(votes))}.",
                row,
            )
        raise table.error(
            f"the grade {shown(row['grade'])} of {pair_text(row)} is not a number. Correct it, "
            f"leave it blank for no label, or give each label a grade with {_suggestion(votes)}",
            row,
        )
    return _whole(table, votes, "Round the grades yourself, or map each value with --grade-map.")


def judge_grades(table: Table, votes: pl.DataFrame, grade_map: Mapping[str, int]) -> pl.Series:
    """Numbers as they are, other labels by the map, and null for a failed vote."""
    votes = _with_numbers(table, votes, grade_map, is_gold=False)
    grades = _whole(table, votes, "A judge's grades are 0, 1, 2 or 3: round them yourself.")
    if not grades.count():
        way_out = "Check that this is the right file and column."
        if _labels(votes):
            way_out = f"Give each label a grade with {_suggestion(votes)}"
        raise table.error(f"none of its grades is a number. {way_out}")
    if grades.has_nulls():
        unreadable = _labels(votes.filter(grades.is_null()))
        table.note(
            f"counted as failed: {counted(grades.null_count(), 'vote')} with a blank or unreadable "
            f"grade{f' ({listing(unreadable, 5)})' if unreadable else ''}."
        )
    return grades


def _with_numbers(
    table: Table, votes: pl.DataFrame, grade_map: Mapping[str, int], is_gold: bool
) -> pl.DataFrame:
    """Labels and the map's keys are first put into one spelling: 2,0 and ۲ are both 2."""
    values = votes.select("grade", value=to_floats(table, votes, "grade"))
    distinct = values.drop_nulls("grade").unique()
    spelt = [
        label_key(repr(value) if value is not None and math.isfinite(value) else written)
        for written, value in distinct.iter_rows()
    ]
    labels = distinct.select("grade", label=pl.Series(spelt, dtype=pl.String))
    by_key = {label_key(label): grade for label, grade in grade_map.items()}
    numbers = as_numbers(labels, by_key, is_gold).with_columns(
        pl.when(_NUMBER.is_finite()).then(_NUMBER)
    )
    return votes.join(numbers, on="grade", how="left", maintain_order="left")


def _whole(table: Table, votes: pl.DataFrame, way_out: str) -> pl.Series:
    if row := first_where(votes, _NUMBER.is_not_null() & ~pl.col("is_whole")):
        problem = f"is not a whole number. {way_out}"
        if row["number"].is_integer():
            problem = "is too large for a grade. Check the order of the columns."
        raise table.error(f"the grade {shown(row['grade'])} of {pair_text(row)} {problem}", row)
    return votes["number"].cast(pl.Int32).alias("grade")


def _labels(votes: pl.DataFrame) -> list[str]:
    return votes.select(_WRITTEN.drop_nulls().unique().sort()).to_series().to_list()


def _suggestion(votes: pl.DataFrame) -> str:
    labels = {label_key(label): label for label in _labels(votes)[:12]}
    usual = _USUAL_GRADES | {str(grade): grade for grade in range(4)}
    order = sorted(labels, key=lambda key: -usual.get(key, -1))
    entries = ",".join(f"{labels[key][:40]}={usual.get(key, 'GRADE')}" for key in order)
    return f"--grade-map {shlex.quote(entries)}"
