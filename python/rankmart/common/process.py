"""Settings for a process that is rankmart's own. The Python API leaves its caller's alone."""

import gc
import os
import sys

_ALLOCATIONS_BETWEEN_COLLECTIONS = 2_000_000
# A thread that ranks a run needs Python's lock very often, and only for a moment.
_SECONDS_BETWEEN_THREADS = 0.0005
_ENVIRONMENT = {
    # A quarter of a large load's time would go on page faults. These tell polars to ask for large
    # pages, and to keep freed ones for the next file.
    "POLARS_THP": "1",
    "_RJEM_MALLOC_CONF": "dirty_decay_ms:4000",
    # OpenBLAS's idle threads would spin on the cores that do the work.
    "OPENBLAS_THREAD_TIMEOUT": "4",
}


def tune_process() -> None:
    """Call it before polars or NumPy is imported."""
    # Imports make many objects that stay, and each collection looks through them all.
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    sys.setswitchinterval(_SECONDS_BETWEEN_THREADS)
    for name, value in _ENVIRONMENT.items():
        os.environ.setdefault(name, value)
