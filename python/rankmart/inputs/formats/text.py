"""Text as a file of UTF-8 with LF, which is what every reader takes."""

import codecs
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import polars as pl

from rankmart.inputs import limits
from rankmart.inputs.table import PLACE, refusal

_GUESSED_AMONG = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1256"]
# Knowing that a file lacks these lets its reader skip work.
_TELLING_CHARACTERS = "\0\r\t\v\f \"'#+,\ufeff"


@dataclass
class TextFile:
    path: Path
    label: str
    is_ascii: bool
    # Which of the telling characters occur.
    holds: set[str]
    # The code page that charset-normalizer has chosen, if the file is not Unicode.
    guess: str | None = None

    def start(self) -> str:
        """The first characters that are not white space."""
        with self.path.open(encoding="utf-8") as file:
            pieces = iter(lambda: file.read(limits.MIB), "")
            return next(filter(None, map(str.lstrip, pieces)), "")[:4096]

    def lines(self) -> Iterator[str]:
        with self.path.open(encoding="utf-8") as file:
            yield from file

    def head(self, n_lines: int) -> list[tuple[int, str]]:
        """The first lines that are not blank, with their numbers."""
        numbered = (
            (n, line.rstrip("\n")) for n, line in enumerate(self.lines(), 1) if line.strip()
        )
        return list(islice(numbered, n_lines))

    def scan(self) -> pl.LazyFrame:
        return pl.scan_lines(self.path, row_index_name=PLACE, row_index_offset=1, glob=False)

    def has_plain_cells(self, separators: str) -> bool:
        """Whether no cell can be padded, quoted, or an id that a spreadsheet has damaged."""
        return self.is_ascii and self.holds <= set(separators)


def read_text(path: Path, label: str, encoding: str | None, scratch: Path) -> TextFile:
    """Returns the file itself if it is plain UTF-8, and else a copy in `scratch`."""
    text, guess = _scanned(path, label), None
    if text and text.holds.isdisjoint("\r\ufeff"):
        return text
    if not (encoding := "utf-8" if text else encoding):
        from charset_normalizer import from_path

        match = from_path(path, steps=50, cp_isolation=_GUESSED_AMONG).best()
        encoding = guess = match.encoding if match else "utf-8"
    try:
        with path.open(encoding=encoding) as source, (scratch / "text").open("wb") as copy:
            # Files that were joined end to end have a BOM at each seam.
            while piece := source.read(limits.MIB):
                copy.write(piece.replace("\ufeff", "").encode())
    except UnicodeError as error:
        way_out = "Save it as UTF-8, or name its encoding, as in --encoding cp1251."
        raise refusal(label, f"is not valid {encoding}. {way_out}") from error
    if not (text := _scanned(scratch / "text", label)):
        raise refusal(label, "holds a NUL byte, so it is damaged or not text. Export it again.")
    return replace(text, guess=None if "utf" in encoding else guess)


def _scanned(path: Path, label: str) -> TextFile | None:
    """Returns None unless the file is UTF-8 text."""
    text = TextFile(path, label, True, set())
    with path.open("rb") as file:
        try:
            for piece in codecs.iterdecode(iter(lambda: file.read(limits.MIB), b""), "utf-8"):
                text.is_ascii &= piece.isascii()
                text.holds.update(mark for mark in _TELLING_CHARACTERS if mark in piece)
        except UnicodeDecodeError:
            return None
    return None if "\0" in text.holds else text
