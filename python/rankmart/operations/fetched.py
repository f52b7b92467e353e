"""What `fetch` returns. It stands apart so that the API need not import every connector."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Fetched:
    """How a fetch went."""

    name: str
    n_queries: int
    n_results: int
    median_latency_ms: float | None
    # The cause for each failed query, by its id.
    failures: Mapping[str, str]
    # False when the run was held back. The notes then say why.
    is_saved: bool
    notes: tuple[str, ...]

    @property
    def is_complete(self) -> bool:
        return not self.failures
