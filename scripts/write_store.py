"""Writes every kind of data that users store, in today's format, for later releases to open.

    python scripts/write_store.py FOLDER [--archive]

FOLDER gets a database, its journal, an export, rankmart.yml, the inputs, and expected.json with the
rows of the tables. The models' replies come from a server within this script.
With --archive it gets all that as format-N.tar.xz. CONTRIBUTING.md says when to keep one.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

import rankmart
from rankmart.warehouse.format_version import FORMAT_VERSION

INPUTS = Path(__file__).with_name("store_inputs")
# The tables that no build makes again, and the results that a build must arrive at again.
KEPT = "rankmart(_store__.*|_ledger|__evaluations|__history.*)"
RESULTS = ("labels", "query_metrics", "system_metrics", "comparisons", "pairwise", "gate")


class _Model(BaseHTTPRequestHandler):
    n_requests = 0

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        prompt = body["messages"][-1]["content"]
        answer: dict[str, Any] = {"reason": "By checksum."}
        if "<first>" in prompt:
            answer["winner"] = "first"
        else:
            answer["grade"] = zlib.crc32(prompt.encode()) % 4
        _Model.n_requests += 1
        # The ledger keeps failed calls too.
        content = json.dumps(answer) if _Model.n_requests != 2 else "No grade."
        choice = {"index": 0, "message": {"role": "assistant", "content": content}}
        reply = {
            "model": "judge-1",
            "choices": [choice | {"finish_reason": "stop"}],
            "usage": {"prompt_tokens": 200, "completion_tokens": 20},
        }
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def _model() -> Iterator[str]:
    with HTTPServer(("127.0.0.1", 0), _Model) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"openai=judge,base_url=http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()


def write_store(folder: Path) -> None:
    def run(command: str, code: int = 0) -> None:
        arguments = [sys.executable, "-m", "rankmart", *command.split()]
        done = subprocess.run(arguments, cwd=folder, capture_output=True, text=True)
        if done.returncode != code:
            sys.exit(f"rankmart {command} exited with {done.returncode}:\n{done.stderr}")

    shutil.copytree(
        INPUTS, folder, ignore=shutil.ignore_patterns("__pycache__"), dirs_exist_ok=True
    )
    labels = "--qrels qrels.csv --queries queries.csv --docs docs.jsonl"
    with _model() as model:
        settings: dict[str, Any] = {
            "grade_map": {"E": 3, "S": 2, "C": 1, "I": 0},
            "price": {"judge": "1,2"},
        }
        (folder / "rankmart.yml").write_text(json.dumps(settings))
        (folder / "model.txt").write_text(model)

        # Another branch's evaluation, of which only the export is left.
        elsewhere = "--db main.duckdb --ledger rankmart.ledger.jsonl"
        run(f"evaluate {elsewhere} {labels} --run old.run --judge {model}", code=3)
        run("export --db main.duckdb --output export.duckdb")
        (folder / "main.duckdb").unlink()

        run("run shop_eval.py --as-of 2026-01-05")
        settings |= {
            "judge": [model],
            "pairwise_judge": [model],
            "min_votes": 1,
            "weight": "weight",
        }
        settings |= {
            "stratify": ["shelf"],
            "reference": "export.duckdb",
            "min": "mrr=0.1",
            "min_coverage": 0,
        }
        (folder / "rankmart.yml").write_text(json.dumps(settings))
        # The audit is too small to correct anything, which leaves the gate inconclusive.
        run(
            f"evaluate {labels} --run old.run --run new.jsonl --judgments votes.csv"
            " --pairs pairs.txt --audit audit.txt --clicks log.csv",
            code=3,
        )
        run("audit --budget 5 --output drawn.csv")
    shutil.rmtree(folder / "__pycache__", ignore_errors=True)
    (folder / "expected.json").write_text(json.dumps(contents(folder)), encoding="utf-8")


def contents(folder: Path) -> dict[str, dict[str, list[dict[str, Any]]]]:
    database = folder / "rankmart.duckdb"

    def rows(table: str) -> list[dict[str, Any]]:
        frame = rankmart.sql(f"select * from {table} order by all", db=database)
        found: list[dict[str, Any]] = json.loads(frame.write_json())
        return found

    kept = f"select table_name from duckdb_tables() where table_name similar to '{KEPT}' order by 1"
    return {
        "kept": {table: rows(table) for table in rankmart.sql(kept, db=database)["table_name"]},
        "results": {f"rankmart__{name}": rows(f"rankmart__{name}") for name in RESULTS},
    }


def write_archive(folder: Path) -> None:
    name = folder / f"format-{FORMAT_VERSION}"
    if name.with_suffix(".tar.xz").exists():
        sys.exit(f"{name}.tar.xz is there already. It stands for what users have, so it stays.")
    with tempfile.TemporaryDirectory() as scratch:
        write_store(Path(scratch))
        shutil.make_archive(str(name), "xztar", scratch, owner="root", group="root")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--archive", action="store_true")
    given = parser.parse_args()
    if given.archive:
        write_archive(given.folder)
    elif any(given.folder.glob("*")):
        parser.error(f"{given.folder} is not empty.")
    else:
        write_store(given.folder)
