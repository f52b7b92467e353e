"""Finds the files that declare Python evals."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from rankmart.errors import InputError

ENDING = "_eval.py"
_SKIPPED_FOLDERS = ("__pycache__", "node_modules", "dbt_packages", "site-packages")


def find_files(paths: Sequence[str | os.PathLike[str]]) -> list[Path]:
    files: list[Path] = []
    for path in map(Path, paths):
        if path.is_file() and path.suffix == ".py":
            files.append(path)
        elif not path.is_dir():
            raise InputError(f"{path} is neither a Python file nor a folder. Check the path.")
        elif found := list(eval_files_below(path)):
            files += found
        else:
            raise InputError(f"{path} holds no file named *{ENDING}. Name a file, or rename it.")
    return list(dict.fromkeys(file.resolve() for file in files))


def eval_files_below(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(f for f in folders if f[0] != "." and f not in _SKIPPED_FOLDERS)
        yield from (Path(parent, n) for n in sorted(names) if n.endswith(ENDING) and n[0] != ".")
