"""Whatever goes wrong around the database, the message is clear and nothing stored is lost."""

import resource
import signal
import subprocess
import sys
import threading
from pathlib import Path

import duckdb
import pytest

from support.commands import BIN, cli, dbt, everything, refusal, values, write
from support.unprivileged import heeding_modes

DATABASE, JOURNAL = Path("rankmart.duckdb"), Path("rankmart.ledger.jsonl")
MEANS = "select system_name, mean from rankmart__system_metrics order by 1"
EVAL = """
from rankmart.evals import Case, evaluate
evaluate(name="e", cases=[Case(input="a")], task=str, scorers=[len])
"""
RANKMART = BIN / "rankmart"


def finished(*command, **options):
    command = list(map(str, command))
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


def one_line_error(*command, **options):
    done = finished(*command, **options)
    assert (done.returncode, done.stdout) == (2, ""), done.stderr
    *progress, message = done.stderr.splitlines()
    assert all(line.startswith("Building") for line in progress), done.stderr
    return message


def assert_nothing_is_lost(before):
    """The store may have gained files, which are not yet current."""
    for table, after in everything().items():
        if "store__" in table and "selections" not in table:
            assert set(before[table]) <= set(after), table
        else:
            assert after == before[table], table
    assert everything().keys() == before.keys()


def test_a_second_command_is_told_to_wait_and_the_first_finishes(server, flags, monkeypatch):
    for module in ("target", "duckdb_file"):
        monkeypatch.setattr(f"rankmart.warehouse.{module}.LOCK_WAIT_SECONDS", 0.2)
    write("docs.tsv", "doc_id\ttext\na\tA red sofa\nb\tAnother lamp")
    release = threading.Event()
    monkeypatch.setattr(server, "respond", lambda request: release.wait(120) and None)
    with subprocess.Popen([RANKMART, "evaluate", *flags, "--run", "new.run"]) as first:
        try:
            server.wait_for(1)
            for writer in (["evaluate", *flags], ["load", "--run", "new.run"]):
                assert "Another rankmart command is using" in refusal(*writer)
            assert "try again when it has ended" in refusal("sql", MEANS)
        finally:
            release.set()
    assert first.returncode == 0
    assert [system for system, _ in values(MEANS)] == ["new", "old"]
    assert len(server.take()) == 1


@pytest.mark.parametrize(
    ("command", "last_statement"),
    [
        ("load", 'rankmart_store__results" by name'),
        ("evaluate", 'create table "memory"."main"."int_rankmart__resampled"'),
        ("evaluate", 'rankmart__history" by name'),
        ("evaluate", 'rankmart_store__selections" by name'),
    ],
)
def test_kill_9_leaves_the_last_evaluation_whole(server, flags, command, last_statement):
    before = everything()
    arguments = [command, *(flags if command == "evaluate" else []), "--run", "new.run"]
    dying = Path(__file__).with_name("dying.py")
    assert finished(sys.executable, dying, last_statement, *arguments).returncode == -signal.SIGKILL
    assert_nothing_is_lost(before)
    cli("report")

    cli("evaluate", *flags, "--run", "new.run")
    assert dict(values(MEANS))["new"] == 1
    assert values("select count(*) from rankmart_store__results") == [(4,)]
    assert values("select * from duckdb_tables() where table_name like 'draft%'") == []
    assert server.requests == []


def room_for(n_bytes):
    """No file can be written past this size. Unlike a small disk, that needs no mount."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (n_bytes, n_bytes))


def test_a_full_disk_stops_a_load_or_a_build(flags):
    before = everything()
    load = (RANKMART, "load", "--run", "new.run")
    assert "is full" in one_line_error(*load, preexec_fn=room_for(200))
    evaluate = ("evaluate", *flags, "--run", "new.run")
    assert "is full" in one_line_error(RANKMART, *evaluate, preexec_fn=room_for(30_000))
    assert_nothing_is_lost(before)
    cli(*evaluate)
    assert dict(values(MEANS))["new"] == 1


def test_a_full_disk_leaves_no_half_of_a_file():
    cli("export", "--output", "copy.duckdb")
    before = {file: file.read_bytes() for file in Path().iterdir()}
    for *arguments, room in [
        ("load", "--run", "new.run", "--db", "new.duckdb", 200),
        ("export", "--output", "labels.parquet", "--table", "labels", 200),
        # Its log fits, and the file does not.
        ("export", "--output", "copy.duckdb", 200_000),
    ]:
        message = one_line_error(RANKMART, *arguments, preexec_fn=room_for(room))
        assert "File too large" in message
    assert {file: file.read_bytes() for file in Path().iterdir()} == before


def test_a_read_only_folder_can_be_read_and_not_changed(tmp_path):
    user = [*heeding_modes(), RANKMART]
    before = DATABASE.read_bytes()
    tmp_path.chmod(0o555)
    try:
        for database in (DATABASE, "new.duckdb", "deeper/new.duckdb"):
            message = one_line_error(*user, "load", "--run", "new.run", "--db", database)
            assert "read-only" in message and "--db" in message
        assert "old" in finished(*user, "sql", MEANS).stdout
    finally:
        tmp_path.chmod(0o755)
    assert DATABASE.read_bytes() == before


def overwrite_the_history(content):
    """A block that opening the file does not read, and a build need not."""
    with duckdb.connect(DATABASE, read_only=True) as client:
        blocks = "select max(block_id) from pragma_storage_info('rankmart__history_labels')"
        (block,) = client.execute(blocks).fetchone()
    start = 3 * 4096 + block * 2**18 + 100
    return content[:start] + b"damage" + content[start + 6 :]


@pytest.mark.parametrize(
    "damage",
    [
        overwrite_the_history,
        lambda content: content[: len(content) // 2],
        lambda content: bytes(4096) + content[4096:],
        lambda content: b"",
    ],
    ids=["one block", "cut short", "header", "emptied"],
)
def test_a_corrupt_file_is_left_untouched(flags, damage):
    DATABASE.write_bytes(damaged := damage(DATABASE.read_bytes()))
    for arguments in (["evaluate", *flags], ["load", "--run", "new.run"]):
        message = refusal(*arguments)
        assert "is damaged" in message and f"--ledger {JOURNAL.resolve()}" in message
    assert DATABASE.read_bytes() == damaged


def test_a_new_database_recovers_the_paid_judgments(server, flags):
    ledger = "select * from rankmart_ledger"
    before = values(MEANS), values(ledger)
    DATABASE.write_bytes(b"damage")
    cli("evaluate", *flags, "--db", "other.duckdb", "--ledger", JOURNAL)
    assert (values(MEANS, "--db", "other.duckdb"), values(ledger, "--db", "other.duckdb")) == before
    assert server.requests == []


def test_a_newer_format_is_refused_untouched(flags):
    with duckdb.connect(DATABASE) as client:
        client.execute("insert into rankmart_store__versions values (99)")
    write("a_eval.py", EVAL)
    before = DATABASE.read_bytes(), JOURNAL.read_bytes()
    for arguments in (
        *(["evaluate", *flags], ["load", "--run", "new.run"], ["build"], ["demo"], ["run"]),
        *(["estimate", *flags], ["gate", "--min", "0.1"], ["compare"], ["history"], ["report"]),
        *(["export", "--output", "copy.duckdb"], ["sql", MEANS]),
    ):
        assert "format 99" in refusal(*arguments), arguments
    assert (DATABASE.read_bytes(), JOURNAL.read_bytes()) == before


def test_dbt_refuses_a_newer_format_too(flags):
    with duckdb.connect(DATABASE) as client:
        client.execute("insert into rankmart_store__versions values (99)")
    said = dbt("run", "--select", "stg_rankmart__inputs+", "--fail-fast", ok=False)
    assert "stored by a newer rankmart" in said
    with duckdb.connect(DATABASE, read_only=True) as client:
        assert client.execute("select count(*) from rankmart__evaluations").fetchone() == (1,)


def test_an_export_of_a_newer_format_is_refused():
    cli("export", "--output", "main.duckdb")
    with duckdb.connect("main.duckdb") as client:
        client.execute("update rankmart_export_mark set format_version = 99")
    assert "main.duckdb is in format 99" in refusal("compare", "main.duckdb", "last")
    before = Path("main.duckdb").read_bytes()
    for arguments in (["history"], ["load", "--run", "new.run"]):
        assert "format 99" in refusal(*arguments, "--db", "main.duckdb")
    assert Path("main.duckdb").read_bytes() == before


def test_a_damaged_reference_is_not_taken_for_the_database():
    write("main.duckdb", "damage")
    assert "Fetch or export it again" in refusal("compare", "main.duckdb", "last")


def test_a_sound_file_that_needs_more_memory_to_read_is_accepted(monkeypatch):
    monkeypatch.setattr("rankmart.warehouse.file_check._FOR_READING", {"memory_limit": "40MB"})
    with duckdb.connect(DATABASE) as client:
        client.execute(
            "create table long as select repeat(md5(i::text), 2000) from range(2000) t(i)"
        )
    assert "new" in cli("load", "--run", "new.run").output


def test_a_crash_is_not_taken_for_a_failed_gate():
    crash = "import rankmart.__main__ as m, rankmart; rankmart.load = None; m.run()"
    done = finished(sys.executable, "-c", crash, "load")
    assert done.returncode == 2 and "TypeError" in done.stderr
