"""Settings for a process that is rankmart's own. The Python API leaves its caller's alone."""

import gc
import os
import sys

_ALLOCATIONS_BETWEEN_COLLECTIONS = 2_000_000
# A thread that ranks a run needs Python's lock very often, and only for a moment.
_SECONDS_BETWEEN_THREADS = 0.0005


def tune_process() -> None:
    """Tunes the process. Call it before polars or NumPy is imported."""
    # Imports make many objects that stay, and each collection looks through them all.
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    sys.setswitchinterval(_SECONDS_BETWEEN_THREADS)
    # OpenBLAS's idle threads would spin on the cores that do the work.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    if any(word.startswith("--memory-limit") for word in sys.argv):
        # polars gives freed pages back at once. This replaces the value that a parent process
        # leaves when it has imported polars.
        os.environ["_RJEM_MALLOC_CONF"] = "dirty_decay_ms:0,muzzy_decay_ms:0"
    else:
        # With small pages, a quarter of a large load's time would go on page faults.
        os.environ.setdefault("POLARS_THP", "1")
