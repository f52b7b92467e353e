from importlib import import_module
from pathlib import Path

import pytest


@pytest.fixture
def benchmark(shared, monkeypatch):
    """Imports a benchmark by name, so that the tests hold the published figures to their floors."""
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return import_module
