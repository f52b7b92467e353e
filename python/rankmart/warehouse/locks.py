"""Keeps two rankmart commands on one machine from working on the same thing at once."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from rankmart.common.cache import cache_file, digest_of
from rankmart.errors import WarehouseError


@contextmanager
def exclusive(thing: str, wait_seconds: float) -> Iterator[None]:
    """Holds a lock. Its file is in the cache, to keep it out of the user's own folder."""
    file = cache_file("locks", thing) or Path(tempfile.gettempdir(), f"rankmart-{digest_of(thing)}")
    lock = FileLock(file)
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
