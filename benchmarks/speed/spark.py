"""Times `rankmart evaluate` on Spark, and checks its means against DuckDB's.

It also looks in Spark's event log for a stage that put many rows through one task.
"""

import argparse
import json
import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from contenders import Bench, check_agreement
from scoring import large_workload
from warehouses import evaluate_in, write_project

# Well above the labels and the top results, which are all that may meet in one task.
_SHARE_OF_ALL_ROWS = 0.2


def spark_output(project: Path) -> dict[str, object]:
    settings = {
        "spark.driver.memory": "6g",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.sql.shuffle.partitions": "4",
        # Else Spark merges partitions that are merely small, which would hide a true funnel.
        "spark.sql.adaptive.coalescePartitions.enabled": "false",
        "spark.eventLog.enabled": "true",
        "spark.eventLog.compress": "false",
        "spark.eventLog.dir": str(project / "events"),
    }
    return {
        "type": "spark",
        "method": "session",
        "host": "unused",
        "server_side_parameters": settings,
    }


def print_funnels(events: Path, n_rows: int) -> None:
    """A stage's tasks each have the rows that they read from a shuffle."""
    shuffled: dict[tuple[Path, int], list[int]] = defaultdict(list)
    for file in (file for file in events.rglob("events_*") if file.is_file()):
        with file.open() as lines:
            for event in (
                json.loads(line) for line in lines if "SparkListenerTaskEnd" in line[:40]
            ):
                read = event.get("Task Metrics", {}).get("Shuffle Read Metrics", {})
                shuffled[file.parent, event["Stage ID"]].append(read.get("Total Records Read", 0))
    if not shuffled:
        sys.exit(f"Spark left no event log in {events}.")
    alone = [tasks[0] for tasks in shuffled.values() if len(tasks) == 1]
    most = max(max(tasks) for tasks in shuffled.values())
    print(f"{len(shuffled)} stages. The most rows shuffled to any task: {most:,} of {n_rows:,}.")
    print(f"The most in a stage of one task: {max(alone):,}.")
    if max(alone) > _SHARE_OF_ALL_ROWS * n_rows:
        sys.exit("A stage puts too many rows through one task.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, required=True)
    parser.add_argument("--queries", type=int, default=700)
    given = parser.parse_args()
    bench = Bench(given.folder.absolute(), Path(), Path(), n_rounds=1)
    workload = replace(large_workload(bench), n_queries=given.queries).write()
    project = bench.folder / "spark"
    write_project(project, spark_output(project))
    (project / "events").mkdir()

    result = evaluate_in(project, bench, workload)
    print(f"{workload.n_rows:,} rows: {result.seconds:.0f} s")
    check_agreement("Spark", bench.evaluate(workload), result, tolerance=1e-9)
    print_funnels(project / "events", workload.n_rows)


if __name__ == "__main__":
    main()
