"""Measures rankmart beside its peers, and prints the rows of docs/performance.md with targets.

Run it through `make bench`, on a machine that is doing nothing else. It exits with 1 on a miss.
"""

import argparse
import os
import sys
from pathlib import Path

import nightly
import responsiveness
import scoring
import search_log
import shop
from contenders import Bench

PARTS = {
    "shop": shop.many_queries,
    "systems": shop.many_systems,
    "nightly": nightly.long_history,
    "large": scoring.large,
    "small": scoring.small,
    "clicks": search_log.large_log,
    "quick": responsiveness.quick_commands,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, required=True, help="Where 4 GB of files are kept.")
    parser.add_argument("--peers-python", type=Path, required=True)
    parser.add_argument("--trec-eval", type=Path, required=True)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", choices=PARTS, action="append")
    given = parser.parse_args()
    folder = given.folder.absolute()
    folder.mkdir(parents=True, exist_ok=True)
    os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
    bench = Bench(folder, given.peers_python.absolute(), given.trec_eval.absolute(), given.rounds)

    lines = [line for name in given.only or PARTS for line in PARTS[name](bench)]
    print("| Work | Measured | Target | |\n|---|---|---|---|")
    for work, measured, target, is_met in lines:
        print(f"| {work} | {measured} | {target} | {'met' if is_met else '**missed**'} |")
    sys.exit(not all(line.is_met for line in lines))


if __name__ == "__main__":
    main()
