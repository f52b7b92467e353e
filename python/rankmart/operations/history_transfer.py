"""Takes evaluations out of one database's history, and into another's."""

from pathlib import Path

from rankmart.common.files import is_database
from rankmart.errors import InputError
from rankmart.operations.history import EVALUATIONS, evaluations
from rankmart.warehouse.connection import Connection
from rankmart.warehouse.duckdb_file import open_file
from rankmart.warehouse.engine.context import macros_on
from rankmart.warehouse.engine.graph import MODELS
from rankmart.warehouse.file_faults import Damage
from rankmart.warehouse.format_version import refuse_newer_format

_INPUTS = "rankmart__history_inputs"
_RANKINGS = "rankmart__history_rankings"
_CONTENTS = [
    f"rankmart__history_{name}" for name in ("rankings", "labels", "queries", "cases", "scores")
]


def import_reference(connection: Connection, name: str, suite: str) -> str:
    """If `name` is a database file, imports its last evaluation of the suite and returns its id."""
    # Any other file may just share its name with a branch.
    if not name.endswith((".duckdb", ".db")) and not is_database(Path(name)):
        return name
    if not Path(name).is_file():
        raise InputError(
            f"There is no file {name}. Make it with `rankmart export --output {name}`."
        )
    try:
        return _import_last(connection, name, suite)
    except Damage as error:
        if error.path != Path(name):
            raise
        raise InputError(
            f"{name} is damaged or is not a database ({error.cause}). Fetch or export it again."
        ) from error


def _import_last(connection: Connection, name: str, suite: str) -> str:
    with open_file(Path(name), read_only=True) as source:
        refuse_newer_format(source, name)
        theirs = [row for row in evaluations(source) if not row["is_imported"]]
        if not theirs:
            raise InputError(f"{name} holds no history. Export it with all of its tables.")
        ids = [row["evaluation_id"] for row in theirs if row["suite"] == suite]
        if not ids:
            suites = ", ".join(sorted({row["suite"] for row in theirs}))
            raise InputError(f"{name} has no evaluation of the suite {suite}. It has: {suites}.")
        evaluation_id: str = ids[-1]
        ours = evaluations(connection)
        if evaluation_id not in {row["evaluation_id"] for row in ours}:
            number = ours[-1]["evaluation_number"] + 1 if ours else 1
            _copy_evaluation(source, connection, evaluation_id, number)
    return evaluation_id


def standalone(connection: Connection, table: str, evaluation_id: str | None = None) -> str:
    """Selects a table's rows as another database needs them, where our store is out of reach."""
    ref = connection.ref
    rows: str = macros_on(connection).rows_in_current_format(ref(table), table)
    if table == _INPUTS:
        columns = ", ".join(name for name in MODELS[table].columns if name != "load_id")
        return f"select {columns}, cast(null as bigint) as load_id from ({rows}) as inputs"
    if table != _RANKINGS or not connection.exists(connection.table("rankmart_store__results")):
        return rows
    runs = (
        f"select fingerprint, min(load_id) as load_id, history_depth from {ref(_INPUTS)} as i"
        f" inner join {ref(EVALUATIONS)} as e on i.evaluation_id = e.evaluation_id"
        " where input_kind = 'runs'"
        + (f" and e.evaluation_id = {connection.literal(evaluation_id)}" if evaluation_id else "")
        + " group by fingerprint, history_depth"
    )
    return (
        f"{rows} union all select fingerprint, query_id, 1, r.rank, doc_id from ({runs}) as runs"
        f" inner join {ref('rankmart_store__lists')} as l on runs.load_id = l.load_id"
        f" inner join {ref('rankmart_store__results')} as r"
        " on l.load_id = r.load_id and l.list_number = r.list_number where r.rank <= history_depth"
    )


def _copy_evaluation(source: Connection, target: Connection, id_: str, number: int) -> None:
    own = f"where evaluation_id = {source.literal(id_)}"
    # The same file may be in our store too, and its results must not count twice.
    apart = "select * replace ('imported ' || fingerprint as fingerprint)"
    with target.transaction():
        for name in _CONTENTS:
            if not source.exists(source.table(name)):
                continue
            rows = source.frame(
                f"{apart} from ({standalone(source, name, id_)})"
                f" where fingerprint in (select fingerprint from {source.ref(_INPUTS)} {own})"
            )
            if target.exists(target.table(name)):
                known = target.frame(f"select distinct fingerprint from {target.ref(name)}")
                rows = rows.join(known, on="fingerprint", how="anti")
            target.append(target.table(name), rows)
        inputs = source.frame(f"{apart} from ({standalone(source, _INPUTS)}) {own}")
        target.append(target.table(_INPUTS), inputs)
        kept = macros_on(source).rows_in_current_format(source.ref(EVALUATIONS), EVALUATIONS)
        row = source.frame(
            f"select * replace ({number} as evaluation_number, true as is_imported)"
            f" from ({kept}) {own}"
        )
        target.append(target.table(EVALUATIONS), row)
