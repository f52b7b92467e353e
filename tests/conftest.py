import gc
import os

import pytest

from support.shared import SHARED

# Most tests run dbt in this process, whose many objects make each collection slow.
gc.set_threshold(200_000)


@pytest.fixture(scope="session")
def shared():
    """The folder of public test data, which is not part of the project."""
    if not (SHARED / "data").is_dir():
        reason = f"no public test data in {SHARED}: set RANKMART_SHARED"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    return SHARED


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """Each test works in an empty folder, away from any real key or endpoint."""
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.startswith("OPENAI_"):
            monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def dl2019(shared):
    return shared / "data" / "dl2019"
