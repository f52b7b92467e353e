"""What the Python API returns for `gate`, `compare` and `estimate`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, cast

import polars as pl

from rankmart.common.settings import GATE_SETTINGS
from rankmart.errors import SettingsError
from rankmart.operations import comparing, preparation
from rankmart.operations.gate import apply_gate
from rankmart.report.gate import overall
from rankmart.warehouse.engine.graph import MODELS
from rankmart.warehouse.location import split_location

Verdict = Literal["pass", "fail", "inconclusive"]
_TYPES = {"string": pl.String, "double": pl.Float64, "boolean": pl.Boolean}


@dataclass(frozen=True)
class GateResult:
    verdict: Verdict
    # The table rankmart__gate.
    rules: pl.DataFrame

    def __bool__(self) -> bool:
        """True only for a pass, so that `assert rankmart.gate()` is safe."""
        return self.verdict == "pass"


@dataclass(frozen=True)
class Comparison:
    # The two evaluations' numbers.
    before: int
    after: int
    # As rankmart__reference_comparisons.
    comparisons: pl.DataFrame
    # The rows of rankmart__reference_deltas that moved most.
    moved: pl.DataFrame


@dataclass(frozen=True)
class Estimate:
    # One row per judge.
    judges: pl.DataFrame
    # None where a price is unknown.
    cost_usd: float | None
    # The settings, such as max_cost, that would stop the judging early.
    over_budget: tuple[str, ...]
    # The share of the top results that would have a label within the budget.
    coverage: float | None = None


def gate(arguments: Mapping[str, Any]) -> GateResult:
    _refuse_others(arguments, "gate", [*GATE_SETTINGS, "suite"])
    rules = apply_gate(arguments)
    return GateResult(cast(Verdict, overall(rules)), _frame("rankmart__gate", rules))


def compare(before: str, after: str, top: int, arguments: Mapping[str, Any]) -> Comparison:
    _refuse_others(arguments, "compare", ["suite", "metric", "metrics", "alpha"])
    compared = comparing.compare(before, after, int(top), arguments)
    return Comparison(
        compared.before["evaluation_number"],
        compared.after["evaluation_number"],
        _frame("rankmart__reference_comparisons", compared.comparisons),
        _frame("rankmart__reference_deltas", compared.moved),
    )


def estimate(arguments: Mapping[str, Any]) -> Estimate:
    judges, limits, coverage = preparation.estimate(arguments)
    costs = [judge.cost_usd for judge in judges]
    total = None if None in costs else sum(cost or 0.0 for cost in costs)
    return Estimate(pl.DataFrame([vars(judge) for judge in judges]), total, tuple(limits), coverage)


def _refuse_others(arguments: Mapping[str, Any], function: str, names: list[str]) -> None:
    """Refuses a setting that shapes scores, since it would seem to apply here but would not."""
    if others := split_location(arguments)[1].keys() - set(names):
        raise SettingsError(f"{function}() does not take {min(others)}. Give it to evaluate().")


def _frame(model: str, rows: list[dict[str, Any]]) -> pl.DataFrame:
    columns = MODELS[model].columns
    return pl.DataFrame(rows, {name: _TYPES.get(kind, pl.Int64) for name, kind in columns.items()})
