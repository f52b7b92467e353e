"""The optional parts, and how to install one."""

import shlex
import sys
from importlib.metadata import metadata
from importlib.util import find_spec


def has_extra(name: str) -> bool:
    return name in (metadata("rankmart").get_all("Provides-Extra") or ())


def install_command(requirement: str) -> str:
    """Returns the install command for this Python, as `pip` on the PATH may belong to another."""
    python, wanted = shlex.quote(sys.executable), shlex.quote(requirement)
    if find_spec("pip"):
        return f"{python} -m pip install {wanted}"
    return f"uv pip install --python {python} {wanted}"
