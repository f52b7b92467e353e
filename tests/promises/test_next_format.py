"""Follows CONTRIBUTING.md to a made-up next format, in a copy of the package.

Every released store must then open through that format, under both hosts.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
import yaml

from rankmart.warehouse.format_version import FORMAT_VERSION
from support.commands import ROOT, refusal, values
from support.consumer import Consumer
from support.stores import (
    assert_no_row_is_lost,
    kept_tables,
    unpack,
    with_only_runs_and_qrels_current,
)

NEXT = {
    "version": FORMAT_VERSION + 1,
    "columns": {
        # In a store of format 1, this value needs a column that an earlier migration adds.
        "rankmart__history": {"origin": ["string", "'earlier ' || suite"]},
        # No earlier migration has changed these two tables.
        "rankmart__history_inputs": {"origin": ["string", "'earlier'"]},
        "rankmart_ledger": {"cache_tokens": ["bigint", "null"]},
        "rankmart_store__votes": {"doubled": ["double", "2 * exact_grade"]},
    },
}
NEW_MODEL_COLUMNS = ("rankmart__history", "rankmart__history_inputs")
MIGRATED = f"Migrated the stored data to format {NEXT['version']}."
RELEASED = range(1, FORMAT_VERSION + 1)


def python_in(package, *arguments, code=0):
    environment = os.environ | {"PYTHONPATH": str(package / "python")}
    done = subprocess.run(
        [sys.executable, *arguments], env=environment, capture_output=True, text=True
    )
    assert done.returncode == code, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("next_release")
    for name in ("macros", "models", "seeds", "python", "scripts"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("dbt_project.yml", "profiles.yml"):
        shutil.copy(ROOT / name, folder)

    formats = folder / "macros" / "storage" / "formats.sql"
    formats.write_text(formats.read_text().replace("\n]) }}", f"\n    {NEXT!r},\n]) }}}}", 1))
    history = folder / "models" / "marts" / "history"
    contracts = yaml.safe_load((history / "_history.yml").read_text())
    for model in contracts["models"]:
        if model["name"] in NEW_MODEL_COLUMNS:
            model["columns"].insert(0, {"name": "origin", "data_type": "string"})
            file = history / f"{model['name']}.sql"
            origin = "{{ rankmart.as_text(\"'new'\") }} as origin"
            file.write_text(f"select {origin}, today.* from (\n{file.read_text()}\n) as today")
    (history / "_history.yml").write_text(yaml.safe_dump(contracts))
    python_in(folder, folder / "scripts" / "write_graph.py")
    return folder


def assert_old_rows_are_filled(select):
    assert select("select distinct origin from rankmart__history order by 1") == [
        ("earlier default",),
        ("new",),
    ]
    assert select("select distinct origin from rankmart__history_inputs order by 1") == [
        ("earlier",),
        ("new",),
    ]
    assert select(
        "select distinct doubled = 2 * exact_grade from rankmart_store__votes"
        " where grade is not null"
    ) == [(True,)]
    assert select("select count(*) > 0, count(cache_tokens) from rankmart_ledger") == [(True, 0)]
    assert select("select max(format_version) from rankmart_store__versions") == [
        (NEXT["version"],)
    ]


@pytest.mark.parametrize("version", RELEASED)
def test_the_cli_opens_a_released_store(package, version, tmp_path):
    def rankmart(*arguments, code=0):
        return python_in(package, "-m", "rankmart", *arguments, code=code)

    def select(query):
        with duckdb.connect("rankmart.duckdb", read_only=True) as client:
            return client.execute(query).fetchall()

    unpack(version, tmp_path)
    released = kept_tables()
    assert "imported" in rankmart("history").stdout
    assert values("select max(format_version) from rankmart_store__versions") == [(version,)]

    assert rankmart("build", "--max-judgments", "0", code=3).stderr.count(MIGRATED) == 1
    assert_old_rows_are_filled(select)
    assert f"is in format {NEXT['version']}, from a newer rankmart" in refusal("history")

    assert MIGRATED not in rankmart("compare", "export.duckdb", "last").stderr
    rankmart("export", "--table", "history_inputs", "--output", "inputs.csv")
    assert "origin" in Path("inputs.csv").read_text().splitlines()[0]
    assert_no_row_is_lost(released)


@pytest.mark.parametrize("version", RELEASED)
def test_a_bare_dbt_build_on_postgres_opens_a_released_store(package, version, postgres, tmp_path):
    def select(query):
        cursor.execute(query)
        return cursor.fetchall()

    unpack(version, tmp_path)
    released = with_only_runs_and_qrels_current(kept_tables())
    shop = Consumer("postgres", bare=True, local_package=package)
    shop.set_vars(rankmart_metric="mrr")
    shop.add_tables(**released)
    cursor = postgres.cursor()
    cursor.execute("set search_path = analytics, analytics_quality")

    assert shop.dbt("run").count(MIGRATED) == 1
    assert_old_rows_are_filled(select)
    assert_no_row_is_lost(released, **shop.keywords)
