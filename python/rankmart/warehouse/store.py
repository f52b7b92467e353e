"""The tables that keep loaded files. They are only ever appended to.

A load's rows count once its row in `loads` is there, and are scored once a generation of
`selections` names it. Each of those is one insert, so a load is atomic even without transactions.
"""

import json
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from typing import Any, NamedTuple

import polars as pl

from rankmart.inputs.dataset import Dataset, Kind
from rankmart.inputs.sources import JOINER
from rankmart.warehouse.connection import Connection, Table
from rankmart.warehouse.engine.context import macros_on
from rankmart.warehouse.format_version import FORMAT_VERSION

FROM_FOLDER = " folder"

_DATA_TABLES = ("results", "lists", "votes", "queries", "query_fields", "docs")
# These are made with the first load that has rows for them.
_LOG_TABLES = ("logged_results", "logged_searches")
_EVAL_TABLES = ("trials", "scores", "spans", "repeated_results")
_LOADS = pl.Schema(
    {
        "load_id": pl.Int64(),
        "input_kind": pl.String(),
        "digest": pl.String(),
        "part": pl.String(),
        "part_position": pl.Int32(),
        "n_rows": pl.Int64(),
        "notes": pl.String(),
        "grade_map": pl.String(),
        "loaded_at": pl.Datetime("us"),
        "order_finding": pl.String(),
        "data_date": pl.String(),
    }
)
_SELECTIONS = pl.Schema(
    {
        "input_kind": pl.String(),
        "input_name": pl.String(),
        "load_id": pl.Int64(),
        "source_file": pl.String(),
        "selected_by": pl.String(),
        "input_position": pl.Int32(),
        "generation": pl.Int32(),
        "selected_at": pl.Datetime("us"),
        "suite": pl.String(),
    }
)
# The pairs that `audit --budget` drew. In format 2 a round also had rows for those that it did not.
DRAWS = pl.Schema(
    {
        "round_number": pl.Int32,
        "query_id": pl.String,
        "doc_id": pl.String,
        "chance": pl.Float64,
        "is_drawn": pl.Boolean,
        "draw": pl.String,
    }
)


class Load(NamedTuple):
    load_id: int
    part: str | None
    n_rows: int
    notes: tuple[str, ...]


class Selected(NamedTuple):
    """A load under the name that it is scored by."""

    kind: Kind
    name: str
    load_id: int
    source_file: str
    # This is load or evaluate, followed by FROM_FOLDER if its place is only alphabetical.
    selected_by: str

    @property
    def is_added(self) -> bool:
        return self.selected_by.startswith("load")

    @property
    def is_from_folder(self) -> bool:
        return self.selected_by.endswith(FROM_FOLDER)


class Store:
    def __init__(self, connection: Connection, suite: str = "default") -> None:
        """Each suite has its own current inputs. All share the loads."""
        self._connection = connection
        self._suite = suite
        self.exists = connection.exists(self._table("selections"))

    def loading(self) -> AbstractContextManager[None]:
        return self._connection.loading()

    def create(self) -> None:
        if self.exists:
            return
        self._append("versions", pl.DataFrame({"format_version": [FORMAT_VERSION]}).cast(pl.Int32))
        empty = dict(_stored_parts(0, Dataset(), 1))
        if not self._connection.exists(self._table("results")):
            repeating = ("load_id", "list_number")
            self._connection.create_large(self._table("results"), empty["results"], repeating)
        schemas = {name: empty[name].schema for name in _DATA_TABLES}
        # selections is last, because the models take that table as the sign that all are there.
        for name, schema in (schemas | {"loads": _LOADS, "selections": _SELECTIONS}).items():
            self._connection.create(self._table(name), schema)
        self.exists = True

    def find(self, digest: str) -> list[Load]:
        """What the file with this digest held, if it was ever loaded."""
        rows = self._connection.rows(
            f"select load_id, part, n_rows, notes from {self._ref('loads')}"
            f" where digest = '{digest}' order by part_position"
        )
        return [Load(i, part, n, tuple(json.loads(notes))) for i, part, n, notes in rows.values]

    def add(
        self,
        kind: Kind,
        digest: str,
        datasets: Iterable[Dataset],
        grade_map: Mapping[str, int],
        on_stored: Callable[[int], None] = lambda n_rows: None,
    ) -> list[Load]:
        loads, facts = [], []
        for dataset in datasets:
            # The id is random, so that rows left by an interrupted load never join a later one.
            load_id = secrets.randbits(53)
            for name, part in _stored_parts(load_id, dataset, self._connection.rows_at_once):
                if part.height:
                    self._append(name, part)
                    on_stored(part.height)
            main_table = {"runs": "results", "queries": kind, "docs": kind}.get(kind, "votes")
            n_rows = getattr(dataset, main_table).height
            if kind == "clicks":
                n_rows = int(dataset.logged_results["impressions"].sum())
            loads.append(Load(load_id, dataset.part, n_rows, dataset.notes))
            facts.append([dataset.facts.get(name, "") for name in ("order_finding", "data_date")])
        stamp = (json.dumps(dict(grade_map)) if grade_map else None, _now())
        rows = [
            (
                load.load_id,
                kind,
                digest,
                load.part,
                i,
                load.n_rows,
                json.dumps(load.notes),
                *stamp,
                *facts[i],
            )
            for i, load in enumerate(loads)
        ]
        self._append("loads", pl.DataFrame(rows, _LOADS, orient="row"))
        return loads

    def current(self) -> list[Selected]:
        if not self.exists:
            return []
        rows = self._connection.rows(
            "select input_kind, input_name, load_id, source_file, selected_by"
            f" from {self._current_selections()} where load_id is not null"
            f" and suite = {self._connection.literal(self._suite)} order by input_position"
        )
        return [Selected(*row) for row in rows.values]

    def suites(self) -> list[str]:
        """Returns the suites that have current inputs."""
        if not self.exists:
            return []
        query = f"select distinct suite from {self._current_selections()} where load_id is not null"
        return sorted(suite for (suite,) in self._connection.rows(query).values)

    def source_files(self) -> list[str]:
        """The paths of the current inputs of every suite, as they were given."""
        if not self.exists:
            return []
        query = f"select source_file from {self._current_selections()} where load_id is not null"
        paths = [path for (path,) in self._connection.rows(query).values]
        return [*paths, *(part for path in paths if JOINER in path for part in path.split(JOINER))]

    def _current_selections(self) -> str:
        return f"({macros_on(self._connection).current_selections()}) as current_selections"

    def select(self, inputs: Sequence[Selected]) -> None:
        """Makes exactly these the current inputs. Earlier generations keep the older versions."""
        if list(inputs) == self.current():
            return
        stamp = (self._generation() + 1, _now(), self._suite)
        # A generation with no inputs still needs a row, to be the latest.
        entries: Sequence[tuple[object, ...]] = inputs or [(None,) * len(Selected._fields)]
        rows = [(*entry, i, *stamp) for i, entry in enumerate(entries, start=1)]
        self._append("selections", pl.DataFrame(rows, _SELECTIONS, orient="row"))

    def read(self, table: str, load_ids: Iterable[int]) -> pl.DataFrame:
        ids = ", ".join(map(str, load_ids)) or "null"
        return self._connection.frame(f"select * from {self._rows(table)} where load_id in ({ids})")

    def dataset(self, load_id: int, depth: int) -> Dataset:
        """A load as it was read, with its results cut to a depth."""
        names = [
            *_DATA_TABLES,
            *(n for n in _LOG_TABLES if self._connection.exists(self._table(n))),
        ]
        where = dict.fromkeys(names, "") | {"results": f"and rank <= {depth}"}
        frames: dict[str, Any] = {
            name: self._connection.frame(
                f"select * from {self._rows(name)} where load_id = {load_id} {where[name]}"
            )
            for name in names
        }
        numbers = frames["lists"].select("list_number", "query_id")
        frames["results"] = frames["results"].join(numbers, "list_number", maintain_order="left")
        for name, frame in frames.items():
            schema = getattr(Dataset(), name).schema
            frames[name] = frame.select(schema.names()).cast(schema)
        return Dataset(**frames)

    def grade_map(self, load_id: int) -> dict[str, int]:
        query = f"select grade_map from {self._ref('loads')} where load_id = {load_id}"
        return dict(json.loads(self._connection.rows(query).values[0][0] or "{}"))

    def evals(self, load_ids: Iterable[int]) -> set[int]:
        """Returns the loads among these that are Python evals."""
        if not self._connection.exists(self._table("trials")):
            return set()
        ids = ", ".join(map(str, load_ids)) or "null"
        query = f"select distinct load_id from {self._ref('trials')} where load_id in ({ids})"
        return {load_id for (load_id,) in self._connection.rows(query).values}

    def add_draws(self, pairs: pl.DataFrame) -> None:
        """Keeps the pairs of a round of an audit, each with its round_number and draw."""
        rows = pairs.with_columns(chance=None, is_drawn=True).select(DRAWS.names()).cast(DRAWS)
        self._append("draws", rows.with_columns(suite=pl.lit(self._suite)))

    def _generation(self) -> int:
        latest = self._connection.rows(f"select max(generation) from {self._ref('selections')}")
        return int(latest.values[0][0] or 0)

    def _append(self, name: str, frame: pl.DataFrame) -> None:
        self._connection.append(self._table(name), frame)

    def _table(self, name: str) -> Table:
        return self._connection.table(f"rankmart_store__{name}")

    def _ref(self, name: str) -> str:
        return self._connection.render(self._table(name))

    def _rows(self, name: str) -> str:
        """A table in today's layout, since a command that only reads does not migrate it."""
        macros, own_name = macros_on(self._connection), self._table(name).name
        return f"({macros.rows_in_current_format(self._ref(name), own_name)}) as stored"


def _stored_parts(
    load_id: int, dataset: Dataset, n_rows: int
) -> Iterator[tuple[str, pl.DataFrame]]:
    """Each table's rows, a slice at a time, as adding columns copies them. Some may be empty."""
    lists = dataset.lists.with_columns(list_number=pl.int_range(pl.len(), dtype=pl.Int32))
    for name in _DATA_TABLES + _LOG_TABLES + _EVAL_TABLES:
        frame = lists if name == "lists" else getattr(dataset, name)
        for part in list(frame.iter_slices(n_rows)) or [frame]:
            rows = _with_list_numbers(part, lists) if name == "results" else part
            yield name, rows.with_columns(load_id=pl.lit(load_id, pl.Int64))


def _with_list_numbers(results: pl.DataFrame, lists: pl.DataFrame) -> pl.DataFrame:
    """A result names its list by number, since storing text takes most of a large load's time."""
    stretches = results["query_id"].rle().struct.unnest().cast({"value": pl.String})
    numbered = stretches.join(
        lists, left_on="value", right_on="query_id", how="left", maintain_order="left"
    )
    # NumPy is slow to import, and an empty store is made while the first run's reader does that.
    numbers: Any = []
    if len(numbered):
        numbers = numbered["list_number"].to_numpy().repeat(numbered["len"])
    return results.drop("query_id").with_columns(list_number=pl.Series(numbers, dtype=pl.Int32))


def _now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)
