"""What can be learned of the inputs before they are scored."""

import json
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import polars as pl

from rankmart.common.macros import Macros
from rankmart.errors import InputError, SettingsError
from rankmart.inputs import digest, read
from rankmart.judges.estimate import JudgeEstimate, estimate_calls
from rankmart.judges.ledger import open_ledger
from rankmart.judges.plan import Plan
from rankmart.judges.sql_estimate import estimate_sql_calls
from rankmart.operations.job import Job
from rankmart.operations.loading import all_sources, input_name, stated_grade_map
from rankmart.operations.trial_build import Named
from rankmart.operations.validation import Finding, findings
from rankmart.warehouse.connection import Connection
from rankmart.warehouse.engine.context import macros_on
from rankmart.warehouse.results import scored_queries


def validate(arguments: Mapping[str, Any]) -> list[Finding]:
    """Checks the files named, or else the current inputs. A refused file does not stop the rest."""
    job = Job(arguments)
    depth = Macros().pool_depth(job.settings)
    refusals: list[Finding] = []

    def from_files() -> Iterator[Named]:
        for kind, source in all_sources(job.inputs):
            try:
                content = digest(kind, source, job.read_options)
                grade_map = stated_grade_map(kind, source, job.read_options)
                for place, dataset in enumerate(read(kind, source, job.read_options)):
                    name = input_name(source, dataset.part)
                    yield Named(kind, name, dataset, source.label, f"{content} {place}", grade_map)
            except InputError as error:
                refusals.append(Finding("error", "refused", source.name, str(error)))

    def from_store() -> Iterator[Named]:
        with job.target.connect(read_only=True) as connection:
            store = job.store(connection)
            if not (current := store.current()):
                raise InputError("No file is loaded. Name the files to check, as for evaluate.")
            for kind, name, load_id, source_file, _ in current:
                dataset = store.dataset(load_id, depth)
                yield Named(
                    kind, name, dataset, source_file, str(load_id), store.grade_map(load_id)
                )

    inputs = from_files() if job.has_inputs else from_store()
    found = list(findings(inputs, depth, job.settings, job.relation_kinds()))
    return refusals + found


def sample(arguments: Mapping[str, Any], output: Path | None = None) -> tuple[pl.DataFrame, int]:
    """The sampled queries with all their columns, and the size of the population."""
    with tempfile.TemporaryDirectory(prefix="rankmart-") as scratch:
        job = Job(arguments)
        if job.has_inputs and not job.names_a_target:
            job = Job({**arguments, "db": Path(scratch, "sample.duckdb")})
        if not job.settings["sample"]:
            raise SettingsError("Say how many queries to draw, as in --sample 200 or --sample 10%.")
        with job.draft("+rankmart__queries") as connection:
            population = connection.ref("int_rankmart__population")
            size = connection.rows(f"select count(*) from {population}").values[0][0]
            drawn = scored_queries(connection)
        if output:
            job.refuse_to_replace_an_input(output)
    if not size:
        raise InputError("There are no queries to draw from. Name them with --queries FILE.")
    if job.settings["sample_weight"]:
        # The models see this column, and do not weight the sample again.
        drawn = drawn.with_columns(sampled_by_traffic=True)
    return drawn, size


def estimate(arguments: Mapping[str, Any]) -> tuple[list[JudgeEstimate], list[str], float | None]:
    """Returns each judge's use, the limits that it would exceed, and the coverage within the
    budget.
    """
    job = Job(arguments)
    inputs = ("pairs_to_judge", "matchups", "listed_docs")
    private = (f"+int_rankmart__{name}" for name in (*inputs, "sql_prompts"))
    with job.draft("+rankmart__settings", "+rankmart__lists", *private) as connection:
        found = connection.rows(f"select settings from {connection.ref('rankmart__settings')}")
        settings = json.loads(found.values[0][0])
        plan = Plan(settings)
        if not (settings["judge"] or settings["pairwise_judge"]):
            raise SettingsError("There is no judge to estimate. Add --judge or --pairwise-judge.")
        pairs, matchups, docs = (
            connection.frame(f"select * from {connection.ref(f'int_rankmart__{name}')}")
            for name in inputs
        )
        macros = macros_on(connection, job.target.variables, job.request)
        in_sql = estimate_sql_calls(connection, macros, plan.limits)
        with open_ledger(connection, settings["ledger_schema"], settings["ledger"]) as ledger:
            judges, limits, reached = estimate_calls(
                plan, plan.questions(pairs, matchups, docs, ledger), ledger, in_sql
            )
        coverage = _coverage(connection, settings, reached) if settings["judge"] else None
        return judges, limits, coverage


def _coverage(
    connection: Connection, settings: Mapping[str, Any], reached: set[tuple[str, str]]
) -> float | None:
    """Returns the share of all systems' top results that gold and the live judges would label."""
    depth = Macros().pool_depth(settings)
    ((n_results,),) = connection.rows(
        f"select sum(least(n_results, {depth})) from {connection.ref('rankmart__lists')}"
        " where n_results is not null"
    ).values
    gaps = connection.rows(
        f"select query_id, doc_id, n_systems from {connection.ref('rankmart__pool')}"
    )
    n_open = sum(n for query_id, doc_id, n in gaps.values if (query_id, doc_id) not in reached)
    return max(1 - n_open / float(n_results), 0) if n_results else None
