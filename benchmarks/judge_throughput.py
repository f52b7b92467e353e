"""How near the CLI comes to the call rate that a server's latency and --concurrency allow.

    python benchmarks/judge_throughput.py [--calls N] [other flags of rankmart evaluate]

The server runs in this process and the CLI in another. The rate is the number of calls over the
time from the first request to the last reply. It exits with 1 under 90% of what is possible.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.llm_server import LLMServer

LATENCY_SECONDS = 0.2
CONCURRENCY = 64
TARGET_SHARE = 0.9
DEPTH = 10


def write_collection(folder: Path, n_queries: int) -> list[str]:
    """Each document has about 500 characters, and is returned once."""
    text = "A light shoe of red leather, with a rubber sole. " * 10
    results = [(query, rank) for query in range(n_queries) for rank in range(1, DEPTH + 1)]
    files = {
        "queries": ("queries.tsv", [f"q{query}\tshoes {query}" for query in range(n_queries)]),
        "docs": ("docs.tsv", [f"d{q}-{rank}\tModel {rank}. {text}" for q, rank in results]),
        "run": ("shop.run", [f"q{q} Q0 d{q}-{rank} {rank} {-rank} shop" for q, rank in results]),
    }
    for name, lines in files.values():
        (folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
    return [f"--{flag}={name}" for flag, (name, _) in files.items()]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=6400)
    arguments, flags = parser.parse_known_args()

    with tempfile.TemporaryDirectory() as folder, LLMServer(LATENCY_SECONDS) as server:
        flags += write_collection(Path(folder), arguments.calls // DEPTH)
        # A model that has a price, so that each call's cost is worked out too.
        flags += ["--judge", server.spec("gpt-4o-mini"), f"--concurrency={CONCURRENCY}"]
        started = time.monotonic()
        command = [sys.executable, "-m", "rankmart", "evaluate", *flags]
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        elapsed = time.monotonic() - started

    calls = server.requests
    rate = len(calls) / (calls[-1].arrived_at + LATENCY_SECONDS - calls[0].arrived_at)
    possible = CONCURRENCY / LATENCY_SECONDS
    print(
        f"{len(calls):,} calls at {rate:.0f} a second, {rate / possible:.1%} of {possible:.0f}."
        f" The whole command took {elapsed:.1f} s on {os.cpu_count()} cores."
    )
    return int(rate < TARGET_SHARE * possible)


if __name__ == "__main__":
    sys.exit(main())
