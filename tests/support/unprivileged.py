"""Makes file modes bind a test's commands, also when the tests run as root."""

import os
import shutil

import pytest


def heeding_modes():
    """What to put before a command. Root gives up its right to override the modes."""
    if os.geteuid() != 0:
        return []
    if not shutil.which("setpriv"):
        reason = "root can write anywhere, and there is no setpriv: install util-linux"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    return ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
