"""The settings of rankmart's own process."""

import os
import subprocess
import sys

PROGRAM = """
from rankmart.common.process import tune_process
tune_process()
import os, polars
print(os.environ["_RJEM_MALLOC_CONF"])
"""


def test_a_memory_limit_holds_under_a_parent_that_imported_polars():
    inherited = {"_RJEM_MALLOC_CONF": "dirty_decay_ms:500,muzzy_decay_ms:1000"}
    command = [sys.executable, "-c", PROGRAM, "--memory-limit", "1GB"]
    printed = subprocess.check_output(command, env=os.environ | inherited, text=True)
    options = dict(option.split(":") for option in printed.strip().split(","))
    assert options == {"dirty_decay_ms": "0", "muzzy_decay_ms": "0"}
