"""Settings for a process that is rankmart's own. The Python API leaves its caller's alone."""

import gc
import os
import sys

_ALLOCATIONS_BETWEEN_COLLECTIONS = 2_000_000
# A thread that ranks a run needs Python's lock very often, and only for a moment.
_SECONDS_BETWEEN_THREADS = 0.0005
# A quarter of a large load's time would go on page faults. These tell polars to ask for large
# pages, and to keep freed ones for the next file.
_FOR_SPEED = {"POLARS_THP": "1", "_RJEM_MALLOC_CONF": "dirty_decay_ms:4000"}
# It gives freed pages back at once.
_FOR_MEMORY = {"_RJEM_MALLOC_CONF": "dirty_decay_ms:0,muzzy_decay_ms:0"}


def tune_process() -> None:
    """Call it before polars or NumPy is imported, which is before the flags are parsed."""
    # Imports make many objects that stay, and each collection looks through them all.
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    sys.setswitchinterval(_SECONDS_BETWEEN_THREADS)
    # OpenBLAS's idle threads would spin on the cores that do the work.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    is_limited = any(word.startswith("--memory-limit") for word in sys.argv)
    for name, value in (_FOR_MEMORY if is_limited else _FOR_SPEED).items():
        os.environ.setdefault(name, value)
