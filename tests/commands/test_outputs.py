"""No output replaces what a user could not make again, and none holds a secret."""

import zipfile
from pathlib import Path

import pytest

from support.commands import cli, refusal, write


@pytest.fixture
def evaluated():
    write("labels/gold.txt", "q 0 a 3\nr 0 a 3")
    write("report.json", '{"q": {"a": 1}, "r": {"a": 1}}')
    write("queries.csv", "query_id,query\nq,sofa\nr,lamp")
    write("calls.jsonl", '{"format": 1, "call_id": "0"}')
    cli(
        "evaluate", "--qrels", "labels/gold.txt", "--run", "report.json", "--queries", "queries.csv"
    )


GATE = "gate --min 0.1 --format json --output"


@pytest.mark.usefixtures("evaluated")
def test_inputs_ledgers_and_databases_stay():
    cli("export", "--output", "copy.duckdb")
    for command, kept, words in [
        ("export --output labels/../labels/gold.txt", "labels/gold.txt", "is an input"),
        ("export --table labels --output queries.csv", "queries.csv", "is an input"),
        ("export --format qrels --output calls.jsonl", "calls.jsonl", "is a ledger"),
        ("export --format qrels --output copy.duckdb", "copy.duckdb", "is a database"),
        ("sample --sample 1 --output queries.csv", "queries.csv", "is an input"),
        ("sample --queries queries.csv --sample 1 -o queries.csv", "queries.csv", "is an input"),
        ("sample --sample 1 --output calls.jsonl", "calls.jsonl", "is a ledger"),
        ("report --output .", "report.json", "is an input"),
        (f"{GATE} report.json", "report.json", "is an input"),
        (f"{GATE} copy.duckdb", "copy.duckdb", "is a database"),
    ]:
        before = Path(kept).read_bytes()
        assert words in cli(*command.split(), code=2).stderr, command
        assert Path(kept).read_bytes() == before
    for command in ("export --output copy.duckdb", f"{GATE} gate.json", f"{GATE} gate.json"):
        cli(*command.split())


@pytest.mark.usefixtures("evaluated")
def test_an_address_has_only_parts_that_hold_no_secret():
    for uri in [
        "postgresql://bi:12/hush@db.invalid/shop",
        "trino://bi@db.invalid/shop?passcode=hush",
        "mssql://db.invalid/shop;PWD=hush",
        "snowflake://bi@account/shop?role=a%3Bpwd%3Dhush",
    ]:
        said = refusal("dashboard", "--output", "a.zip", "--uri", uri)
        assert "password or" in said and "hush" not in said
    uri = "snowflake://bi:XXXXXXXXXX@account/shop?warehouse=small&private_key_file=/keys/bi.p8"
    cli("dashboard", "--output", "a.zip", "--uri", uri)
    with zipfile.ZipFile("a.zip") as bundle:
        assert any(uri in bundle.read(name).decode() for name in bundle.namelist())

    inputs = ("--qrels", "labels/gold.txt", "--run", "report.json")
    for url in ("http://me:12/hush@llm.invalid/v1", "http://llm.invalid/v1?sig=hush"):
        said = refusal("evaluate", *inputs, "--judge", f"openai=m,base_url={url}")
        assert "may have only a host" in said and "hush" not in said
    assert b"hush" not in Path("rankmart.duckdb").read_bytes()
