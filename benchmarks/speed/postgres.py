"""The target for the large work on Postgres, beside the first release."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from contenders import RANKMART, Bench, check_agreement
from processes import Timed
from scoring import Line, large_workload
from warehouses import ROOT, evaluate_in, write_project

sys.path.insert(0, str(ROOT / "tests"))
from support.postgres import running_postgres


def beside_the_release(bench: Bench) -> Iterator[Line]:
    """One round, as it takes minutes."""
    workload = large_workload(bench).write()
    project, release = bench.folder / "postgres", bench.folder / "release"

    def on_a_new_server(package: Path, program: Path) -> Timed:
        with running_postgres() as port:
            server = {"type": "postgres", "host": "127.0.0.1", "port": port, "dbname": "postgres"}
            login = {"user": "shop", "password": "unused", "threads": os.cpu_count()}
            write_project(project, server | login, package)
            return evaluate_in(project, bench, workload, program)

    ours = on_a_new_server(ROOT, RANKMART)
    released = on_a_new_server(release, release / ".venv" / "bin" / "rankmart")
    check_agreement("DuckDB", ours, bench.evaluate(workload), tolerance=1e-9)
    check_agreement("The first release", ours, released, tolerance=1e-9)
    ratio = ours.seconds / released.seconds
    measured = f"{ours.seconds:.0f} s; the first release {released.seconds:.0f} s; {ratio:.2f}x"
    yield Line("Large on Postgres", measured, "at most 0.5x", ratio <= 0.5)
