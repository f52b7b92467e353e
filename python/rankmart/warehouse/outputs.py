"""What Python evals returned in earlier evaluations. The store keeps it until those are pruned."""

from collections.abc import Collection
from typing import NamedTuple

from rankmart.warehouse.connection import Connection


class Output(NamedTuple):
    case_digest: str
    text: str | None


def outputs_of(
    connection: Connection, evaluation_id: str, query_ids: Collection[str]
) -> dict[tuple[str, str], Output]:
    """The first repeat's output or error, by eval and case."""
    trials = connection.table("rankmart_store__trials")
    if not query_ids or not connection.exists(trials):
        return {}
    rows = connection.rows(
        "select input_name, query_id, case_digest, coalesce(trials.output, trials.error)"
        f" from {connection.render(trials)} as trials"
        f" inner join {connection.ref('rankmart__history_inputs')} as inputs"
        " on trials.load_id = inputs.load_id"
        f" where evaluation_id = {connection.literal(evaluation_id)} and repeat_number = 1"
        f" and query_id in ({', '.join(map(connection.literal, query_ids))})"
    )
    return {(name, query_id): Output(*output) for name, query_id, *output in rows.values}
