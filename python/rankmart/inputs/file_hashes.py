"""Hashes files, and remembers the large ones, so that adding a run reads only the new file."""

import hashlib
import os
import re
import time
from contextlib import suppress
from pathlib import Path

from rankmart.common.cache import cache_file
from rankmart.inputs import limits

_LARGE = 16 * limits.MIB
# A file that changed this recently could change again within the same tick of its clock.
_SETTLED_SECONDS = 3


def file_hash(file: Path) -> str:
    state = _state(file)
    note = cache_file("hashes", repr(state)) if state else None
    with suppress(OSError):
        if note and re.fullmatch(rb"[0-9a-f]{64}", known := note.read_bytes()):
            return known.decode()
    with file.open("rb") as content:
        sha = hashlib.file_digest(content, "sha256")
    with suppress(OSError):
        if note and _state(file) == state:
            note.write_text(sha.hexdigest())
    return sha.hexdigest()


def _state(file: Path) -> tuple[object, ...] | None:
    """Returns the facts about a file that any write would change.

    Unlike the other times, ctime cannot be set back. On Windows it means something else, so this
    returns None there.
    """
    found = file.stat()
    is_settled = time.time() - max(found.st_ctime, found.st_mtime) > _SETTLED_SECONDS
    if found.st_size < _LARGE or not is_settled or os.name == "nt":
        return None
    return str(file.resolve()), found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
