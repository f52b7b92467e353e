"""Unpacking gzip, bzip2, xz and zip, within the limits."""

import bz2
import gzip
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rankmart.inputs import limits
from rankmart.inputs.table import listing, refusal

_LAYERS = 3
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_OPENERS: dict[bytes, Callable[[Path], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
# Encrypted members raise RuntimeError, and unknown methods its subclass NotImplementedError.
DAMAGE = (
    OSError,
    EOFError,
    ValueError,
    RuntimeError,
    zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
)


def unpack(path: Path, label: str, scratch: Path) -> Path:
    """The path itself, or a file in scratch that holds what was packed in it."""
    packed_size = path.stat().st_size
    for layer in range(_LAYERS + 1):
        try:
            if (stream := _open_packed(path, label, packed_size)) is None:
                return path
            path = scratch / f"layer-{layer}"
            with stream, path.open("wb") as plain:
                while chunk := stream.read(limits.MIB):
                    plain.write(chunk)
                    _check_size(plain.tell(), packed_size, label)
        except DAMAGE as error:
            problem = f"cannot be unpacked ({error}). Copy it again, or unpack it yourself."
            raise refusal(label, problem) from error
    raise refusal(label, f"is compressed more than {_LAYERS} times over. Unpack it yourself.")


def magic_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(8)


def is_parquet(path: Path) -> bool:
    magic = magic_of(path)
    return magic.startswith(b"PAR1") and not magic.decode("latin-1").isprintable()


def is_workbook(path: Path) -> bool:
    """Returns whether a file from `unpack` is a workbook, the only kind of zip that it leaves
    packed.
    """
    return magic_of(path).startswith(_ZIP)


def _open_packed(path: Path, label: str, packed_size: int) -> Any:
    magic = magic_of(path)
    if not magic.startswith(_ZIP):
        return next(
            (open_(path) for mark, open_ in _OPENERS.items() if magic.startswith(mark)), None
        )
    with zipfile.ZipFile(path) as archive:
        _check_size(sum(member.file_size for member in archive.infolist()), packed_size, label)
        if "xl/workbook.xml" in archive.namelist():
            return None
        names = [n for n in archive.namelist() if not re.search(r"(^|/)(\.[^/]|__MACOSX/|$)", n)]
        if len(names) != 1:
            raise refusal(
                label,
                f"the archive must hold one file, but holds {listing(names) or 'none'}. "
                "Unpack it, and name the file or the folder.",
            )
        return archive.open(names[0])


def _check_size(size: int, packed_size: int, label: str) -> None:
    by_ratio = max(limits.UNPACKED_BYTES_AT_ANY_RATIO, packed_size * limits.UNPACKED_RATIO)
    if size > min(by_ratio, limits.UNPACKED_BYTES):
        raise refusal(
            label,
            f"unpacks to more than {limits.size_text(min(by_ratio, limits.UNPACKED_BYTES))}, the"
            " limit for a file of its size. If you expect that, unpack it yourself.",
        )
