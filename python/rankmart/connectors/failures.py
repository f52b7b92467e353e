"""Why a request gave no usable results, and what follows from that."""

from enum import Enum, auto


class Cause(Enum):
    # No connection was made. This is retried, and ends a fetch that has had no answer yet.
    UNREACHABLE = auto()
    # The connection closed with no reply. This is retried. If all do so, the URL's scheme may be
    # wrong.
    DROPPED = auto()
    # A timeout, a 429 or a 5xx. Tried again.
    UNAVAILABLE = auto()
    # The engine answered with only a part of its results. Tried again.
    PARTIAL = auto()
    # The query or the settings are at fault. If every query fails like this, it is the settings.
    REJECTED = auto()
    # No query can succeed, as with a wrong key or index. It ends the fetch.
    SETUP = auto()


class SearchError(Exception):
    def __init__(
        self, cause: Cause, problem: str, status: int | None = None, wait: float | None = None
    ) -> None:
        super().__init__(problem)
        self.cause = cause
        self.status = status
        # The seconds that the server asked for before another attempt.
        self.wait = wait
