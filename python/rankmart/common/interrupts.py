"""Lets a model that waits on paid calls stop in good order at Ctrl-C."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_CANCEL_EVENTS = ("LogCancelLine", "QueryCancelationUnsupported")


def cancellation() -> threading.Event:
    """Yields an event that is set when dbt cancels this model.

    dbt runs models in threads that Ctrl-C does not reach, but it logs that it cancels them. Outside
    dbt, Ctrl-C raises as usual.
    """
    stopping = threading.Event()

    def listen(event: Any) -> None:
        if event.info.name in _CANCEL_EVENTS:
            stopping.set()

    if threading.current_thread() is not threading.main_thread() and "dbt" in sys.modules:
        from dbt_common.events.event_manager_client import add_callback_to_manager

        add_callback_to_manager(listen)
    return stopping


def wake_on_interrupt() -> None:
    """Makes Ctrl-C end a wait.

    After polars is imported, the system resumes a wait that Ctrl-C has broken. A thread that waits
    for a model would then see the signal only when that model has ended.
    """
    if sys.platform != "win32":
        signal.siginterrupt(signal.SIGINT, True)


@contextmanager
def interrupted_by_sigterm() -> Iterator[None]:
    """Treats SIGTERM, which a cancelled CI job sends, as Ctrl-C, unless the program handles it."""
    is_ours = threading.current_thread() is threading.main_thread()
    if not is_ours or signal.getsignal(signal.SIGTERM) is not signal.SIG_DFL:
        yield
        return
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
