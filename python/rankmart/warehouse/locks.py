"""Keeps two rankmart commands on one machine from working on the same thing at once."""

import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from rankmart.common.project import cache_dir
from rankmart.errors import WarehouseError


@contextmanager
def exclusive(thing: str, wait_seconds: float) -> Iterator[None]:
    """The lock file lies in the cache, since the thing's own folder is the user's."""
    name = f"rankmart-{hashlib.sha256(os.fsencode(thing)).hexdigest()[:24]}.lock"
    lock = FileLock((cache_dir() or Path(tempfile.gettempdir())) / name)
    try:
        lock.acquire(timeout=wait_seconds)
    except Timeout as error:
        raise WarehouseError(
            f"Another rankmart command is using {thing}. Try again when it has ended."
        ) from error
    try:
        yield
    finally:
        lock.release()
