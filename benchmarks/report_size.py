"""Measures the page's size and load time for 7,000 queries and 5 systems.

    python benchmarks/report_size.py FOLDER

The collection is synthetic, and is scored once into FOLDER. It needs chromium on PATH.
"""

import os
import random
import re
import statistics
import sys
import time
from pathlib import Path

import polars as pl
from playwright.sync_api import Browser

import rankmart

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.browser import chromium

N_QUERIES, N_SYSTEMS, N_CANDIDATES, N_JUDGES = 7_000, 5, 20, 3
N_LOADS = 5


def score(db: Path) -> None:
    """No document serves two queries and each has a passage, which is the costly case."""
    draw = random.Random(0)
    words = ["".join(draw.choices("abcdefghijklmnop", k=draw.randint(3, 9))) for _ in range(5_000)]

    def text(n_words: int) -> str:
        return " ".join(draw.choices(words, k=n_words))

    def frame(column: str, rows: list[tuple[str, str, float]]) -> pl.DataFrame:
        return pl.DataFrame(rows, ["query_id", "doc_id", column], orient="row")

    ids = [f"q{n}" for n in range(N_QUERIES)]
    truth = [
        (q, f"{q}-{n}", draw.choice([0, 0, 1, 2, 3])) for q in ids for n in range(N_CANDIDATES)
    ]
    rankmart.evaluate(
        db=db,
        queries=pl.DataFrame({"query_id": ids, "query_text": [text(4) for _ in ids]}),
        docs=pl.DataFrame(
            [(d, text(5), text(55)) for _, d, _ in truth], ["doc_id", "title", "text"], orient="row"
        ),
        qrels=frame("grade", [row for row in truth if draw.random() < 0.5]),
        runs={
            f"system{n}": frame(
                "score", [(q, d, g + draw.gauss(0, 3 - n / 4)) for q, d, g in truth]
            )
            for n in range(N_SYSTEMS)
        },
        judgments={
            f"judge{n}": frame("grade", [(q, d, draw.choice([g, g, 1])) for q, d, g in truth])
            for n in range(N_JUDGES)
        },
    )


def load(browser: Browser, file: Path) -> dict[str, float]:
    """Seconds from opening the file until a query's results show and the chart is drawn."""
    page = browser.new_page()
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable")
    start = time.perf_counter()
    page.goto(f"{file.as_uri()}#queries?")
    page.wait_for_selector(".result")
    listed = time.perf_counter() - start
    page.wait_for_selector("#deltas svg")
    drawn = time.perf_counter() - start
    used = {m["name"]: m["value"] for m in devtools.send("Performance.getMetrics")["metrics"]}
    start = time.perf_counter()
    page.fill("#search", "q6999")
    page.wait_for_selector("#found:text-is('1 of 7,000 queries')")
    searched = time.perf_counter() - start
    page.close()
    return {"results": listed, "chart": drawn, "CPU": used["ProcessTime"], "search": searched}


def main(folder: Path) -> None:
    db = folder / "large.duckdb"
    if not db.exists():
        folder.mkdir(parents=True, exist_ok=True)
        score(db)
    start = time.perf_counter()
    file = rankmart.write_report(folder, db=db)[0]
    print(f"written in {time.perf_counter() - start:.1f} s, {file.stat().st_size / 1e6:.1f} MB")
    print(*re.findall(r"results are shown for .*", file.read_text(encoding="utf-8")))
    with chromium() as browser:
        loads = [load(browser, file) for _ in range(N_LOADS)]
    print(f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    for name in loads[0]:
        times = [seconds[name] for seconds in loads]
        print(f"{name}: median {statistics.median(times):.2f} s, worst {max(times):.2f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
