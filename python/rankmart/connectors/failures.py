"""Why a request gave no usable results, and what follows from that."""

from enum import Enum, auto


class Cause(Enum):
    # No connection was made. Tried again, and the end of a fetch that has had no answer.
    UNREACHABLE = auto()
    # The connection closed with no reply. Tried again. If all do, the URL's scheme is suspect.
    DROPPED = auto()
    # A timeout, a 429 or a 5xx. Tried again.
    UNAVAILABLE = auto()
    # The engine answered with only a part of its results. Tried again.
    PARTIAL = auto()
    # The query or the settings are at fault. It is the settings if no query fares better.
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
