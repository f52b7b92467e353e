"""The user's cache folder. All that lies there can be made again."""

import hashlib
import os
from pathlib import Path


def cache_dir() -> Path | None:
    """None where the user has none that is writable."""
    try:
        folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "rankmart"
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, RuntimeError):
        return None
    return folder if os.access(folder, os.W_OK) else None


def cache_file(kind: str, subject: str) -> Path | None:
    """A place for a note about something, such as a file that lies in the user's own folder."""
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
