"""The target for a small job beside a large ledger."""

import hashlib
import shutil
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from pathlib import Path

from contenders import RANKMART, Bench
from processes import medians, timed
from rankmart.judges.calls import Call
from rankmart.judges.journal import JournalWriter
from scoring import Line

_N_CALLS = 200_000


def write_journal(file: Path, n_calls: int) -> None:
    writer = JournalWriter(file)
    for number in range(n_calls):
        key = hashlib.sha256(str(number).encode()).hexdigest()
        reason = f"The product is the kind of thing asked for, but misses one need ({key[:8]})."
        call = Call(
            **{"call_id": key[32:], "cache_key": key, "called_at": datetime(2026, 1, 1)},
            **{"invocation_id": f"build {number // 2000}", "purpose": "pointwise", "status": "ok"},
            **{"judge_name": "judge", "model": "judge", "endpoint": "https://models.invalid/v1"},
            **{
                "query_id": f"q{number // 20}",
                "doc_id": f"d{number}",
                "grade": 2,
                "reason": reason,
            },
            **{"reply": f'{{"reason": "{reason}", "grade": 2}}', "latency_ms": 800.0},
            **{"input_tokens": 300, "output_tokens": 40, "cost_usd": 0.0001},
        )
        writer.append([call])


def large_ledger(bench: Bench) -> Iterator[Line]:
    """The demo, whose judge is asked in the first of its builds. That one also fills the table."""
    jobs = {}
    for name in ("empty", "large"):
        shutil.rmtree(folder := bench.folder / f"{name}-ledger", ignore_errors=True)
        folder.mkdir()
        if name == "large":
            write_journal(folder / "rankmart.ledger.jsonl", _N_CALLS)
        jobs[name] = partial(timed, [RANKMART, "demo"], folder)
    medians(jobs, 1)
    empty, large = medians(jobs, bench.n_rounds).values()
    time, memory = large.seconds / empty.seconds, large.peak_bytes / empty.peak_bytes
    measured = (
        f"{large.seconds:.1f} s, {large.peak_bytes / 1e9:.2f} GB; {time:.2f}x the time and"
        f" {memory:.2f}x the memory beside none"
    )
    yield Line("The demo beside 200,000 calls", measured, "at most 1.3x", max(time, memory) <= 1.3)
