"""The target for a nightly `dbt build` on Postgres: a long history must hardly slow it."""

import os
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import psycopg2

from contenders import Bench
from processes import Timed, medians, timed
from scoring import Line
from warehouses import ROOT, write_project

sys.path.insert(0, str(ROOT / "tests"))
from support.postgres import running_postgres

_N_DATES = 90
_SETTINGS = {
    "rankmart_runs": "public.runs",
    "rankmart_qrels": "public.qrels",
    "rankmart_max_drop": 0.01,
}
# Each night has new labels for a few pairs, and a new order for a fifth of the queries.
_INPUTS = """
    drop table if exists runs, qrels;
    create table runs as
    select
        date '2026-06-01' + %(night)s as data_date, 'live' as system_name, query_id::text,
        (query_id * 100 + place)::text as doc_id,
        hashtext(concat(query_id, ' ', place, ' ', (query_id %% 5 = 0)::int * %(night)s)) as score
    from generate_series(1, 10000) as query_id, generate_series(1, 10) as place;
    create table qrels as
    select query_id::text, (query_id * 100 + place)::text as doc_id,
        abs(hashtext(concat(place, ' ', query_id))) %% 4 as grade
    from generate_series(1, 10000) as query_id, generate_series(1, 13) as place
    where place <= 12 or query_id <= %(night)s;
    analyze runs, qrels
"""
# How a column of the last evaluation changes in its copy for an earlier date.
_ON_EARLIER_DATE = {
    "as_of_date": "as_of_date - back",
    "evaluated_at": "evaluated_at - back * interval '1 day'",
    "evaluation_id": "md5(evaluation_id || back)",
    "evaluation_number": "evaluation_number - back",
    "fingerprint": "md5(fingerprint || back)",
}


def long_history(bench: Bench) -> Iterator[Line]:
    with running_postgres() as port:
        short, long = (_Project(bench.folder, name, port) for name in ("short", "long"))
        for project in (short, long):
            project.build("--vars", "rankmart_accept: true")
        long.build()
        long.copy_last_date(_N_DATES - 2)
        # The first build has other vars, so dbt would parse the whole project in the next one.
        short.dbt("parse")
        with_one, with_many = medians({"1": short.build, "90": long.build}, n_rounds=1).values()
    ratio = with_many.seconds / with_one.seconds
    yield Line(
        f"A nightly `dbt build` on Postgres: 10,000 queries, {_N_DATES} dates in the history",
        f"{with_many.seconds:.0f} s; with one date {with_one.seconds:.0f} s; {ratio:.2f}x",
        "at most 1.2x",
        ratio <= 1.2,
    )


class _Project:
    """A dbt project with a database of its own, which watches one system."""

    def __init__(self, parent: Path, name: str, port: int) -> None:
        self._folder, self._night = parent / f"nightly-{name}", 0
        self._login = {"host": "127.0.0.1", "port": port, "user": "shop", "dbname": "postgres"}
        self._execute(f"create database {name}")
        self._login["dbname"] = name
        output = {"type": "postgres", "password": "unused", "threads": os.cpu_count()}
        write_project(self._folder, output | self._login, variables=_SETTINGS)

    def dbt(self, *arguments: str) -> Timed:
        return timed([Path(sys.executable).with_name("dbt"), *arguments], self._folder)

    def build(self, *arguments: str) -> Timed:
        self._night += 1
        self._execute(_INPUTS, {"night": self._night})
        return self.dbt("build", *arguments)

    def copy_last_date(self, n_copies: int) -> None:
        """Fills the history with earlier dates, much faster than a build for each of them would."""
        tables = self._execute(
            "select table_name, array_agg(column_name::text order by ordinal_position)"
            " from information_schema.columns where table_schema = 'bench'"
            " and table_name ~ '^rankmart__(history[a-z_]*|evaluations)$' group by table_name"
        )
        last = "evaluation_id = (select invocation_id from bench.rankmart__settings)"
        contents = f"select fingerprint from bench.rankmart__history_inputs where {last}"
        for table, columns in tables:
            copied = ", ".join(_ON_EARLIER_DATE.get(name, f'"{name}"') for name in columns)
            self._execute(
                f"insert into bench.{table} select {copied}"
                f" from generate_series(2, {n_copies + 1}) as back, bench.{table}"
                f" where {last if 'evaluation_id' in columns else f'fingerprint in ({contents})'}"
            )
        self._execute("vacuum analyze")

    def _execute(self, sql: str, parameters: dict[str, int] | None = None) -> list[Any]:
        with closing(psycopg2.connect(**self._login)) as connection:
            connection.autocommit = True
            cursor = connection.cursor()
            cursor.execute(sql, parameters)
            return cursor.fetchall() if cursor.description else []
