"""The screen's end of a worker process."""

import asyncio
import os
import pickle
import signal
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from rankmart.watch.messages import Failed, Printed
from rankmart.watch.worker import LENGTH_BYTES, framed

_PRINTED_AT_ONCE = 65_536
_SECONDS_BETWEEN_LOOKS = 0.05


class Child:
    """Starts on first use, and again after `stop`."""

    def __init__(self, on_printed: Callable[[Printed], None]) -> None:
        self._on_printed = on_printed
        self._process: Process | None = None
        self._tasks: list[asyncio.Task[None]] = []
        self._turn = asyncio.Lock()
        # Whether the process is to be replaced before the next call.
        self.is_abandoned = False

    async def call(self, name: str, *arguments: Any, on_message: Callable[[Any], None]) -> None:
        """Runs MODULE.FUNCTION of this package there. Calls take turns."""
        async with self._turn:
            if self.is_abandoned:
                await self._stop()
            process = self._process or await self._start()
            assert process.stdin and process.stdout
            try:
                process.stdin.write(framed((name, arguments)))
                await process.stdin.drain()
                while True:
                    length = int.from_bytes(await process.stdout.readexactly(LENGTH_BYTES))
                    message = pickle.loads(await process.stdout.readexactly(length))
                    if message is None:
                        break
                    on_message(message)
            except (asyncio.IncompleteReadError, ConnectionError):
                code = await process.wait()
                await self._stop()
                on_message(
                    Failed(f"The process that ran it ended with code {code}. See its output.")
                )
            except asyncio.CancelledError:
                process.stdin.close()
                self.is_abandoned = True
                raise

    async def stop(self) -> None:
        """Waits, since the process first keeps the replies that are in flight."""
        async with self._turn:
            await self._stop()

    def kill(self) -> None:
        if self._process:
            _kill_with_children(self._process)

    async def _stop(self) -> None:
        if process := self._process:
            assert process.stdin and process.stdout
            self.is_abandoned = True
            process.stdin.close()
            # Unread messages would fill the pipe and hold it up.
            await process.stdout.read()
            await process.wait()
            # This waits until its last pipe has closed, but gives up on a pipe that another process
            # holds.
            await asyncio.wait(self._tasks, timeout=1)
        self._process, self.is_abandoned = None, False

    async def _start(self) -> Process:
        self._process = await asyncio.create_subprocess_exec(
            # -P keeps a user's json.py from standing in for ours.
            *(sys.executable, "-u", "-P", "-m", "rankmart.watch.worker"),
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE,
            # The terminal's Ctrl-C must not reach it, since that would count as a second
            # interruption.
            start_new_session=True,
        )
        self._tasks = [
            asyncio.create_task(self._relay_output(self._process)),
            asyncio.create_task(_clean_up_after(self._process)),
        ]
        return self._process

    async def _relay_output(self, process: Process) -> None:
        assert process.stderr
        while printed := await process.stderr.read(_PRINTED_AT_ONCE):
            self._on_printed(Printed(printed.decode(errors="replace")))


async def _clean_up_after(process: Process) -> None:
    """A pool that an eval left behind would keep the pipes open, and `wait` waits for those."""
    while process.returncode is None:
        await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
    _kill_with_children(process)


def _kill_with_children(process: Process) -> None:
    with suppress(ProcessLookupError, PermissionError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
