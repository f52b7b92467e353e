"""The answers that a rater can give, which are the labels that the team already uses."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from rankmart.inputs.options import label_key, parse_grade_map
from rankmart.warehouse.results import Results


class Choice(NamedTuple):
    # What the rater answers, and what the saved file holds.
    label: str
    name: str = ""
    meaning: str = ""

    @property
    def title(self) -> str:
        return f"{self.label} {self.name}".strip()


class Scale(NamedTuple):
    # The lowest grade comes first.
    choices: list[Choice]
    # The grade map as JSON, if the labels need one. It is saved with the grades.
    grade_map: str | None = None


CANNOT_TELL = Choice("?", "Can't tell", "It counts as no grade.")
_FOUR_GRADES = [
    ("Irrelevant", "Of no use to the person who searched."),
    ("Partly relevant", "Related, but not what was asked for."),
    ("Relevant", "A good answer that misses something, or a close substitute."),
    ("Exact", "What was asked for, in every respect."),
]
_TWO_GRADES = [
    ("Not relevant", "It does not answer the search."),
    ("Relevant", "It answers the search."),
]
_ESCI = {
    "e": ("Exact", "What was asked for, in every respect."),
    "s": ("Substitute", "It misses something, but could be used instead."),
    "c": ("Complement", "It could be used together with what was asked for."),
    "i": ("Irrelevant", "Of no use to the person who searched."),
}
_MOST_GRADES = 10


def team_scale(results: Results) -> Scale:
    """Follows the grade map of the last evaluation. Without one, it follows the gold grades."""
    if grade_map := _grade_map(results):
        return Scale(_described(grade_map), json.dumps(grade_map, ensure_ascii=False))
    top = results.settings["top_gold_grade"] or 0
    if top == results.settings["threshold"] == 1:
        return Scale(_described({"0": 0, "1": 1}))
    top = top if 3 < top <= _MOST_GRADES else 3
    return Scale(_described({str(grade): grade for grade in range(top + 1)}))


def _grade_map(results: Results) -> dict[str, int]:
    settings = results.settings["settings"]
    of_gold_files = results.connection.rows(
        f"select grade_map from {results.ref('rankmart__inputs')}"
        " where input_kind = 'qrels' and grade_map is not null order by input_position"
    )
    maps = [
        *(settings["grade_map_for"].get(kind) for kind in ("audit", "qrels")),
        settings["grade_map"],
        *(json.loads(stored) for (stored,) in of_gold_files.values),
    ]
    return parse_grade_map(next(filter(None, maps), {}))


def _described(grade_map: Mapping[str, int]) -> list[Choice]:
    """Of two spellings of one answer, such as y and yes, the rater sees the longer."""

    def is_abbreviation(label: str) -> bool:
        return label.isalpha() and any(
            len(other) > len(label)
            and other.lower().startswith(label.lower())
            and grade == grade_map[label]
            for other, grade in grade_map.items()
        )

    spellings = {label_key(label): label for label in grade_map}.values()
    labels = sorted((s for s in spellings if not is_abbreviation(s)), key=grade_map.__getitem__)
    if {label.lower() for label in labels} == _ESCI.keys():
        labels.sort(key=lambda label: "icse".index(label.lower()))
        return [Choice(label, *_ESCI[label.lower()]) for label in labels]
    grades = sorted(set(grade_map.values()))
    words = {(0, 1): _TWO_GRADES, (0, 1, 2, 3): _FOUR_GRADES}.get(tuple(grades))
    if not words:
        ends = {grades[0]: "Worst", grades[-1]: "Best"}
        words_by_grade = {grade: (ends.get(grade, ""), "") for grade in grades}
    else:
        words_by_grade = dict(zip(grades, words, strict=True))
    # A label that is a word needs no second name.
    return [
        Choice(label, "" if len(label) > 1 and not label.isdigit() else name, meaning)
        for label in labels
        for name, meaning in [words_by_grade[grade_map[label]]]
    ]
