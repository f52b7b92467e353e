"""From text in any of the usual encodings and line ends to a file of UTF-8 with LF."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import polars as pl

from rankmart.errors import InputError
from rankmart.inputs import limits
from rankmart.inputs.table import PLACE, refusal

_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
# Knowing that a file lacks these lets its reader skip work.
_TELLING_BYTES = b'\0\r\t\v\f "#+,'
_ARABIC_LETTER = re.compile("[\u0621-\u064a\u200cپچژکگہھےںٹڈڑ]")
_FOREIGN_WORD = re.compile(rb"(?=.*[\xc0-\xff])[\x80-\xff]{2,}")
_SAVE_AS_UTF8 = 'Save it as UTF-8 (in Excel, "CSV UTF-8").'


@dataclass
class TextFile:
    path: Path
    label: str
    guessed_encoding: str | None = None
    is_ascii: bool = True
    is_utf8: bool = True
    has_bom: bool = False
    # Which of the telling bytes occur.
    holds: set[str] = field(default_factory=set)
    # Exact only when it spans chunks, as any line near a limit does.
    longest_line: int = 0
    longest_line_offset: int = 0

    def chunks(self) -> Iterator[bytes]:
        with self.path.open("rb") as file:
            while chunk := file.read(limits.MIB):
                yield chunk

    def start(self) -> str:
        """The first characters that are not white space."""
        chunk = next((chunk for chunk in self.chunks() if not chunk.isspace()), b"")
        return chunk.lstrip()[:4096].decode(errors="ignore")

    def lines(self) -> Iterator[str]:
        with self.path.open(encoding="utf-8", newline="\n") as file:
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

    def error_at(self, offset: int, problem: str) -> InputError:
        line = 1
        for chunk in self.chunks():
            line += chunk.count(b"\n", 0, offset)
            if (offset := offset - len(chunk)) <= 0:
                break
        return refusal(self.label, problem, line)

    def check_line_length(self, limit: int | None = None) -> None:
        limit = limit or limits.LINE_BYTES
        if self.longest_line > limit:
            raise self.error_at(
                self.longest_line_offset,
                f"the line is longer than the limit of {limits.size_text(limit)}. "
                "Check that this is the right file, with one record on each line.",
            )


def decode(path: Path, label: str, scratch: Path) -> TextFile:
    text = _survey(path, label)
    start = next(text.chunks(), b"")
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        raise refusal(label, "is an old or password-protected Excel file. Save it as xlsx or CSV.")
    encoding = _declared_encoding(start)
    guessed = None
    if encoding is None:
        _check_no_nul(text)
        encoding = "utf-8"
        if not text.is_utf8:
            encoding = guessed = _windows_encoding(text)
    if encoding != "utf-8" or not text.is_utf8 or text.has_bom or "\r" in text.holds:
        text = _survey(_rewrite(text, encoding, scratch / "decoded"), label)
    _check_no_nul(text)
    text.guessed_encoding = guessed
    return text


def _survey(path: Path, label: str) -> TextFile:
    text = TextFile(path, label)
    utf8 = codecs.getincrementaldecoder("utf-8")()
    offset = line_start = 0
    for chunk in text.chunks():
        text.holds.update(chr(byte) for byte in _TELLING_BYTES if byte in chunk)
        if text.is_utf8 and (not chunk.isascii() or utf8.getstate()[0]):
            text.is_ascii = False
            try:
                text.has_bom |= "\ufeff" in utf8.decode(chunk)
            except UnicodeDecodeError:
                text.is_utf8 = False
        first_end = chunk.find(b"\n")
        length = offset + (len(chunk) if first_end < 0 else first_end) - line_start
        if length > text.longest_line:
            text.longest_line, text.longest_line_offset = length, line_start
        if first_end >= 0:
            line_start = offset + chunk.rfind(b"\n") + 1
        offset += len(chunk)
    text.is_utf8 &= not utf8.getstate()[0]
    return text


def _declared_encoding(start: bytes) -> str | None:
    for bom, encoding in _BOMS.items():
        if start.startswith(bom):
            return encoding
    # Without a BOM, UTF-16 shows in the NUL beside each ASCII character.
    if re.match(rb"([\t-~]\0){4}", start):
        return "utf-16-le"
    return "utf-16-be" if re.match(rb"(\0[\t-~]){4}", start) else None


def _check_no_nul(text: TextFile) -> None:
    if "\0" in text.holds:
        index, chunk = next((i, chunk) for i, chunk in enumerate(text.chunks()) if 0 in chunk)
        raise text.error_at(
            index * limits.MIB + chunk.index(0),
            "holds a NUL byte, so it is damaged or not text. Remove the byte, or save the data as "
            "CSV, TSV, JSON, TREC, Parquet or xlsx.",
        )


def _windows_encoding(text: TextFile) -> str:
    """Windows-1252 or -1256. Any byte is some letter in these, so the words must look right too."""
    sample = b"".join(islice((chunk for chunk in text.chunks() if not chunk.isascii()), 4))
    words = [word for word in re.findall(rb"[A-Za-z\x80-\xff]+", sample) if not word.isascii()]
    # Western words have a few accents among ASCII letters. Other scripts have no ASCII letters.
    foreign = b"".join(word for word in words if _FOREIGN_WORD.fullmatch(word))
    letters = foreign.decode("cp1256")
    is_arabic = len(_ARABIC_LETTER.findall(letters)) >= 0.9 * len(letters) > 0
    # Upper-case Cyrillic lands on Arabic letters too, but never on these common ones.
    if is_arabic and (len(letters) < 20 or re.search("[لمنهوي]", letters)):
        return "Windows-1256"
    has_utf8 = not sample.decode(errors="ignore").isascii()
    unlikely = re.search(rb"[\x81\x83\x88\x8d\x8f\x90\x9d]|[\xc0-\xff]{4}", sample)
    if has_utf8 or unlikely or len(foreign) > 0.02 * sum(map(len, words)):
        raise _undecodable(text, "utf-8", "UTF-8, UTF-16, Windows-1252 or Windows-1256")
    return "Windows-1252"


def _rewrite(text: TextFile, encoding: str, target: Path) -> Path:
    try:
        with text.path.open(encoding=encoding) as source, target.open("wb") as copy:
            # Files that were joined end to end have a BOM at each seam.
            while piece := source.read(limits.MIB):
                copy.write(piece.replace("\ufeff", "").encode())
    except UnicodeError:
        raise _undecodable(text, encoding, f"valid {encoding.upper()}") from None
    return target


def _undecodable(text: TextFile, encoding: str, expected: str) -> InputError:
    problem = f"the text is not {expected}, or mixes encodings. {_SAVE_AS_UTF8}"
    decoder = codecs.getincrementaldecoder(encoding)()
    line = 1
    for chunk in text.chunks():
        try:
            line += decoder.decode(chunk).count("\n")
        except UnicodeDecodeError as error:
            line += error.object[: error.start].decode(encoding, errors="ignore").count("\n")
            break
    return refusal(text.label, problem, line)
