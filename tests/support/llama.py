"""A real llama.cpp server with a very small model. It tests the protocol, and has no skill."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from filelock import FileLock

from support.shared import SHARED

MODEL = "smol"
_FOLDER = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "rankmart-tests"


@contextmanager
def llama_server(log):
    """Yields the base URL."""
    program, weights = _installed()
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [program, "-m", weights, "--alias", MODEL, "--host", "127.0.0.1", "--port", str(port)]
    # With one thread it keeps its pace while other tests hold the cores.
    command += ["-c", "4096", "--threads", "1", "--no-webui"]
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
        try:
            _wait_until_healthy(server, f"http://127.0.0.1:{port}/health", log)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def _installed():
    program, weights = _FOLDER / "llama" / "bin" / "llama-server", _FOLDER / "smol.gguf"
    if not (program.is_file() and weights.is_file()):
        if not (os.environ.get("CI") or os.environ.get("RANKMART_INSTALL_SERVERS")):
            pytest.skip(f"no llama.cpp in {_FOLDER}: set RANKMART_INSTALL_SERVERS=1 to install it")
        _FOLDER.mkdir(parents=True, exist_ok=True)
        with FileLock(_FOLDER / "llama.lock"):
            if not program.is_file():
                packages = ["-c", "conda-forge", "llama.cpp=*=cpu*"]
                _run("micromamba", "create", "-y", "-p", _FOLDER / "llama", *packages)
            if not weights.is_file():
                _convert_model(weights)
    return program, weights


def _convert_model(weights):
    script = SHARED / "tools" / "smollm_to_gguf.py"
    if not script.is_file():
        _unavailable(f"there is no {script}: set RANKMART_SHARED")
    venv, draft = _FOLDER / "gguf-venv", weights.with_suffix(".part")
    _run(sys.executable, "-m", "venv", "--clear", venv)
    _run(venv / "bin" / "python", "-m", "pip", "install", "--quiet", "gguf", "huggingface_hub")
    _run(venv / "bin" / "python", script, draft)
    draft.replace(weights)
    shutil.rmtree(venv)


def _run(*command):
    try:
        subprocess.run(command, check=True, capture_output=True, text=True, timeout=900)
    except (OSError, subprocess.SubprocessError) as error:
        _unavailable(f"{error} {(getattr(error, 'stderr', None) or '')[-1000:]}")


def _wait_until_healthy(server, url, log):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), direct.open(url, timeout=5):
            return
        time.sleep(0.1)
    _unavailable(f"the server did not start: {log.read_text()[-1000:]}")


def _unavailable(cause):
    reason = f"llama.cpp cannot be had: {cause}"
    pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
