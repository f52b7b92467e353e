"""Tells the user's own files from those of Python, its packages and rankmart."""

import site
import sysconfig
from pathlib import Path

_INSTALLED = [sysconfig.get_path("stdlib"), *site.getsitepackages(), str(Path(__file__).parents[1])]


def is_installed(file: Path) -> bool:
    return "site-packages" in file.parts or any(map(file.is_relative_to, _INSTALLED))


def is_users_code(file: Path) -> bool:
    return file.suffix == ".py" and not is_installed(file)
