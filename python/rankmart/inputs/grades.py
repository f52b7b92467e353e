"""From labels as written to grades."""

import json
import math
import shlex
from collections.abc import Mapping
from typing import NamedTuple

import polars as pl

from rankmart.errors import SettingsError
from rankmart.inputs.cells import as_text
from rankmart.inputs.columns import name_key
from rankmart.inputs.numbers import to_floats
from rankmart.inputs.options import label_key, parse_grade_map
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


class Scale(NamedTuple):
    """How one file's labels become grades."""

    grade_map: Mapping[str, int]
    # The name under which the map was asked for this input, if it was.
    asked_as: str | None
    may_be_fractional: bool
    # What a message calls the input in --grade-map-for.
    name: str

    def flag(self, entries: str) -> str:
        if self.asked_as:
            return f"--grade-map-for {shlex.quote(f'{self.asked_as}={entries}')}"
        return f"--grade-map {shlex.quote(entries)}"

    @property
    def flag_for_this_input(self) -> str:
        entries = ",".join(f"{label}={grade}" for label, grade in self.grade_map.items())
        return self._replace(asked_as=self.name).flag(entries)


def is_our_sheet(table: Table) -> bool:
    """Only the sheets of `audit` and `queue` have the column searched_for."""
    return "searchedfor" in map(name_key, table.names)


def gold_grades(table: Table, votes: pl.DataFrame, scale: Scale) -> pl.Series:
    """Returns the grades of votes that all have a label. A grade map must cover every label."""
    is_sheet = is_our_sheet(table) and scale.asked_as in (None, "qrels", "audit")
    if is_sheet and (own := _map_of_sheet(table)):
        # The map of today counts if it has every label, so that a change to it reaches the sheet.
        is_covered = {*map(label_key, own)} <= {*map(label_key, scale.grade_map)}
        scale, is_sheet = scale if is_covered else scale._replace(grade_map=own), False
    # A sheet that names no scale holds plain grades, whatever the scale of the other files.
    votes = _with_numbers(table, votes, scale, maps_numbers=not is_sheet)
    _require_numbers(table, votes, scale)
    if is_sheet and scale.grade_map and (row := first_where(votes, _NUMBER > 3)):
        raise table.error(
            f"has the grade {shown(row['grade'])}, but this sheet was graded from 0 to 3, so the"
            " grade map does not apply to it. Correct it, or if the whole sheet is on your scale,"
            f" add {scale.flag_for_this_input}",
            row,
        )
    return _valid(table, votes, "Score it as it is with --fractional-grades, or round it yourself.")


def _map_of_sheet(table: Table) -> dict[str, int]:
    if "scale" not in table.names:
        return {}
    try:
        (text,) = as_text(table.rows["scale"]).drop_nulls().unique().to_list() or ["{}"]
        return parse_grade_map(dict(json.loads(text)))
    except (ValueError, TypeError, SettingsError) as error:
        problem = "the column scale has been changed. Restore its original text in every row."
        raise table.error(problem) from error


def _require_numbers(table: Table, votes: pl.DataFrame, scale: Scale) -> None:
    if row := first_where(votes, _NUMBER.is_null()):
        if scale.grade_map:
            raise table.error(
                f"--grade-map{'-for' * bool(scale.asked_as)} lacks "
                f"{listing(_labels(votes.filter(_NUMBER.is_null())))}. "
                f"Add a grade for each label in the file: {listing(_labels(votes))}. A file on "
                "another scale than the others takes its own map: "
                + _suggestion(votes, scale._replace(asked_as=scale.name)),
                row,
            )
        raise table.error(
            f"the grade {shown(row['grade'])} of {pair_text(row)} is not a number. Correct it, "
            "leave it blank for no label, or give each label a grade with "
            + _suggestion(votes, scale),
            row,
        )


def judge_grades(table: Table, votes: pl.DataFrame, scale: Scale) -> pl.Series:
    """Returns a judge's grades, with null for a failed vote.

    Only this input's own map changes numbers.
    """
    scale = scale._replace(may_be_fractional=False)
    votes = _with_numbers(table, votes, scale, maps_numbers=bool(scale.asked_as))
    grades = _valid(table, votes, "A judge's grades are 0, 1, 2 or 3: round them yourself.")
    if not grades.count():
        way_out = "Check that this is the right file and column."
        if _labels(votes):
            way_out = f"Give each label a grade with {_suggestion(votes, scale)}"
        raise table.error(f"none of its grades is a number. {way_out}")
    if grades.has_nulls():
        unreadable = _labels(votes.filter(grades.is_null()))
        table.note(
            f"counted as failed: {counted(grades.null_count(), 'vote')} with a blank or unreadable "
            f"grade{f' ({listing(unreadable, 5)})' if unreadable else ''}."
        )
    moved = [label_key(k) for k, grade in scale.grade_map.items() if label_key(k) != str(grade)]
    if not scale.asked_as and votes.drop_nulls("value")["label"].is_in(moved).any():
        table.note(
            "--grade-map does not apply to a judge's numbers. If they are on that scale too, add "
            + scale.flag_for_this_input
        )
    return grades


def _with_numbers(
    table: Table, votes: pl.DataFrame, scale: Scale, maps_numbers: bool
) -> pl.DataFrame:
    """Labels and the map's keys are first put into one spelling: 2,0 and ۲ are both 2."""
    values = votes.select("grade", value=to_floats(table, votes, "grade"))
    distinct = values.drop_nulls("grade").unique()
    spelt = [
        label_key(repr(value) if value is not None and math.isfinite(value) else written)
        for written, value in distinct.iter_rows()
    ]
    labels = distinct.with_columns(label=pl.Series(spelt, dtype=pl.String))
    by_key = {label_key(label): grade for label, grade in scale.grade_map.items()}
    numbers = as_numbers(labels, by_key, maps_numbers, scale.may_be_fractional).with_columns(
        pl.when(_NUMBER.is_finite()).then(_NUMBER)
    )
    return votes.join(numbers, on="grade", how="left", maintain_order="left")


def _valid(table: Table, votes: pl.DataFrame, way_out: str) -> pl.Series:
    if row := first_where(votes, _NUMBER.is_not_null() & ~pl.col("is_valid")):
        problem = f"is not a whole number. {way_out}"
        if abs(row["number"]) > 1e9:
            problem = "is too large for a grade. Check the order of the columns."
        raise table.error(f"the grade {shown(row['grade'])} of {pair_text(row)} {problem}", row)
    # Adding zero turns -0.0 into 0.0.
    return (votes["number"] + 0.0).alias("exact_grade")


def _labels(votes: pl.DataFrame) -> list[str]:
    return votes.select(_WRITTEN.drop_nulls().unique().sort()).to_series().to_list()


def _suggestion(votes: pl.DataFrame, scale: Scale) -> str:
    labels = {label_key(label): label for label in _labels(votes)[:12]}
    usual = _USUAL_GRADES | {str(grade): grade for grade in range(4)}
    order = sorted(labels, key=lambda key: -usual.get(key, -1))
    entries = ",".join(f"{labels[key][:40]}={usual.get(key, 'GRADE')}" for key in order)
    return scale.flag(entries)
