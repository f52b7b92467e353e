"""Notices edits by looking at the few files that matter, several times a second.

Unlike the system's notifications, that also works on mounted folders, and sees an edit that came
between a file being read and being watched.
"""

import asyncio
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from rankmart.common.macros import input_kinds
from rankmart.common.settings import SETTINGS_FILE
from rankmart.operations.eval_files import eval_files_below
from rankmart.watch.messages import Stamp, Touched, Watched, stamp_of

_SECONDS_BETWEEN_LOOKS = 0.05
# Folders can be large, so they are searched for new files less often.
_LOOKS_BETWEEN_SEARCHES = 20


class Changes:
    def __init__(self, watched: Watched) -> None:
        self._watched = watched
        self._stamps: dict[Path, Stamp] = {}
        self._listed: set[Path] = set()
        # What an eval writes itself would otherwise rerun it for ever.
        self._written: set[Path] = set()
        if ledger := watched.arguments.get("ledger"):
            self._written.add(Path(ledger).resolve())

    def reset(self) -> None:
        """Starts a round. Data files count again once that round has read them."""
        self._listed = self._search()
        code = [file for file in self._stamps if file.suffix == ".py"]
        self._stamps = {file: stamp_of(file) for file in [*code, *self._named()]}

    def note(self, touched: Touched) -> None:
        if touched.is_written:
            self._written.add(touched.file)
            self._stamps.pop(touched.file, None)
        elif touched.file not in self._written:
            self._stamps.setdefault(touched.file, touched.stamp)

    async def wait(self) -> list[Path]:
        """Returns the files that have changed, once they have stopped changing."""
        appeared: set[Path] = set()
        earlier: dict[Path, Stamp] = {}
        for n_looks in count(1):
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
            if n_looks % _LOOKS_BETWEEN_SEARCHES == 0:
                appeared = (await asyncio.to_thread(self._search) ^ self._listed) - self._written
            changed = {file: stamp_of(file) for file in appeared}
            for file, known in self._stamps.items():
                if (stamp := stamp_of(file)) != known:
                    changed[file] = stamp
            if changed and changed == earlier:
                break
            earlier = changed
        return sorted(changed)

    def _named(self) -> Iterator[Path]:
        arguments = self._watched.arguments
        yield Path(arguments.get("project_dir", ""), SETTINGS_FILE).resolve()
        if "project_dir" in arguments:
            yield Path(arguments["project_dir"], "dbt_project.yml").resolve()
        for path in self._inputs():
            yield from path.iterdir() if path.is_dir() else [path]

    def _inputs(self) -> Iterator[Path]:
        given = [item for kind in input_kinds() for item in self._watched.arguments.get(kind, ())]
        for item in [*given, *self._watched.run_options.get("human_scores", ())]:
            # As NAME=FILE, unless that is a file's whole name.
            path = Path(item if Path(item).exists() else str(item).split("=", 1)[-1])
            yield path.expanduser().resolve()

    def _search(self) -> set[Path]:
        """The files whose coming or going matters. A module beside an eval may be one it lacks."""
        evals = {
            file.resolve()
            for path in map(Path, self._watched.paths)
            for file in (eval_files_below(path) if path.is_dir() else [path])
        }
        modules = {file for folder in {e.parent for e in evals} for file in folder.glob("[!.]*.py")}
        inputs = {file for path in self._inputs() if path.is_dir() for file in path.glob("[!.]*")}
        return {file for file in evals | modules | inputs if file.exists()}
