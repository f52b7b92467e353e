import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from rankmart import WarehouseError
from rankmart.cli import main
from rankmart.warehouse import duckdb_file
from support.commands import cli, refusal, write


@pytest.fixture(autouse=True)
def database(own_folder):
    cli("load", "--run", write("a.run", "007 Q0 کیف 1 0.5 x"))


def test_formats():
    query = (
        "select query_id, doc_id, score, null as gap, 1.50 as score from rankmart_store__results"
        " join rankmart_store__lists using (load_id, list_number)"
    )
    assert cli("sql", query).stdout.splitlines()[2].split() == ["007", "کیف", "0.5000", "-", "1.50"]
    assert cli("sql", "-", "--format", "csv", stdin=query).stdout == (
        "query_id,doc_id,score,gap,score\n007,کیف,0.5,,1.50\n"
    )
    assert json.loads(cli("sql", query + ";", "--format", "json").stdout) == [
        {"query_id": "007", "doc_id": "کیف", "score": 0.5, "gap": None, "score_": 1.5}
    ]
    assert "rankmart_store__results" in cli("sql", "show tables").stdout


def test_a_pivot_can_be_sorted():
    query = "pivot rankmart_store__results on doc_id using sum(score) group by rank order by rank"
    assert cli("sql", query, "--format", "csv").stdout == "rank,کیف\n1,0.5\n"


@pytest.mark.parametrize(
    "statement",
    [
        "delete from rankmart_store__results",
        "select 1; drop table rankmart_store__results",
        "with gone as (delete from rankmart_store__results returning *) select * from gone",
        "select 1 as x into copied",
        "copy (select 1) to 'out.csv'",
        "attach 'other.duckdb'",
        "create table t as pivot rankmart_store__results on doc_id",
        "set threads = 1",
        "selec 1",
        "select * from no_such_table",
        "",
    ],
)
def test_anything_but_one_good_query_is_refused(statement, tmp_path):
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    assert refusal("sql", statement).startswith("Error: ")
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    "statement", ["drop table rankmart_store__results", "copy (select 1) to 'o'"]
)
def test_the_connection_itself_is_read_only(statement):
    with (
        duckdb_file.open_file(Path("rankmart.duckdb"), read_only=True) as connection,
        pytest.raises(WarehouseError),
    ):
        connection.execute(statement)


def test_a_missing_or_foreign_database_is_explained_and_left_alone():
    assert "no database at none.duckdb" in refusal("sql", "select 1", "--db", "none.duckdb")
    assert not Path("none.duckdb").exists()
    notes = write("notes.csv", "a,b\n1,2")
    assert "left as it is" in refusal("load", "--run", "a.run", "--db", notes)
    assert notes.read_text() == "a,b\n1,2\n"


def test_a_locked_database_gets_one_line(monkeypatch):
    monkeypatch.setattr(duckdb_file, "LOCK_WAIT_SECONDS", 0.2)
    hold = "import duckdb; c = duckdb.connect('rankmart.duckdb'); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", hold], **pipes) as holder:
        holder.stdout.readline()
        messages = [refusal("sql", "select 1"), refusal("build")]
        holder.communicate(b"\n")
    assert all("locked" in message and message.count("\n") == 1 for message in messages)


@pytest.mark.parametrize(
    "arguments", [["--help"], ["sql", "select 1"], ["load", "--run", "a.run"], ["demo"]]
)
def test_commands_on_a_file_do_not_import_dbt(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "rankmart", *arguments]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    modules = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "click" in modules
    assert "dbt" not in modules


def test_help_lists_every_command_and_leads_with_a_few_flags():
    listing = cli("--help").stdout
    assert all(f"\n  {name} " in listing for name in main.commands)
    first_section = cli("evaluate", "--help").stdout.split("Main options:")[1].split("\n\n")[0]
    flags = re.findall(r"(?m)^  (--[a-z-]+)", first_section)
    assert {"--run", "--qrels", "--metric", "--judge", "--max-drop"} <= set(flags)
    assert len(flags) <= 10
