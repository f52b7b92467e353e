"""From what the user gave (a path, a folder, standard input, a frame) to named sources."""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO

import polars as pl

from rankmart.errors import InputError
from rankmart.inputs.dataset import Kind
from rankmart.inputs.formats.frames import to_polars

JOINER = " + "
_FOLDER_KINDS = ("runs", "judgments")
_NAMED_KINDS = (*_FOLDER_KINDS, "qrels", "audit")
_ENDINGS = re.compile(
    r"(?<=.)(\.(csv|tsv|tab|txt|json|jsonl|ndjson|parquet|pq|xlsx|xlsm|run|trec|res|qrels?))?"
    r"(\.(gz|gzip|bz2|xz|zip))*$",
    re.IGNORECASE,
)
# Windows and Office hide these by attribute, not by a leading dot.
_HIDDEN = re.compile(r"\.|~\$|thumbs\.db$|desktop\.ini$", re.IGNORECASE)


@dataclass(frozen=True)
class Source:
    """One file or frame, which can be read any number of times."""

    name: str
    # Whether the user gave the name.
    named: bool
    # For messages and provenance: the path as given.
    label: str
    content: Path | pl.DataFrame = field(compare=False, repr=False)
    # Whether it is one of several files in a folder, whose order is only alphabetical.
    is_from_folder: bool = field(default=False, kw_only=True)
    # Holds a pipe's copy, which is deleted with this object.
    spool: tempfile.TemporaryDirectory[str] | None = field(default=None, compare=False, repr=False)
    # The files of a search log, which are read together.
    parts: tuple[tuple[Kind, "Source"], ...] = field(default=(), kw_only=True)

    @property
    def files(self) -> list["Source"]:
        return [source for _, source in self.parts] or [self]

    @property
    def n_bytes(self) -> int:
        contents = (file.content for file in self.files)
        return int(
            sum(c.stat().st_size if isinstance(c, Path) else c.estimated_size() for c in contents)
        )


def as_one(log: list[tuple[Kind, Source]]) -> Source:
    if log[0][0] != "clicks":
        raise InputError("--click-events needs the impressions too. Name them with --clicks.")
    name, label = (JOINER.join(getattr(each, a) for _, each in log) for a in ("name", "label"))
    return replace(log[0][1], name=name, label=label, parts=tuple(log))


def find_sources(kind: Kind, given: object, name: str | None = None) -> list[Source]:
    """The sources in a path, `NAME=PATH`, a folder, `-`, a dict or a frame."""
    if not isinstance(given, str | os.PathLike):
        label = f"the {name or kind} {'dict' if isinstance(given, Mapping) else 'frame'}"
        frame = to_polars(given, label, "score" if kind == "runs" else "grade")
        return [Source(name or kind, bool(name), label, frame)]
    label = os.fsdecode(given)
    if isinstance(given, str) and kind in _NAMED_KINDS and not os.path.lexists(label):
        prefix, _, rest = label.partition("=")
        if prefix.strip() and rest:
            name, label = name or prefix.strip(), rest
    try:
        return _sources_at(kind, label, name)
    except OSError as error:
        raise unreadable(label, error) from error


def unreadable(label: str, error: OSError) -> InputError:
    return InputError(f"{label}: cannot be read ({error.strerror or error}). Check the path.")


def _sources_at(kind: Kind, label: str, name: str | None) -> list[Source]:
    if label == "-":
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("-: nothing is piped to standard input. Pipe a file in, or name one.")
        return [_spooled(sys.stdin.buffer, name or "stdin", bool(name), label)]
    if not label:
        raise InputError(f"The path of the {kind} is empty. Name a file.")
    # The shell leaves a ~ alone after NAME=.
    path = Path(label).expanduser() if label.startswith("~/") else Path(label)
    if path.is_dir():
        return _sources_in_folder(kind, path, label, name)
    if path.is_file():
        return [Source(name or _default_name(path), bool(name), label, path.absolute())]
    with path.open("rb") as pipe:
        return [_spooled(pipe, name or _default_name(path), bool(name), label)]


def _sources_in_folder(kind: Kind, folder: Path, label: str, name: str | None) -> list[Source]:
    if kind not in _FOLDER_KINDS:
        raise InputError(f"{label}: is a folder, but the {kind} come from one file. Name the file.")
    names = sorted(p.name for p in folder.iterdir() if not (p.is_dir() or _HIDDEN.match(p.name)))
    if not names:
        raise InputError(
            f"{label}: the folder holds no files. Name the folder that has the {kind}."
        )
    if name and len(names) > 1:
        raise InputError(
            f"{label}: the name {name!r} cannot be shared by the {len(names)} files in this"
            " folder. Leave the name out, or name each file."
        )
    sources = [source for n in names for source in _sources_at(kind, str(Path(label, n)), name)]
    return [replace(source, is_from_folder=len(names) > 1) for source in sources]


def _spooled(stream: IO[bytes], name: str, named: bool, label: str) -> Source:
    spool = _Spool(prefix="rankmart-")
    path = Path(spool.name, "piped")
    with path.open("wb") as copy:
        shutil.copyfileobj(stream, copy)
    return Source(name, named, label, path, spool)


class _Spool(tempfile.TemporaryDirectory[str]):
    def __del__(self) -> None:
        # The base class cleans up too, but with a ResourceWarning.
        self.cleanup()


def _default_name(path: Path) -> str:
    return _ENDINGS.sub("", path.name, count=1)
