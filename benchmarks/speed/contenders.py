"""How rankmart and its peers are started on a workload, and how their means are read."""

import json
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from peers import METRICS
from processes import Command, Timed, timed, timed_in_turn
from workloads import Workload

RANKMART = Path(sys.executable).with_name("rankmart")
PEERS = Path(__file__).with_name("peers.py")


@dataclass(frozen=True)
class Bench:
    folder: Path
    # The environments that `make bench` has made.
    peers_python: Path
    trec_eval: Path
    n_rounds: int

    def evaluate(self, workload: Workload, *flags: object, is_fresh: bool = True) -> Timed:
        """Its output is the means, as a peer's is."""
        if is_fresh:
            self.forget()
        result = timed([*evaluate_command(workload), *flags], self.folder)
        return result._replace(output=self.means())

    def forget(self) -> None:
        """The compiled templates stay cached, as ranx's compiled code does."""
        (self.folder / "rankmart.duckdb").unlink(missing_ok=True)
        shutil.rmtree(self.folder / "cache" / "rankmart" / "hashes", ignore_errors=True)

    def means(self, *location: object) -> str:
        query = "select system_name, metric, mean, ci_low from rankmart__system_metrics"
        command = [RANKMART, "sql", query, "--format", "json", *location]
        rows = json.loads(timed(command, self.folder).output)
        if any(row["ci_low"] is None for row in rows):
            sys.exit("An interval is missing.")
        rows.sort(key=lambda row: (row["system_name"], list(METRICS).index(row["metric"])))
        return json.dumps([row["mean"] for row in rows])

    def peer(self, name: str, workload: Workload) -> Timed:
        return timed([self.peers_python, PEERS, name, workload.qrels, *workload.runs], self.folder)

    def trec(self, workload: Workload) -> Timed:
        flags = [word for name in METRICS.values() for word in ("-m", name)]
        commands = [[self.trec_eval, "-c", *flags, workload.qrels, run] for run in workload.runs]
        result = timed_in_turn(commands, self.folder)
        lines = [line.split() for line in result.output.splitlines()]
        by_run = [lines[at : at + len(METRICS)] for at in range(0, len(lines), len(METRICS))]
        found = [{name: float(mean) for name, _, mean in of_run} for of_run in by_run]
        means = [of_run[name.replace(".", "_")] for of_run in found for name in METRICS.values()]
        return result._replace(output=json.dumps(means))


def evaluate_command(workload: Workload) -> Command:
    runs = [word for run in workload.runs for word in ("--run", run)]
    settings = ["--preset", "trec", "--metric", ",".join(METRICS)]
    return [RANKMART, "evaluate", "--qrels", workload.qrels, *runs, *settings]


def check_agreement(name: str, ours: Timed, theirs: Timed, tolerance: float) -> None:
    found: Sequence[list[float]] = [json.loads(result.output) for result in (ours, theirs)]
    distance = np.abs(np.subtract(*found)).max()
    print(f"{name} differs by at most {distance:.1g}", file=sys.stderr)
    if not distance <= tolerance:
        sys.exit(f"The numbers of {name} are not ours:\n{found[0]}\n{found[1]}")
