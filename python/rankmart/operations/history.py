"""Lists earlier evaluations, and brings one in from another database."""

import re
from pathlib import Path
from typing import Any

from rankmart.errors import InputError, SettingsError, WarehouseError
from rankmart.warehouse.connection import Connection
from rankmart.warehouse.duckdb_connection import text_literal
from rankmart.warehouse.duckdb_file import open_file
from rankmart.warehouse.format_version import EXPORT_MARK, refuse_newer_format

_EVALUATIONS = "rankmart__evaluations"
_INPUTS = "rankmart__history_inputs"
_RANKINGS = "rankmart__history_rankings"
_CONTENTS = [
    f"rankmart__history_{name}" for name in ("rankings", "labels", "queries", "cases", "scores")
]

Record = dict[str, Any]


def evaluations(connection: Connection) -> list[Record]:
    """Oldest first."""
    if not connection.exists(connection.table(_EVALUATIONS)):
        return []
    query = f"select * from {connection.ref(_EVALUATIONS)} order by evaluation_number"
    return connection.rows(query).records()


def with_means(connection: Connection, limit: int) -> list[Record]:
    """The latest evaluations, each with its systems' means on its primary metric."""
    listed = evaluations(connection)[-limit:]
    if not listed:
        raise WarehouseError("There is no history yet. Run `rankmart evaluate` or `build` first.")
    by_id = {row["evaluation_id"]: row | {"means": {}} for row in listed}
    if connection.exists(connection.table("rankmart__history")):
        means = connection.rows(
            "select e.evaluation_id, system_name, mean"
            f" from {connection.ref('rankmart__history')} as h"
            f" inner join {connection.ref(_EVALUATIONS)} as e on h.evaluation_id = e.evaluation_id"
            f" where metric = primary_metric and dimension = 'all'"
            f" and evaluation_number >= {listed[0]['evaluation_number']} order by system_name"
        )
        for evaluation_id, system, mean in means.values:
            by_id[evaluation_id]["means"][system] = mean
    return list(by_id.values())


def kept_scorers(connection: Connection) -> set[str]:
    rows = connection.rows(
        f"select distinct metric from {connection.ref('rankmart__history_scores')}"
    )
    return {name for (name,) in rows.values}


def find_evaluation(connection: Connection, name: str) -> Record:
    """By what the reference setting takes, or `last`. Of several, the latest clean one."""
    name = import_reference(connection, name)
    listed = evaluations(connection)
    own = [row for row in listed if not row["is_imported"]]
    if name == "last":
        found = own[-1:]
    elif name == "previous":
        # The bare dbt build that an evaluation completes has the very same runs.
        found = [r for r in own[:-1] if r["has_statistics"] or not own[-1]["has_statistics"]][-1:]
    elif re.fullmatch("[0-9]{1,6}", name):
        found = [row for row in listed if row["evaluation_number"] == int(name)]
    elif re.fullmatch("[0-9a-f-]{7,}", name.lower()):
        keys = ("git_commit", "evaluation_id")
        found = [r for r in listed if any((r[key] or "").startswith(name.lower()) for key in keys)]
    else:
        found = [row for row in listed if row["git_branch"] == name]
    if not found:
        raise SettingsError(f"The history has no evaluation {name}. `rankmart history` lists them.")
    return ([row for row in found if not row["git_dirty"]] or found)[-1]


def import_reference(connection: Connection, name: str) -> str:
    """If `name` is a database file, adds its last evaluation to the history and returns its id."""
    if not name.endswith((".duckdb", ".db")) and not Path(name).is_file():
        return name
    if not Path(name).is_file():
        raise InputError(
            f"There is no file {name}. Make it with `rankmart export --output {name}`."
        )
    with open_file(Path(name), read_only=True) as source:
        refuse_newer_format(source, name, EXPORT_MARK)
        refuse_newer_format(source, name)
        theirs = [row for row in evaluations(source) if not row["is_imported"]]
        if not theirs:
            raise InputError(f"{name} holds no history. Export it with all of its tables.")
        evaluation_id: str = theirs[-1]["evaluation_id"]
        ours = evaluations(connection)
        if evaluation_id not in {row["evaluation_id"] for row in ours}:
            number = ours[-1]["evaluation_number"] + 1 if ours else 1
            _copy_evaluation(source, connection, evaluation_id, number)
    return evaluation_id


def standalone(connection: Connection, table: str, evaluation_id: str | None = None) -> str:
    """Selects a table's rows as another database needs them, where our store is out of reach."""
    ref = connection.ref
    if table == _INPUTS:
        columns = "evaluation_id, input_kind, input_name, fingerprint, source_file"
        return f"select {columns}, cast(null as bigint) as load_id from {ref(table)}"
    rows = f"select * from {ref(table)}"
    if table != "rankmart__history_rankings" or not connection.exists(
        connection.table("rankmart_store__results")
    ):
        return rows
    runs = (
        f"select fingerprint, min(load_id) as load_id, history_depth from {ref(_INPUTS)} as i"
        f" inner join {ref(_EVALUATIONS)} as e on i.evaluation_id = e.evaluation_id"
        " where input_kind = 'runs'"
        + (f" and e.evaluation_id = {text_literal(evaluation_id)}" if evaluation_id else "")
        + " group by fingerprint, history_depth"
    )
    return (
        f"{rows} union all select fingerprint, query_id, 1, r.rank, doc_id from ({runs}) as runs"
        f" inner join {ref('rankmart_store__lists')} as l on runs.load_id = l.load_id"
        f" inner join {ref('rankmart_store__results')} as r"
        " on l.load_id = r.load_id and l.list_number = r.list_number where r.rank <= history_depth"
    )


def _copy_evaluation(source: Connection, target: Connection, id_: str, number: int) -> None:
    own = f"where evaluation_id = {text_literal(id_)}"
    # The same file may be in our store too, and its results must not count twice.
    apart = "select * replace ('imported ' || fingerprint as fingerprint)"
    with target.transaction():
        for name in _CONTENTS:
            rows = source.frame(
                f"{apart} from ({standalone(source, name, id_)})"
                f" where fingerprint in (select fingerprint from {source.ref(_INPUTS)} {own})"
            )
            if target.exists(target.table(name)):
                kept = target.frame(f"select distinct fingerprint from {target.ref(name)}")
                rows = rows.join(kept, on="fingerprint", how="anti")
            target.append(target.table(name), rows)
        inputs = source.frame(f"{apart} from ({standalone(source, _INPUTS)}) {own}")
        target.append(target.table(_INPUTS), inputs)
        row = source.frame(
            f"select * replace ({number} as evaluation_number, true as is_imported)"
            f" from {source.ref(_EVALUATIONS)} {own}"
        )
        target.append(target.table(_EVALUATIONS), row)
