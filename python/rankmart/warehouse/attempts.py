"""Notes that an evaluation has begun, so that `gate` can tell when it never finished."""

import polars as pl

from rankmart.warehouse.connection import Connection

_ATTEMPTS, _EVALUATIONS = "rankmart_store__attempts", "rankmart__evaluations"
_SCHEMA = pl.Schema({"suite": pl.String, "after_evaluation": pl.Int32})


def note_attempt(connection: Connection, suite: str | None) -> None:
    """Notes an attempt on a suite, or with None on any suite.

    The first evaluation needs no note.
    """
    if not connection.exists(connection.table(_EVALUATIONS)):
        return
    query = f"select max(evaluation_number) from {connection.ref(_EVALUATIONS)}"
    ((last,),) = connection.rows(query).values
    connection.append(
        connection.table(_ATTEMPTS), pl.DataFrame([(suite, last)], _SCHEMA, orient="row")
    )


def has_attempt_after(connection: Connection, suite: str | None, evaluation_number: int) -> bool:
    if not connection.exists(connection.table(_ATTEMPTS)):
        return False
    found = connection.rows(
        f"select suite from {connection.ref(_ATTEMPTS)}"
        f" where after_evaluation >= {evaluation_number}"
    )
    return any(suite is None or own in (None, suite) for (own,) in found.values)
