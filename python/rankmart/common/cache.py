"""The user's cache folder. Everything in it can be made again."""

import hashlib
import os
from pathlib import Path

import platformdirs


def cache_dir() -> Path | None:
    """Returns the cache folder, or None if the user has none that is writable."""
    try:
        # With no home folder, this raises and makes no folder named ~.
        folder = platformdirs.user_cache_path("rankmart", appauthor=False).expanduser()
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, RuntimeError):
        return None
    return folder if os.access(folder, os.W_OK) else None


def cache_file(kind: str, subject: str) -> Path | None:
    """Returns a path in the cache for a note about something, such as one of the user's files."""
    folder = cache_dir()
    if folder is None:
        return None
    try:
        (folder / kind).mkdir(exist_ok=True)
    except OSError:
        return None
    return folder / kind / digest_of(subject)


def digest_of(subject: str) -> str:
    return hashlib.sha256(os.fsencode(subject)).hexdigest()[:32]
