"""Random draws with known chances, and the codes by which a sheet records them."""

import math
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from rankmart.common.macros import macro_constant

PAIR = ["query_id", "doc_id"]
KEYS = {"pair": PAIR, "query": ["query_id"]}
# This share of a draw is spread evenly, so that every unit has a chance and means are corrected.
_EVEN_SHARE = 0.3
# A round can be used without the earlier sheets if their units had less than this share of the
# total chance of being drawn.
_NEGLIGIBLE_SHARE = 0.1
_FIELDS = macro_constant("draw_fields")


def draw_code(
    number: int, unit: str, chance: float, n_drawn: int, n_needed_before: int, frame: str
) -> str:
    """Writes the code that the macro draw_field reads."""
    counts = f"{n_drawn:06}-{n_needed_before:06}"
    return f"r{number:03}{unit[0]}-{math.ceil(chance * 1e9):010}-{counts}-{frame}"


def draw_field(name: str) -> pl.Expr:
    """One field of the column `draw`, as text."""
    start, length = _FIELDS[name]
    return pl.col("draw").str.slice(start - 1, length)


def next_round(
    units: pl.DataFrame, budget: int, seed: int, *, number: int, unit: str, frame: str
) -> pl.DataFrame:
    """Draws units with about `budget` pairs in all, and returns their keys and `draw`.

    Each unit has its keys, n_pairs, weight_share, its impact on the comparisons, and is_taken if
    an earlier round has it already.
    """
    units = units.sort(KEYS[unit])
    impacts, weights = (
        units[name].cast(pl.Float64).to_numpy() for name in ("impact", "weight_share")
    )
    claims = (1 - _EVEN_SHARE) * impacts / (impacts.sum() or 1)
    claims += _EVEN_SHARE * weights / weights.sum()
    is_taken = units["is_taken"].to_numpy()
    matters = claims[is_taken].sum() > _NEGLIGIBLE_SHARE * claims.sum()
    chances = _chances(np.where(is_taken, 0, claims), units["n_pairs"].to_numpy(), budget)
    is_drawn = _systematic_sample(chances, np.random.default_rng([seed, 3, number]))
    facts: dict[str, Any] = {"n_drawn": int(is_drawn.sum()), "frame": frame}
    facts["n_needed_before"] = int(is_taken.sum()) if matters else 0
    codes = [draw_code(number, unit, chance, **facts) for chance in chances[is_drawn]]
    drawn = units.filter(is_drawn).select(KEYS[unit])
    return drawn.with_columns(draw=pl.Series(codes, dtype=pl.String))


def _chances(claims: NDArray[np.float64], costs: NDArray[Any], budget: int) -> NDArray[np.float64]:
    """Returns chances in proportion to the claims, at most 1, whose expected cost is the budget."""

    def chances(log_multiple: float) -> NDArray[np.float64]:
        return np.minimum(claims * math.exp(log_multiple), 1)

    low, high = -50.0, 100.0
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if chances(middle) @ costs < budget else (low, middle)
    return chances(high)


def _systematic_sample(
    chances: NDArray[np.float64], generator: np.random.Generator
) -> NDArray[np.bool_]:
    """Draws each unit with its chance, and always about as many as the chances add up to."""
    order = generator.permutation(len(chances))
    ends = np.floor(generator.random() + np.cumsum(chances[order]))
    is_drawn = np.empty(len(chances), dtype=np.bool_)
    is_drawn[order] = np.diff(ends, prepend=0) > 0
    return is_drawn


def shuffled(pairs: pl.DataFrame, seed: int) -> pl.DataFrame:
    """A query's pairs stay together. Whoever stops halfway has graded a random half."""
    mixed = pairs.sort(PAIR).sample(fraction=1, shuffle=True, seed=seed)
    queries = mixed.select(pl.col("query_id").unique().sort().shuffle(seed))
    return queries.join(mixed, "query_id", maintain_order="left_right")
