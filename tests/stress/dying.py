"""`dying.py TEXT ARGUMENTS...` is rankmart, until kill -9 ends it after a statement with TEXT."""

import os
import signal
import sys

from rankmart.__main__ import run
from rankmart.warehouse.duckdb_connection import DuckDBConnection


def die_after_text(owner, text):
    execute = owner.execute

    def fatal(self, sql, *others):
        result = execute(self, sql, *others)
        if text in sql:
            os.kill(os.getpid(), signal.SIGKILL)
        return result

    owner.execute = fatal


if __name__ == "__main__":
    fatal_text = sys.argv.pop(1)
    die_after_text(DuckDBConnection, fatal_text)
    run()
