"""Whether this process is collecting or running evals."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from rankmart.errors import SettingsError

ACTIVITY = threading.Lock()
# While evals run, no wait is longer than this, so that Ctrl-C is noticed.
POLL_SECONDS = 0.05


@contextmanager
def active() -> Iterator[None]:
    if not ACTIVITY.acquire(blocking=False):
        raise SettingsError("Evals are already running. Call evaluate() outside of any task.")
    try:
        yield
    finally:
        ACTIVITY.release()
