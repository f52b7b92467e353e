"""Reads the trials of the last evaluation back from its tables."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple

from rankmart.errors import InputError, WarehouseError
from rankmart.inputs.table import listing
from rankmart.warehouse.connection import Connection
from rankmart.warehouse.results import Results

Row = dict[str, Any]


class StoredTrial(NamedTuple):
    """Rows of rankmart__cases, rankmart__scores and rankmart__spans."""

    row: Row
    scores: list[Row]
    spans: list[Row]

    @property
    def has_error(self) -> bool:
        return any(span["error"] and span["parent_number"] is None for span in self.spans)


def read_trials(connection: Connection, name: str | None, case: str | None) -> list[StoredTrial]:
    """Reads the trials of one case, one eval or all evals.

    Only a single case has its whole trace.
    """
    results = Results(connection)
    conditions = ["1 = 1"]

    def read(table: str, columns: str = "*", condition: str = "1 = 1") -> list[Row]:
        where = " and ".join([*conditions, condition])
        source = results.ref(f"rankmart__{table}")
        return connection.rows(f"select {columns} from {source} where {where}").records()

    if not read("evals"):
        raise WarehouseError("The last evaluation holds no Python eval. Use `rankmart run` first.")
    for noun, column, wanted in (("eval", "system_name", name), ("case", "query_id", case)):
        if wanted is not None:
            known = sorted(row[column] for row in read("cases", f"distinct {column}"))
            if wanted not in known:
                close = get_close_matches(wanted, known) or known
                raise InputError(f"There is no {noun} {wanted!r}. Try one of: {listing(close)}.")
            conditions.append(f"{column} = {connection.literal(wanted)}")

    def key(row: Row) -> tuple[str, str, int]:
        return row["system_name"], row["query_id"], row["repeat_number"]

    trials = {key(row): StoredTrial(row, [], []) for row in sorted(read("cases"), key=key)}
    for score in sorted(read("scores"), key=lambda row: row["scorer_order"]):
        trials[key(score)].scores.append(score)
    spans = read("spans", condition="parent_number is null" if case is None else "1 = 1")
    for span in sorted(spans, key=lambda row: row["span_number"]):
        trials[key(span)].spans.append(span)
    return list(trials.values())


def graded_outputs(trials: Sequence[StoredTrial]) -> list[Row]:
    """What an LLM scorer gave a score, once for each such scorer."""
    outputs = [
        trial.row | {"scorer": score["scorer"]}
        for trial in trials
        for score in trial.scores
        if score["uses_llm"] and score["value"] is not None
    ]
    if not outputs:
        raise InputError("No LLM scorer graded any of these cases, so there is nothing to check.")
    return outputs
