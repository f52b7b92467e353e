"""Writes the demo's simulated search log: a week's A/B test of bm25 against hybrid.

    python3 scripts/simulate_clicks.py [--output FILE]

A simulated shopper looks at position p with chance 1 / p^0.7, and clicks what they look at with a
chance that grows with its gold grade. No person made these clicks.
"""

import argparse
import csv
import math
import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

SEEDS = Path(__file__).parents[1] / "seeds"
COLUMNS = "search_id data_date system_name query_id position doc_id clicked conversion"
SYSTEMS = ("bm25", "hybrid")
N_SEARCHES = 1500
PAGE_SIZE = 8
# By grade. A result without a label counts as partly relevant.
ATTRACTIVENESS = {"0": 0.05, "1": 0.2, "2": 0.45, "3": 0.8}
CONVERSION = 0.15


def read(name: str) -> list[dict[str, str]]:
    with (SEEDS / f"rankmart_demo_{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def simulated_rows() -> Iterator[list[object]]:
    grades = {(row["query_id"], row["doc_id"]): row["grade"] for row in read("qrels")}
    pages = defaultdict(list)
    for row in read("runs"):
        if row["doc_id"] and int(row["rank"]) <= PAGE_SIZE:
            pages[row["system_name"], row["query_id"]].append(row["doc_id"])
    # Flatter than the demo's traffic, so that a small log says something of most queries.
    traffic = {row["query_id"]: math.log(int(row["weight"]) + 1) for row in read("queries")}
    draw = random.Random(0)
    for search_id in range(1, N_SEARCHES + 1):
        (query_id,) = draw.choices(list(traffic), list(traffic.values()))
        system = SYSTEMS[draw.random() < 0.5]
        search = [
            search_id,
            f"2026-01-{1 + 7 * (search_id - 1) // N_SEARCHES:02}",
            system,
            query_id,
        ]
        if not pages[system, query_id]:
            yield [*search, None, None, 0, 0]
        for position, doc_id in enumerate(pages[system, query_id], 1):
            grade = grades.get((query_id, doc_id), "1")
            is_clicked = draw.random() < ATTRACTIVENESS[grade] / position**0.7
            is_bought = is_clicked and grade == "3" and draw.random() < CONVERSION
            yield [*search, position, doc_id, int(is_clicked), int(is_bought)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--output", type=Path, default=SEEDS / "rankmart_demo_clicks.csv")
    with parser.parse_args().output.open("w", encoding="utf-8", newline="") as output:
        csv.writer(output, lineterminator="\n").writerows([COLUMNS.split(), *simulated_rows()])
