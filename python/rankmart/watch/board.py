"""What the screen shows: this round's rows, beside the values of the round before."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from rankmart.watch.messages import Began, Failed, Key, Planned, Ran, Results, Row, Status

# Two routes to one value can differ in the last digit.
_NO_CHANGE = 1e-12


@dataclass
class Board:
    n_rounds: int = 0
    cause: str = ""
    status: str = "starting"
    error: str | None = None
    n_trials: int = 0
    n_ended: int = 0
    ran: Ran | None = None
    rows: dict[Key, Row] = field(default_factory=dict)
    results: Results | None = None
    higher_is_better: dict[str, bool] = field(default_factory=dict)
    # From the last round that was scored, or the last evaluation before the watch.
    _earlier: Mapping[Key, Row] = field(default_factory=dict)
    _earlier_means: Mapping[tuple[str, str], float | None] = field(default_factory=dict)
    # The rows stay up until new ones come, so a syntax error does not empty the screen.
    _is_stale: bool = False

    def take(self, message: Any) -> None:
        match message:
            case Began(changed):
                self.n_rounds, self.status = self.n_rounds + 1, "starting"
                self.cause = ", ".join(file.name for file in changed[:3])
                self.error, self.ran, self._is_stale = None, None, True
            case Status(text):
                self.status = text
            case Planned(n_trials, directions):
                self._clear()
                self.n_trials, self.n_ended, self.status = n_trials, 0, "running"
                self.higher_is_better |= directions
            case Row():
                self.rows[message.key] = message
                self.n_ended += 1
            case Ran():
                self.ran = message
            case Results(is_earlier=True):
                self._remember(message)
            case Results():
                self._clear()
                self._merge(message)
            case Failed(text):
                self.error, self.status = text, "failed"

    def change(self, row: Row, metric: str) -> float | None:
        earlier = self._earlier.get(row.key)
        # An id that now stands for another input has no earlier value.
        if earlier is None or earlier.text != row.text:
            return None
        return _difference(row.values.get(metric), earlier.values.get(metric))

    def mean_change(self, mean: Mapping[str, Any]) -> float | None:
        earlier = self._earlier_means.get((mean["system_name"], mean["metric"]))
        return _difference(mean["mean"], earlier)

    def gain(self, metric: str, change: float | None) -> float:
        """Returns the change, which is above 0 for an improvement whichever way the metric goes."""
        return (change or 0) * (1 if self.higher_is_better.get(metric, True) else -1)

    def is_failure(self, row: Row) -> bool:
        """Returns whether the row raised an error, scored nothing, or got worse."""
        return bool(row.error) or any(
            (value == 0 and self.higher_is_better.get(metric, True))
            or self.gain(metric, self.change(row, metric)) < 0
            for metric, value in row.values.items()
        )

    def matching(self, text: str, failures_only: bool) -> Iterator[Row]:
        """Once a round is scored, errors and the largest changes come first."""
        rows = list(self.rows.values())
        if self.results:
            rows.sort(key=lambda row: (not row.error, -self._movement(row), row.key))
        for row in rows:
            words = [*row.key[:2], row.text, row.error, *row.facts.values()]
            is_found = text.casefold() in "\n".join(filter(None, words)).casefold()
            if is_found and (not failures_only or self.is_failure(row)):
                yield row

    def _movement(self, row: Row) -> float:
        return max((abs(self.change(row, metric) or 0) for metric in row.values), default=0)

    def _clear(self) -> None:
        if self._is_stale:
            if self.results:
                self._remember(self.results)
            self.rows, self.results, self._is_stale = {}, None, False

    def _remember(self, results: Results) -> None:
        self._earlier = {row.key: row for row in results.rows}
        self._earlier_means = {(m["system_name"], m["metric"]): m["mean"] for m in results.means}

    def _merge(self, results: Results) -> None:
        """An eval's rows keep their traces, and gain the ranking metric that SQL worked out."""
        for row in results.rows:
            streamed = self.rows.get(row.key)
            self.rows[row.key] = (
                replace(streamed, values={**row.values, **streamed.values}) if streamed else row
            )
        self.results, self.status = replace(results, rows=list(self.rows.values())), "watching"
        self.higher_is_better |= results.higher_is_better


def _difference(value: float | None, earlier: float | None) -> float | None:
    if value is None or earlier is None:
        return None
    return value - earlier if abs(value - earlier) > _NO_CHANGE else 0
