"""What a run yields, as plain data that can be pickled or turned into JSON."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from rankmart.evals._ranking import Hit

SpanKind = Literal["task", "scorer", "span", "llm"]


@dataclass(frozen=True, kw_only=True)
class Used:
    """What some replies used when their calls were made, in this run or before. None is unknown."""

    input_tokens: int | None
    output_tokens: int | None
    cost_usd: float | None


@dataclass(frozen=True, kw_only=True)
class SpanResult(Used):
    span_number: int
    parent_number: int | None
    span_kind: SpanKind
    span_name: str
    model: str | None
    input: str | None
    output: str | None
    error: str | None
    # None unless it is a call that was sent or answered from the ledger.
    is_cached: bool | None
    start_ms: float
    latency_ms: float


@dataclass(frozen=True, kw_only=True)
class ScoreResult:
    scorer: str
    status: Literal["ok", "error", "declined", "task_failed"]
    value: float | None = None
    reason: str | None = None
    uses_llm: bool = False


@dataclass(frozen=True, kw_only=True)
class TrialResult(Used):
    """One repeat of one case. The latency is the task's; the usage is also its scorers'."""

    eval_name: str
    query_id: str
    repeat_number: int
    case_digest: str
    input: str
    expected: str | None
    output: str | None
    status: Literal["ok", "failed"]
    error: str | None
    ranking: tuple[Hit, ...] | None
    scores: tuple[ScoreResult, ...]
    columns: dict[str, Any]
    column_errors: dict[str, str]
    spans: tuple[SpanResult, ...]
    latency_ms: float
    n_calls: int
    n_cached_calls: int
    # Calls that brought no usable reply, or that a budget held back.
    n_unanswered_calls: int

    @property
    def errors(self) -> dict[str, str]:
        """Returns the errors by what failed: the task, a scorer or a column."""
        found = {"the task": self.error} if self.error else {}
        found |= {f"scorer {s.scorer}": s.reason or "" for s in self.scores if s.status == "error"}
        return found | {f"column {name}": error for name, error in self.column_errors.items()}


@dataclass(frozen=True, kw_only=True)
class Spend(Used):
    """What one run paid for."""

    n_calls: int
    n_over_budget: int


def total_use(parts: Iterable[Any]) -> dict[str, Any]:
    """The fields of `Used`, summed. One unknown part makes its total unknown."""
    listed = list(parts)
    totals = {}
    for name, nothing in (("input_tokens", 0), ("output_tokens", 0), ("cost_usd", 0.0)):
        values = [getattr(part, name) for part in listed]
        totals[name] = None if None in values else sum(values, nothing)
    return totals
