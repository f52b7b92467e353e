"""The commands that write pairs for people to grade."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from rankmart.common.files import read_text, replacing
from rankmart.errors import InputError, SettingsError
from rankmart.labelling import audits, draws, page, sheets
from rankmart.labelling.scale import Scale, team_scale
from rankmart.labelling.tasks import Task, with_texts
from rankmart.warehouse.connection import Connection
from rankmart.warehouse.location import find_target
from rankmart.warehouse.results import Results
from rankmart.warehouse.store import Store

_ADVISED_QUERIES = 20


class Written(NamedTuple):
    n_pairs: int
    n_queries: int
    notes: list[str]
    scale: Scale
    is_demo: bool


@dataclass(frozen=True)
class Form:
    """The file to write, and what it shows."""

    output: Path
    guidelines: Path | None = None
    fields: Sequence[str] = ()
    image_field: str | None = None

    def __post_init__(self) -> None:
        if self.output.suffix.lower() not in self._writers:
            raise SettingsError(f"--output {self.output} must end in .html, .xlsx or .csv.")
        if self.output.exists():
            raise InputError(
                f"{self.output} exists, and may hold someone's grades. Name another file."
            )
        if self.image_field and not self.is_page:
            raise SettingsError("Only the page shows images. Name an .html file with --output.")

    @property
    def is_page(self) -> bool:
        return self.output.suffix.lower() == ".html"

    @property
    def _writers(self) -> dict[str, Callable[[Sequence[Task], Scale, str, Path], list[str]]]:
        as_page = partial(page.write_page, name=self.output.stem)
        return {".csv": sheets.write_csv, ".xlsx": sheets.write_workbook, ".html": as_page}

    def write(
        self, results: Results, pairs: pl.DataFrame, then: Callable[[], None] = lambda: None
    ) -> Written:
        """The file appears only if `then` succeeds."""
        scale, is_demo = team_scale(results), results.settings["request"]["demo"]
        if pairs.is_empty():
            return Written(0, 0, [], scale, is_demo)
        guidelines = read_text(self.guidelines).strip() if self.guidelines else ""
        tasks = with_texts(results.connection, pairs, self.fields, self.image_field)
        with replacing(self.output) as file:
            notes = self._writers[self.output.suffix.lower()](tasks, scale, guidelines, file)
            then()
        if n_blank := sum(not (task.query_text and (task.fields or task.image)) for task in tasks):
            notes.append(f"{n_blank:,} pairs lack a text. Evaluate with --queries and --docs.")
        return Written(pairs.height, pairs["query_id"].n_unique(), notes, scale, is_demo)


def queue(size: int, form: Form, location: Mapping[str, Any]) -> Written:
    with find_target(**location).connect(read_only=True) as connection:
        results = Results(connection)
        results.require("rankmart__labelling_queue", "`rankmart queue`")
        pairs = connection.frame(
            f"select query_id, doc_id from {results.ref('rankmart__labelling_queue')}"
            f" where priority <= {size} order by priority"
        )
        return form.write(results, pairs)


def audit_queries(size: int, seed: int | None, form: Form, location: Mapping[str, Any]) -> Written:
    with find_target(**location).connect(read_only=True) as connection:
        results, seed = _for_an_audit(connection, seed)
        return form.write(results, audits.random_queries(results, size, seed))


def audit_round(budget: int, seed: int | None, form: Form, location: Mapping[str, Any]) -> Written:
    """Writes a round of an audit.

    A budget of 0 writes the earlier pairs that still have no grade.
    """
    target = find_target(**location)
    target.refuse_if_missing()
    with target.exclusive(), target.connect() as connection:
        results, seed = _for_an_audit(connection, seed)
        rounds = audits.Rounds(results, audits.unit_to_draw(results))
        if not budget:
            return form.write(results, draws.shuffled(rounds.waiting(), seed))
        new, store = rounds.draw(budget, seed), Store(connection, results.settings["suite"])
        pairs = pl.concat([new, rounds.never_asked()])
        numbered = new.with_columns(round_number=draws.draw_field("round_number"))
        written = form.write(
            results, draws.shuffled(pairs, seed), then=lambda: store.add_draws(numbered)
        )
    waiting = rounds.waiting().join(pairs, draws.PAIR, how="anti")
    if rounds.unit == "query" and 0 < written.n_queries < _ADVISED_QUERIES:
        written.notes.append(
            f"{results.settings['primary_metric']} needs whole queries, and this budget covers"
            f" {written.n_queries}. An estimate needs 5, and a good one about {_ADVISED_QUERIES}."
        )
    if waiting.height:
        written.notes.append(
            f"{waiting.height:,} pairs of earlier rounds had no grade in the last evaluation."
            " Give their files too, or write them again with --budget 0."
        )
    return written


def _for_an_audit(connection: Connection, seed: int | None) -> tuple[Results, int]:
    results = Results(connection)
    results.require("rankmart__audit_queries", "`rankmart audit`")
    return results, results.settings["settings"]["seed"] if seed is None else seed
