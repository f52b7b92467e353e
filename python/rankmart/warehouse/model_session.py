"""What a Python model gets from whoever runs it: dbt on DuckDB, or `rankmart build` elsewhere."""

import signal
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from typing import Any

from rankmart.errors import WarehouseError
from rankmart.warehouse.connection import Connection
from rankmart.warehouse.duckdb_connection import DuckDBConnection

_CANCEL_EVENTS = ("LogCancelLine", "QueryCancelationUnsupported")


@contextmanager
def connection_in_model(session: Any, request: Mapping[str, Any]) -> Iterator[Connection]:
    """Outside dbt's transaction, so that what it writes outlives a failed build."""
    if isinstance(session, Connection):
        yield session
    else:
        with closing(session.cursor()) as client:
            yield DuckDBConnection(client, request["database"], request["schema"])


@contextmanager
def interruptible() -> Iterator[threading.Event]:
    """An event that Ctrl-C sets. dbt runs models in threads that the signal does not reach, but
    it does announce that it is cancelling their queries."""
    from dbt_common.events.event_manager_client import get_event_manager

    wake_on_interrupt()
    stopping = threading.Event()

    def listen(event: Any) -> None:
        if event.info.name in _CANCEL_EVENTS:
            stopping.set()

    callbacks = get_event_manager().callbacks
    callbacks.append(listen)
    if _was_interrupted_already():
        stopping.set()
    try:
        yield stopping
    finally:
        if listen in callbacks:
            callbacks.remove(listen)
    if stopping.is_set():
        raise WarehouseError("Judging was interrupted. The replies that had arrived are kept.")


def wake_on_interrupt() -> None:
    """Importing polars makes the system resume a wait that Ctrl-C has broken. dbt's main thread,
    which waits for the running model, would then see the signal only when that model has ended."""
    if sys.platform != "win32":
        signal.siginterrupt(signal.SIGINT, True)


def _was_interrupted_already() -> bool:
    """dbt announces it only once, perhaps while this model was still reading its inputs. It then
    waits for the model from within its handler of the interrupt."""
    handled: Any = sys._current_exceptions().get(threading.main_thread().ident or 0)
    # Python 3.11 gives a triple, as sys.exc_info does.
    return isinstance(handled[1] if isinstance(handled, tuple) else handled, KeyboardInterrupt)
