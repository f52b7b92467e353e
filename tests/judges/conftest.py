import json
import threading
import uuid
from pathlib import Path

import polars as pl
import pytest

from rankmart.common.settings import DEFINITIONS, checked_settings
from rankmart.judges.steps import live_answers
from rankmart.warehouse.duckdb_file import open_file
from support.commands import write
from support.llm_server import LLMServer


@pytest.fixture
def server():
    with LLMServer() as running:
        yield running


@pytest.fixture
def other_server():
    with LLMServer() as running:
        yield running


class Judging:
    """Runs the judging model's function on frames, without the models around it."""

    def __init__(self, spec):
        self.spec = spec
        self.stopping = None
        self.db = Path("test.duckdb")
        self.journal = Path("test.ledger.jsonl")

    def __call__(self, pairs=1, is_cli=True, **given):
        """`pairs` is a number of distinct pairs, or the fields that each one changes."""
        changes = [{}] * pairs if isinstance(pairs, int) else pairs
        rows = [_pair(number) | change for number, change in enumerate(changes, start=1)]
        chosen = {name: definition["default"] for name, definition in DEFINITIONS.items()}
        chosen |= checked_settings({"judge": self.spec, "max_retry_wait": 0.01} | given)
        settings = {
            "invocation_id": uuid.uuid4().hex,
            "settings": json.dumps(chosen),
            "request": json.dumps({"is_cli": is_cli, "unpaid_judges": []}),
        }
        no_lists = pl.DataFrame(schema={"rank": pl.Int32, "fields": pl.String})
        with open_file(self.db, read_only=False) as connection:
            frames = pl.DataFrame([settings]), pl.DataFrame(rows), no_lists, no_lists
            return live_answers(*frames, connection, self.stopping or threading.Event()).sort(
                "subject_id", "judge_name"
            )

    def statuses(self, *arguments, **given):
        return self(*arguments, **given)["status"].to_list()

    def calls(self, table="rankmart_ledger"):
        with open_file(self.db, read_only=True) as connection:
            return connection.frame(f"select * from {table} order by called_at")


def _pair(number):
    return {
        "query_id": "q",
        "doc_id": f"d{number:04}",
        "best_rank": number,
        "is_gold": False,
        "gold_grade": None,
        "example_number": None,
        "query_text": "red shoes",
        "language": "en",
        "title": f"Shoe {number:04}",
        "text": None,
        "fields": None,
        "content_hash": "",
    }


@pytest.fixture
def judging(server):
    return Judging(server.spec())


@pytest.fixture
def shop():
    """Writes a collection with no gold labels, and gives the flags that name its files."""

    def write_files(n_queries, **lists):
        """Each system returns the same documents for every query, as in old="a b c"."""
        queries = [f"q{number}" for number in range(n_queries)]
        docs = sorted({doc for listed in lists.values() for doc in listed.split()})
        write("queries.csv", "query_id,query_text\n" + "".join(f"{q},find {q}\n" for q in queries))
        write("docs.csv", "doc_id,title\n" + "".join(f"{doc},Item {doc}\n" for doc in docs))
        flags = ["--queries", "queries.csv", "--docs", "docs.csv"]
        for system, listed in lists.items():
            ranked = list(enumerate(listed.split(), start=1))
            lines = [f"{q} Q0 {doc} {n} {-n} {system}" for q in queries for n, doc in ranked]
            flags += ["--run", str(write(f"{system}.run", "\n".join(lines)))]
        return flags

    return write_files
