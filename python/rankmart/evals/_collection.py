"""Finds eval files and imports them, each beside the modules of its own folder."""

import importlib
import inspect
import os
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from types import ModuleType

from rankmart.common.user_code import describe, shown_path
from rankmart.errors import InputError, RankmartError
from rankmart.evals._activity import active
from rankmart.evals._definition import Eval
from rankmart.evals._values import digest
from rankmart.operations.eval_files import ENDING, find_files

# The file that is being imported, and the evals that it has declared.
COLLECTING: ContextVar[tuple[Path, list[Eval]] | None] = ContextVar("collecting", default=None)
# Each folder's own modules, while they are out of sys.modules.
_set_aside: dict[Path, dict[str, ModuleType]] = {}


def collect(paths: Sequence[str | os.PathLike[str]], afresh: bool = True) -> list[Eval]:
    """Returns the evals of these files and folders, in order.

    `afresh` imports all modules again.
    """
    if afresh:
        _set_aside.clear()
    evals: dict[str, Eval] = {}
    with active():
        for file in find_files(paths):
            for found in _import(file):
                if (first := evals.setdefault(found.name, found)) is not found:
                    raise InputError(
                        f"Two evals are named {found.name}, in {shown_path(first.file or file)}"
                        f" and {shown_path(file)}. Each name stands for one system, so rename one"
                        " of them."
                    )
    return list(evals.values())


def is_imported_by_another(file: Path) -> bool:
    """Whether the running code belongs to an eval file that `file` merely imports."""
    for frame, _ in traceback.walk_stack(inspect.currentframe()):
        running = Path(frame.f_code.co_filename)
        if frame.f_code.co_name == "<module>" and (running == file or running.match(f"*{ENDING}")):
            return running != file
    return False


@contextmanager
def beside(file: Path | None) -> Iterator[None]:
    """Lets an eval file import from its own folder and the working folder.

    Two folders may each have a helpers.py, so a folder's modules can be imported only within this
    block.
    """
    if file is None or file.parent not in _set_aside:
        yield
        return
    folder, known = file.parent, set(sys.modules)
    added = [str(folder), str(Path.cwd())]
    # Bytecode is told from its source by size and second, which a quick edit can leave the same.
    writes_no_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    sys.path[:] = [added[0], *sys.path, added[1]]
    sys.modules.update(_set_aside[folder])
    importlib.invalidate_caches()
    try:
        yield
    finally:
        sys.dont_write_bytecode = writes_no_bytecode
        for entry in added:
            with suppress(ValueError):
                sys.path.remove(entry)
        new = set(sys.modules) - known
        own = {name for name in new if "." not in name and _lies_in(sys.modules[name], added)}
        _set_aside[folder] = {n: sys.modules.pop(n) for n in new if n.partition(".")[0] in own}


def _import(file: Path) -> list[Eval]:
    declared: list[Eval] = []
    module = ModuleType(f"{file.stem.replace('.', '_')}_{digest(str(file))[:8]}")
    module.__file__ = str(file)
    _set_aside.setdefault(file.parent, {})
    token = COLLECTING.set((file, declared))
    try:
        with beside(file):
            sys.modules[module.__name__] = module
            exec(compile(file.read_bytes(), file, "exec", dont_inherit=True), module.__dict__)
    except (Exception, SystemExit) as error:
        cause = describe(error)
        if isinstance(error, RankmartError):
            cause = cause.partition(": ")[2]
        raise InputError(f"{shown_path(file)} cannot be loaded. {cause}") from error
    finally:
        COLLECTING.reset(token)
    if not declared:
        raise InputError(
            f"{shown_path(file)} declares no eval. Call rankmart.evals.evaluate(...) at its top"
            ' level, outside any `if __name__ == "__main__"`.'
        )
    return declared


def _lies_in(module: ModuleType, folders: Sequence[str]) -> bool:
    # Not getattr, which would wake a lazy module.
    known = getattr(module, "__dict__", {})
    places = list(known.get("__path__") or [known.get("__file__")])
    return any(place and str(Path(place).parent) in folders for place in places)
