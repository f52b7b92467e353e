"""A child process. It runs the functions that it is sent, and sends back all that they emit.

Closing its standard input interrupts it as Ctrl-C would, which keeps the replies in flight. So it
also ends when the screen is killed.
"""

import os
import pickle
import queue
import signal
import sys
import threading
import traceback
from contextlib import suppress
from importlib import import_module
from typing import Any, BinaryIO

from rankmart.common.process import tune_process
from rankmart.errors import RankmartError
from rankmart.watch.messages import Failed

LENGTH_BYTES = 8


def framed(message: object) -> bytes:
    content = pickle.dumps(message)
    return len(content).to_bytes(LENGTH_BYTES) + content


def main() -> None:
    tune_process()
    # A user's code may print, or read its standard input.
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    turn = threading.RLock()

    def emit(message: object) -> None:
        with turn, suppress(OSError):
            outgoing.write(framed(message))
            outgoing.flush()

    requests: queue.SimpleQueue[Any] = queue.SimpleQueue()
    try:
        threading.Thread(target=_listen, args=(incoming, requests), daemon=True).start()
        for name, arguments in iter(requests.get, None):
            module_name, _, function = name.partition(".")
            try:
                module = import_module(f"rankmart.watch.{module_name}")
                getattr(module, function)(emit, *arguments)
            except RankmartError as error:
                emit(Failed(str(error)))
            except Exception:
                emit(Failed(traceback.format_exc()))
            emit(None)
    finally:
        # A task that hangs in a thread of its own must not keep the process.
        os._exit(0)


def _listen(incoming: BinaryIO, requests: "queue.SimpleQueue[Any]") -> None:
    while length := incoming.read(LENGTH_BYTES):
        with suppress(EOFError, pickle.UnpicklingError):
            requests.put(pickle.loads(incoming.read(int.from_bytes(length))))
    # The signal alone may be swallowed, or fail to end a wait once polars is imported.
    requests.put(None)
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGINT)
    else:
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)


if __name__ == "__main__":
    main()
