"""Runs `rankmart fetch`, and reads what it wrote."""

import json
from pathlib import Path

from support.commands import cli, write


def queries_file(*texts, **columns):
    """Their ids are q1, q2 and so on."""
    records = ({"query_id": f"q{n}", "query_text": t, **columns} for n, t in enumerate(texts, 1))
    return write("queries.jsonl", "\n".join(map(json.dumps, records)))


def fetch(engine, url, *flags, code=0):
    """From queries.jsonl to run.jsonl, with no retries, unless the flags say otherwise."""
    defaults = ["--retries", 0, "--url", url]
    defaults += [] if "--queries" in flags else ["--queries", "queries.jsonl"]
    defaults += [] if "--name" in flags else ["--output", "run.jsonl"]
    return cli("fetch", engine, *defaults, *flags, code=code)


def fetch_api(server, *flags, path="/s?q={query}", code=0):
    return fetch("http", server.url + path, "--results-path", "hits", *flags, code=code)


def records(path="run.jsonl"):
    lines = Path(path).read_bytes().splitlines()
    return {record["query_id"]: record for record in map(json.loads, lines)}


def ids(query_id="q1", path="run.jsonl"):
    return [hit["doc_id"] for hit in records(path)[query_id]["results"]]
