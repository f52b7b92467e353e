"""Each query's values and results, packed for the page's script.

Queries come in order of how far they moved, so whatever a cap cuts off moved least.
"""

import json
import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import polars as pl

from rankmart.common.formatting import readable_field
from rankmart.common.html import embedded
from rankmart.report.records import Record, records
from rankmart.report.summary import Summary
from rankmart.warehouse.outputs import outputs_of
from rankmart.warehouse.results import Results

# Together these hold the page under 15 MB.
MAX_VALUES = 250_000
MAX_BYTES = 10_000_000
_ROWS_A_FETCH = 50_000
_QUERIES_A_FETCH = 1_000
_TEXT_CHARS = 500
_CONTRIBUTIONS = 5
_MISSED_A_QUERY = 10
_DISAGREEMENTS_A_JUDGE = 15
_REASON_CHARS = 1_000


def _size(value: Any) -> int:
    return len(embedded(value).encode())


def read_drilldown(results: Results, summary: Summary) -> Record | None:
    """Arrays go by metric, system and query, in that order. `details` covers the first queries."""
    systems = [row["system_name"] for row in summary["systems"]]
    metrics = [row["metric"] for row in summary["metrics"]]
    if not systems or not summary["evaluation"]["n_queries"]:
        return None

    def table(name: str, columns: str) -> pl.DataFrame:
        return results.connection.frame(f"select {columns} from {results.ref(f'rankmart__{name}')}")

    values = table("query_metrics", "metric, system_name, query_id, value")
    deltas = table("query_deltas", "metric, system_name, query_id, delta, outcome")
    primary = pl.col("metric") == summary["evaluation"]["primary_metric"]
    queries = _by_movement(
        table("queries", "query_id, query_text, language"),
        deltas.filter(primary) if len(systems) > 1 else values.filter(primary),
    ).head(max(1, MAX_VALUES // (len(systems) * len(metrics))))
    places = queries.select("query_id").with_row_index("place")

    def grid(frame: pl.DataFrame, cell: pl.Expr) -> list[list[list[Any]]]:
        parts = frame.partition_by("metric", "system_name", as_dict=True)
        return [
            [
                places.join(parts[metric, system], "query_id", "left", maintain_order="left")
                .select(cell)
                .to_series()
                .to_list()
                if (metric, system) in parts
                else []
                for system in systems
            ]
            for metric in metrics
        ]

    members = (
        table("query_segments", "query_id, dimension, segment")
        .join(places, "query_id")
        .group_by("dimension", "segment")
        .agg(pl.col("place").sort())
        .sort("dimension", "segment")
    )
    outcome = pl.col("outcome").replace_strict({"win": 1, "tie": 0, "loss": -1}, default=None)
    packed = {
        "nQueries": summary["evaluation"]["n_queries"],
        "queries": queries.rows(),
        "segments": members.rows(),
        "values": grid(values, pl.col("value").round(4)),
        "deltas": grid(deltas, pl.col("delta").round(4)),
        "outcomes": [
            ["".join({1: "w", 0: "t", -1: "l"}.get(o, "-") for o in line) for line in of_metric]
            for of_metric in grid(deltas, outcome)
        ],
    }
    details = _Details(results, systems, summary["evaluation"]["pool_depth"])
    return packed | details.within(queries["query_id"].to_list(), MAX_BYTES - _size(packed))


def read_disagreements(results: Results) -> list[Record]:
    """Returns each judge's largest errors, each with a system that shows the pair."""
    rows = records(
        results.connection,
        "select judge_name, place, t.query_id, t.doc_id, gold_grade, judge_grade, query_text,"
        f" title, t.text, reason, system_name from {results.ref('rankmart__disagreements', 't')}"
        " left join (select query_id, doc_id, min(system_name) as system_name"
        f" from {results.ref('rankmart__results', 'r')} group by query_id, doc_id) as shown"
        " on t.query_id = shown.query_id and t.doc_id = shown.doc_id"
        f" where place <= {_DISAGREEMENTS_A_JUDGE} and judge_name <> 'panel' order by place",
    )
    texts = ("query_text", "title", "text", "reason")
    return [row | {name: _shortened(row[name], _TEXT_CHARS) for name in texts} for row in rows]


def read_contributions(results: Results) -> list[Record]:
    """The queries that move each comparison most."""
    return records(
        results.connection,
        "select * from (select metric, system_name, c.query_id, query_text, delta, contribution,"
        " row_number() over (partition by metric, system_name"
        " order by abs(contribution) desc, c.query_id) as place"
        f" from {results.ref('rankmart__query_contributions', 'c')}"
        f" inner join {results.ref('rankmart__queries', 'q')} on c.query_id = q.query_id"
        f" where contribution <> 0) as placed where place <= {_CONTRIBUTIONS} order by place",
    )


def _by_movement(queries: pl.DataFrame, figures: pl.DataFrame) -> pl.DataFrame:
    """Orders the queries by how far they moved.

    The systems take turns, so that each keeps its own largest moves. With no deltas there is only
    one system, and its lowest values come first.
    """
    size = pl.col("delta").abs() if "delta" in figures.columns else -pl.col("value")
    turns = (
        figures.with_columns(size=size)
        .filter(pl.col("size") != 0 if "delta" in figures.columns else pl.lit(True))
        .sort("size", "query_id", descending=[True, False])
        .with_columns(turn=pl.int_range(pl.len()).over("system_name"))
        .group_by("query_id")
        .agg(pl.col("turn").min())
    )
    return (
        queries.join(turns, "query_id", "left")
        .sort("turn", "query_id", nulls_last=True)
        .drop("turn")
    )


def _shown_grade(grade: float | None) -> float | None:
    """Rounds a grade down, so that 1.999 does not look relevant."""
    return (
        None
        if grade is None
        else int(grade)
        if grade % 1 == 0
        else math.floor(100 * grade + 1e-9) / 100
    )


def _shortened(text: str | None, length: int) -> str | None:
    return text if text is None or len(text) <= length else text[:length].rstrip() + "…"


def _fields(fields: str | None) -> str | None:
    given = json.loads(fields or "{}", strict=False)
    described = (f"{name}: {readable_field(value)}" for name, value in given.items() if value)
    return _shortened(" · ".join(described), _TEXT_CHARS) or None


class _Details:
    """Fetches results a batch of queries at a time, and stops when the page is full."""

    def __init__(self, results: Results, systems: list[str], depth: int) -> None:
        self._connection = results.connection
        self._ref = results.ref
        self._systems = systems
        self._previous_id = self._previous_evaluation(results)
        self._batch = max(1, min(_QUERIES_A_FETCH, _ROWS_A_FETCH // (len(systems) * depth)))

    def _previous_evaluation(self, results: Results) -> str | None:
        """Finds the suite's last evaluation that ran an eval of these names again."""
        ref, literal, settings = self._ref, self._connection.literal, results.settings
        found = self._connection.rows(
            f"select e.evaluation_id from {ref('rankmart__evaluations', 'e')}"
            f" inner join {ref('rankmart__history_inputs', 'i')}"
            " on e.evaluation_id = i.evaluation_id"
            f" where coalesce(e.suite, 'default') = {literal(settings['suite'])}"
            f" and input_name in (select system_name from {ref('rankmart__evals')})"
            f" and load_id not in (select coalesce(load_id, 0) from {ref('rankmart__inputs')})"
            " and input_kind = 'runs' order by evaluation_number desc limit 1"
        )
        return next((evaluation_id for (evaluation_id,) in found.values), None)

    def within(self, query_ids: list[str], room: int) -> Record:
        details: list[Record] = []
        docs: dict[str, list[Any]] = {}
        for detail, described in self._each(query_ids):
            new = {doc_id: doc for doc_id, doc in described.items() if doc_id not in docs}
            room -= _size([detail, list(new.values())])
            if room < 0 and details:
                break
            details.append(detail)
            docs |= new
        return {"details": details, "docs": list(docs.values())}

    def _each(self, query_ids: list[str]) -> Iterator[tuple[Record, dict[str, list[Any]]]]:
        for start in range(0, len(query_ids), self._batch):
            yield from self._fetch(query_ids[start : start + self._batch])

    def _fetch(self, query_ids: list[str]) -> Iterator[tuple[Record, dict[str, list[Any]]]]:
        ref, rows = self._ref, self._connection.rows
        chosen = f"query_id in ({', '.join(map(self._connection.literal, query_ids))})"

        def by_query(table: str, columns: str, also: str = "") -> dict[str, list[Any]]:
            found = defaultdict(list)
            source = f"{ref(f'rankmart__{table}', 't')} where {chosen} {also}"
            for query_id, *row in rows(f"select query_id, {columns} from {source}").values:
                found[query_id].append(row)
            return found

        shown = f"select doc_id from {ref('rankmart__results', 'r')}"
        grade = "coalesce(exact_grade, grade)"
        results = by_query("results", f"t.rank, system_name, doc_id, {grade}, label_source")
        votes = by_query(
            "votes",
            "doc_id, judge_name, grade, status, reason",
            f"and exists ({shown} where r.query_id = t.query_id and r.doc_id = t.doc_id)",
        )
        missed = by_query("missed_documents", "grade, doc_id")
        failures = by_query("lists", "system_name", "and is_failed")
        preferences = by_query(
            "pairwise_verdicts", "system_name, judge_name, outcome, status, reason, reason_swapped"
        )
        cases = by_query(
            "cases", "system_name, case_digest, expected, output, error", "and repeat_number = 1"
        )
        earlier = (
            outputs_of(self._connection, self._previous_id, query_ids) if self._previous_id else {}
        )
        docs = {
            doc_id: [
                doc_id,
                _shortened(title, _TEXT_CHARS),
                _shortened(text, _TEXT_CHARS),
                _fields(fields),
            ]
            for doc_id, title, text, fields in rows(
                f"select doc_id, title, substr(t.text, 1, {_TEXT_CHARS + 1}), fields"
                f" from {ref('rankmart__docs', 't')} where doc_id in ({shown} where {chosen})"
            ).values
        }
        for query_id in query_ids:
            detail = self._detail(results[query_id], votes[query_id])
            if best_first := sorted(missed[query_id], reverse=True):
                detail["missed"] = [len(best_first), best_first[:_MISSED_A_QUERY]]
            for (system,) in failures[query_id]:
                detail["lists"][self._systems.index(system)] = None
            for system, digest, *texts in sorted(cases[query_id], key=lambda row: row[0]):
                before = earlier.get((system, query_id))
                if before and before.case_digest == digest and before.text not in texts[1:]:
                    texts.append(before.text)
                detail.setdefault("cases", {})[system] = [
                    _shortened(text, _REASON_CHARS) for text in texts
                ]
            detail["preferences"] = [
                [*row[:4], *(_shortened(reason, _REASON_CHARS) for reason in row[4:])]
                for row in sorted(preferences[query_id], key=lambda row: row[:2])
            ]
            yield detail, {pair[0]: docs[pair[0]] for pair in detail["pairs"] if pair[0] in docs}

    def _detail(self, results: list[Any], votes: list[Any]) -> Record:
        """A document is described once, and each list points at it."""
        pairs = {
            doc_id: [doc_id, _shown_grade(grade), source, []]
            for _, _, doc_id, grade, source in results
        }
        places = {doc_id: place for place, doc_id in enumerate(sorted(pairs))}
        lists: dict[str, list[int]] = {system: [] for system in self._systems}
        for _, system, doc_id, *_ in sorted(results, key=lambda row: row[0]):
            lists[system].append(places[doc_id])
        for doc_id, judge, grade, status, reason in sorted(votes, key=lambda row: row[1]):
            vote = [judge, status if grade is None else grade]
            pairs[doc_id][3].append([*vote, _shortened(reason, _REASON_CHARS)] if reason else vote)
        return {"pairs": [pairs[doc_id] for doc_id in places], "lists": list(lists.values())}
