import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def shared():
    """The folder of public test data, which is not part of the project."""
    folder = Path(os.environ.get("RANKMART_SHARED", ROOT.parent / "shared")).resolve()
    if not (folder / "data").is_dir():
        reason = f"no public test data in {folder}: set RANKMART_SHARED"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    return folder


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
