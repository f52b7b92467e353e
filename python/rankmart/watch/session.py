"""Runs a round at the start and after each edit. It knows nothing of the screen."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rankmart.watch.changes import Changes
from rankmart.watch.child import Child
from rankmart.watch.messages import Began, Failed, Key, Ran, Record, Status, Touched, Watched


class Session:
    def __init__(self, watched: Watched, on_message: Callable[[Any], None]) -> None:
        self._watched = watched
        self._on_message = on_message
        self._changes = Changes(watched)
        self._runner, self._builder = Child(on_message), Child(on_message)
        self._builders_code: set[Path] = set()
        self._has_read_earlier = False
        self._is_ending = False
        self._is_asked_again = asyncio.Event()

    async def run(self) -> None:
        """Runs rounds until it is cancelled. Call `close` after that."""
        changed: list[Path] = []
        while True:
            self._is_asked_again.clear()
            self._changes.reset()
            self._on_message(Began(changed))
            # It has imported a judge that is now out of date.
            self._builder.is_abandoned |= not self._builders_code.isdisjoint(changed)
            async with asyncio.TaskGroup() as tasks:
                round_ = tasks.create_task(self._round())
                edit = tasks.create_task(self._changes.wait())
                asked = tasks.create_task(self._is_asked_again.wait())
                await asyncio.wait([edit, asked], return_when=asyncio.FIRST_COMPLETED)
                changed = edit.result() if edit.done() else []
                for task in (round_, edit, asked):
                    task.cancel()

    def rerun(self) -> None:
        """Asked while a cancelled round is still ending, it no longer waits for that."""
        if self._is_ending:
            self.kill()
        self._is_asked_again.set()

    async def ranking(self, key: Key) -> list[Record] | Failed:
        answers: list[Any] = []
        call = self._builder.call("building.ranking", self._watched, key, on_message=answers.append)
        # Closing the view must not end the worker.
        await asyncio.shield(call)
        answer: list[Record] | Failed = answers[0]
        return answer

    async def close(self) -> None:
        await asyncio.gather(self._runner.stop(), self._builder.stop())

    def kill(self) -> None:
        for child in (self._runner, self._builder):
            if child.is_abandoned:
                child.kill()

    async def _round(self) -> None:
        await self._end_last_round()
        self._on_message(Status("starting"))
        ran = None
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._ready_builder())
            if self._watched.paths:
                ran = await self._run_evals()
        if ran or not self._watched.paths:
            self._on_message(Status("scoring"))
            evals = ran and ran.evals
            await self._builder.call("building.build", self._watched, evals, on_message=self._built)
        if self._watched.paths:
            await self._runner.stop()
            await asyncio.shield(self._runner.call("running.prepare", on_message=self._heard))

    async def _end_last_round(self) -> None:
        self._is_ending = True
        try:
            for child in (self._runner, self._builder):
                if child.is_abandoned:
                    self._on_message(Status("ending the last run (r drops its replies in flight)"))
                    await child.stop()
        finally:
            self._is_ending = False

    async def _ready_builder(self) -> None:
        if not self._has_read_earlier:
            self._has_read_earlier = True
            await self._builder.call("building.read_earlier", self._watched, on_message=self._heard)
        await asyncio.shield(self._builder.call("building.prepare", on_message=self._heard))

    async def _run_evals(self) -> Ran | None:
        outcomes: list[Ran] = []

        def hear(message: Any) -> None:
            if isinstance(message, Ran):
                outcomes.append(message)
            self._heard(message)

        await self._runner.call("running.run", self._watched, on_message=hear)
        # It has the user's modules now, so it must never run another round.
        self._runner.is_abandoned = True
        return outcomes[0] if outcomes else None

    def _built(self, message: Any) -> None:
        if isinstance(message, Touched) and message.file.suffix == ".py":
            self._builders_code.add(message.file)
        self._heard(message)

    def _heard(self, message: Any) -> None:
        if isinstance(message, Touched):
            self._changes.note(message)
        else:
            self._on_message(message)
