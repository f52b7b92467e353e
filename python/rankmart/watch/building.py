"""What a worker does to score. It stays running between rounds, which saves its start-up time."""

import pickle
import re
import sys
from collections import defaultdict
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from rankmart.common.user_code import is_users_code
from rankmart.errors import WarehouseError
from rankmart.operations.job import Job
from rankmart.report import outline
from rankmart.report.summary import read_summary
from rankmart.report.wording import caution_lines
from rankmart.warehouse import results as tables
from rankmart.warehouse.connection import Connection
from rankmart.watch.messages import Key, Results, Row, Touched, Watched, stamp_of
from rankmart.watch.running import Emit

# The settings that can name a file that the user edits.
_WITH_FILES = ("judge", "pairwise_judge", "price_file")


def read_earlier(emit: Emit, watched: Watched) -> None:
    with suppress(WarehouseError), Job(watched.arguments).target.connect(True) as connection:
        emit(_results(connection, is_earlier=True))


def prepare(emit: Emit) -> None:
    import_module("rankmart.warehouse.engine.runner")


def build(emit: Emit, watched: Watched, evals: bytes | None) -> None:
    job = Job(watched.arguments)
    for name in _WITH_FILES:
        for word in re.split(r"[=,'\[\]]", str(job.settings[name] or "")):
            if stamp := Path(word).suffix and stamp_of(Path(word)):
                emit(Touched(Path(word).resolve(), stamp))
    try:
        with job.target.exclusive():
            if evals is None:
                job.use_only_inputs()
            else:
                job.use_evals(*pickle.loads(evals))
            job.build()
            with job.target.connect(read_only=True) as connection:
                results = _results(connection)
    finally:
        _report_own_judges(emit, [*job.settings["judge"], *job.settings["pairwise_judge"]])
    emit(results)


def ranking(emit: Emit, watched: Watched, key: Key) -> None:
    with Job(watched.arguments).target.connect(read_only=True) as connection:
        system, query_id = (connection.literal(text) for text in key[:2])
        docs = tables.Results(connection).ref("rankmart__docs", "d")
        found = connection.rows(
            "select r.rank, r.doc_id, r.grade, r.label_source, d.title"
            f" from {connection.ref('rankmart__results')} r"
            f" left join {docs} on r.doc_id = d.doc_id"
            f" where system_name = {system} and query_id = {query_id} order by r.rank"
        )
    emit(found.records())


def _report_own_judges(emit: Emit, specs: list[str]) -> None:
    for spec in specs:
        file = getattr(sys.modules.get(spec.partition(":")[0]), "__file__", None)
        if file and is_users_code(Path(file)):
            emit(Touched(Path(file).resolve(), stamp_of(Path(file))))


def _results(connection: Connection, is_earlier: bool = False) -> Results:
    last = tables.Results(connection)
    summary = read_summary(last)

    def read(table: str, columns: str, where: str = "true") -> list[tuple[Any, ...]]:
        source = last.ref(f"rankmart__{table}")
        return connection.rows(f"select {columns} from {source} where {where}").values

    metrics = sorted(read("metrics", "metric_order, metric, family, higher_is_better, is_primary"))
    scorers = [metric for _, metric, family, *_ in metrics if family == "scorer"]
    # One of the ranking metrics is enough to show a change.
    rankings = sorted((m for m in metrics if m[1] not in scorers), key=lambda m: not m[4])
    shown = [m[1] for m in rankings[:1]]

    values: dict[Key, dict[str, float | None]] = defaultdict(dict)
    for metric in shown:
        where = f"metric = {connection.literal(metric)}"
        for system, query_id, value in read("query_metrics", "system_name, query_id, value", where):
            values[Key(system, query_id)][metric] = value
    for *key, scorer, value in read(
        "scores", "system_name, query_id, repeat_number, scorer, value"
    ):
        values[Key(*key)][scorer] = value

    texts = dict(read("queries", "query_id, query_text"))
    lists = {
        Key(system, query_id): ("The engine failed." if is_failed else None, latency_ms)
        for system, query_id, is_failed, latency_ms in read(
            "lists", "system_name, query_id, is_failed, latency_ms"
        )
    }
    rows = [
        Row(key, texts.get(key.query_id), values.get(key, {}), *lists.get(key, ()))
        for key in sorted(lists.keys() | values.keys())
    ]

    compared = {(row["system_name"], row["metric"]): row for row in summary["comparisons"]}
    n_asked = {row["system_name"]: row["n_queries"] for row in summary["coverage"]}
    means = []
    for mean in summary["system_metrics"]:
        if mean["metric"] in shown + scorers:
            comparison = compared.get((mean["system_name"], mean["metric"]), {})
            against = {name: comparison.get(name) for name in ("delta", "p_adjusted", "verdict")}
            means.append(mean | against | {"n_asked": n_asked[mean["system_name"]]})
    gate = summary["gate"]
    return Results(
        means=means,
        rows=rows,
        higher_is_better={metric: is_higher for _, metric, _, is_higher, _ in metrics},
        notes=([f"Gate: {gate['verdict']}."] if gate else [])
        + [row["reason"] for row in outline.gate_rules(summary) if row["verdict"] != "pass"]
        + caution_lines(row for row in outline.cautions(summary) if row["severity"] == "warning"),
        is_earlier=is_earlier,
    )
