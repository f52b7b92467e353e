import json
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from pathlib import Path

import pytest

from rankmart import InputError, WarehouseError
from rankmart.judges.journal import JournalWriter
from rankmart.judges.ledger import open_ledger
from rankmart.warehouse.location import find_target
from support.commands import cli, refusal, write
from support.llm_server import completion


def test_only_what_could_change_the_answer_is_paid_for_again(judging, server, other_server):
    def n_calls(pair=None, **settings):
        assert set(judging.statuses([pair or {}], **settings)) == {"ok"}
        return len(server.take() + other_server.take())

    assert n_calls() == 1
    assert n_calls({"query_id": "other", "doc_id": "other", "best_rank": 9}) == 0
    assert n_calls(judge=server.spec(name="renamed", max_tokens=999, temperature=0)) == 0
    assert n_calls(aggregate="mean", price="judge=1,2", concurrency=3) == 0
    assert n_calls(judge=[server.spec(), server.spec("newcomer")]) == 1

    for options in ({"temperature": 1}, {"seed": 1}, {"prompt": "passage"}):
        assert n_calls(judge=server.spec(**options)) == 1
    assert n_calls(judge=other_server.spec()) == 1
    for column in ("query_text", "language", "title", "text"):
        assert n_calls({column: "other"}) == 1
    assert n_calls({"fields": '{"brand": "Aurvo"}'}) == 0
    assert n_calls({"fields": '{"brand": "Aurvo"}'}, doc_column="brand") == 1


def test_pairs_with_the_same_texts_share_a_call_and_those_with_none_make_none(judging, server):
    pairs = [{"title": "Twin"}, {"title": "Twin"}, {"title": " "}, {"query_text": None}]
    assert judging.statuses(pairs) == ["ok", "ok", "no_text", "no_text"]
    assert len(server.requests) == 1


def test_the_journal_and_the_table_restore_each_other(judging, server):
    server.script(completion("Unreadable \u2028 کفش"))
    judging(5)
    answers = judging(5).drop("other_model_version")
    calls, lines = judging.calls(), judging.journal.read_bytes().splitlines()
    assert len(server.take()) == len(lines) == calls.height == 6

    for lost in (judging.db, judging.journal, judging.db):
        lost.unlink()
        assert judging(5).drop("other_model_version").equals(answers)
        assert judging.calls().equals(calls)
        assert sorted(judging.journal.read_bytes().splitlines()) == sorted(lines)
    assert server.requests == []


def test_a_torn_line_costs_only_itself(judging, server, capsys):
    judging(3)
    judging.db.unlink()
    judging.journal.write_bytes(judging.journal.read_bytes()[:-40])
    server.take()
    judging(3)
    assert len(server.take()) == 1
    assert "unreadable lines skipped" in capsys.readouterr().err

    judging.db.unlink()
    assert judging.statuses(3) == ["ok"] * 3
    assert server.requests == []


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("q1 0 d1 2", "not a rankmart ledger"),
        ('{"query_id": "q1"}', "not a rankmart ledger"),
        ('{"format": 2}', "newer rankmart"),
    ],
)
def test_another_file_is_left_alone(judging, server, content, complaint):
    with pytest.raises(InputError, match=complaint):
        judging(ledger=write("other.jsonl", content))
    assert Path("other.jsonl").read_text() == content + "\n"
    assert server.requests == []


def test_nothing_is_bought_that_cannot_be_recorded(judging, server):
    Path("dangling").symlink_to("missing/folder/file")
    with pytest.raises(WarehouseError, match="cannot be written"):
        judging(ledger="dangling")
    assert server.requests == []


def test_a_full_disk_stops_the_calls_and_the_table_keeps_them(judging, server, monkeypatch):
    def append(self, calls):
        if list(calls):
            raise WarehouseError("The disk is full.")

    monkeypatch.setattr(JournalWriter, "append", append)
    with pytest.raises(WarehouseError, match="disk is full"):
        judging(50, max_judgments=1)
    assert len(server.requests) == judging.calls().height == 1


def test_merged_journals_agree_in_either_order(judging, server):
    for name, grade, n_pairs in (("ann", 1, 2), ("bob", 3, 3)):
        judging.db = Path(f"{name}.duckdb")
        server.respond = lambda request, grade=grade: completion({"grade": grade})
        judging(n_pairs, ledger=f"{name}.jsonl")
    server.take()

    for one, other in (("ann", "bob"), ("bob", "ann")):
        merge = ("ledger", "merge", f"{one}.jsonl", f"{other}.jsonl", "-o", f"{one}-all.jsonl")
        assert cli(*merge).stdout.endswith(": 5.\n")
        assert cli(*merge).stdout.endswith(": 0.\n")
        judging.db = Path(f"{one}-ci.duckdb")
        assert judging(3, ledger=f"{one}-all.jsonl")["grade"].to_list() == [1, 1, 3]
    assert server.requests == []
    notes = write("notes.txt", "Not calls.")
    assert "not a rankmart ledger" in refusal("ledger", "merge", "ann.jsonl", "-o", notes)


def test_a_git_conflict_in_the_journal_loses_nothing(judging, server):
    judging(2)
    ours, theirs = judging.journal.read_text().splitlines()
    write(judging.journal, f"<<<<<<< HEAD\n{ours}\n=======\n{theirs}\r\n{ours}\n>>>>>>> main")
    judging.db.unlink()
    judging(2)
    assert len(server.requests) == judging.calls().height == 2
    assert json.loads(ours)["format"] == 1


def test_two_builds_that_share_a_journal_do_not_buy_the_same_answer(judging, server):
    server.delay = 0.1
    other = copy(judging)
    other.db = Path("other.duckdb")
    with ThreadPoolExecutor() as pool:
        runs = [pool.submit(run.statuses, 20, ledger="both.jsonl") for run in (judging, other)]
    assert [run.result() for run in runs] == [["ok"] * 20] * 2
    assert len(server.requests) == 20


def test_a_ledger_schema_is_shared_without_the_journal(judging, server):
    judging(2, ledger_schema="team", ledger="one.jsonl")
    judging(2, ledger_schema="team", ledger="two.jsonl")
    assert len(server.requests) == judging.calls("team.rankmart_ledger").height == 2


def test_times_with_a_zone_sort_with_those_without():
    """As the drivers of Databricks and BigQuery return them."""
    line = {"format": 1, "cache_key": "k", "purpose": "pointwise", "status": "ok"}
    times = {"a": "2026-01-05T12:00:00", "b": "2026-01-05T13:30:00+02:00"}
    lines = (json.dumps(line | {"call_id": id_, "called_at": time}) for id_, time in times.items())
    journal = write("mixed.jsonl", "\n".join(lines))
    with find_target().connect() as connection, open_ledger(connection, None, journal) as ledger:
        assert [(call.call_id, call.called_at.hour) for call in ledger.attempts("k")] == [
            ("b", 11),
            ("a", 12),
        ]
