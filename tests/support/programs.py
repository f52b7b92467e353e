"""Programs that tests install for themselves, outside the checkout."""

import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from filelock import FileLock

FOLDER = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "rankmart-tests"


def conda_program(environment, name, *packages):
    program = FOLDER / environment / "bin" / name
    if not program.is_file():
        with installing(name):
            if not program.is_file():
                where = ["-p", FOLDER / environment, "-c", "conda-forge"]
                run(name, "micromamba", "create", "-y", *where, *packages)
    return program


@contextmanager
def installing(name):
    """Skips the test unless installing is allowed, and lets one process do it at a time."""
    if not (os.environ.get("CI") or os.environ.get("RANKMART_INSTALL_SERVERS")):
        pytest.skip(f"no {name} in {FOLDER}: set RANKMART_INSTALL_SERVERS=1 to install it")
    FOLDER.mkdir(parents=True, exist_ok=True)
    with FileLock(FOLDER / f"{name}.lock"):
        yield


def run(name, *command):
    try:
        subprocess.run(command, check=True, capture_output=True, text=True, timeout=900)
    except (OSError, subprocess.SubprocessError) as error:
        unavailable(name, f"{error} {(getattr(error, 'stderr', None) or '')[-1000:]}")


def unavailable(name, cause):
    reason = f"{name} cannot be had: {cause}"
    pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
