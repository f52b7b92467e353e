"""The options that shape a judge: what it sees, and how it answers."""

import re
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, field_validator

from rankmart.common.files import read_text

GRADE = "{grade}"


class Shape(BaseModel):
    """The options of a spec that shape a judge. A + separates the items of a list."""

    fields: list[str] = []
    image: str | None = None
    detail: Literal["low", "high", "auto"] | None = None
    # The file's text.
    guidelines: str | None = None
    examples: int = Field(0, ge=0, le=40)
    # Each label with its grade.
    scale: dict[str, int] = {}
    # The form of a reply that is not JSON, with {grade} in it.
    answer: str | None = None

    @field_validator("fields", mode="before")
    @classmethod
    def _names(cls, given: str) -> list[str]:
        return [name.strip().lower() for name in given.split("+")]

    @field_validator("guidelines")
    @classmethod
    def _text(cls, given: str) -> str:
        return read_text(Path(given).expanduser()).strip()

    @field_validator("scale", mode="before")
    @classmethod
    def _labels(cls, given: str) -> dict[str, int]:
        entries = [re.fullmatch(r"\s*(\S.*?)\s*:\s*([0-3])\s*", e) for e in given.split("+")]
        scale = {entry[1]: int(entry[2]) for entry in entries if entry}
        if len({label.lower() for label in scale}) < max(len(entries), 2):
            raise ValueError("write each label once with a grade from 0 to 3, as in yes:3+no:0")
        return scale

    @field_validator("answer")
    @classmethod
    def _form(cls, given: str) -> str:
        if given.count(GRADE) != 1:
            raise ValueError(f"write the form of the reply, as in Score: {GRADE}")
        return given

    def chosen(self) -> dict[str, Any]:
        """Returns only the options that were given, so that a judge without them keeps its cache
        keys.
        """
        return self.model_dump(include=set(Shape.model_fields), exclude_defaults=True)

    def label_of(self, grade: int) -> str | int:
        """The label that is worth most nearly this grade."""
        return (
            min(self.scale, key=lambda label: abs(self.scale[label] - grade))
            if self.scale
            else grade
        )
