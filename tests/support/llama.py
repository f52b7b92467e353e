"""A real llama.cpp server with a very small model. It tests the protocol, and has no skill."""

import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress

from support.programs import FOLDER, conda_program, installing, run, unavailable
from support.shared import SHARED

MODEL = "smol"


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
    program = conda_program("llama", "llama-server", "llama.cpp=*=cpu*")
    weights = FOLDER / "smol.gguf"
    if not weights.is_file():
        with installing(weights.name):
            if not weights.is_file():
                _convert_model(weights)
    return program, weights


def _convert_model(weights):
    script = SHARED / "tools" / "smollm_to_gguf.py"
    if not script.is_file():
        unavailable(MODEL, f"there is no {script}: set RANKMART_SHARED")
    venv, draft = FOLDER / "gguf-venv", weights.with_suffix(".part")
    run(MODEL, sys.executable, "-m", "venv", "--clear", venv)
    run(
        MODEL, venv / "bin" / "python", "-m", "pip", "install", "--quiet", "gguf", "huggingface_hub"
    )
    run(MODEL, venv / "bin" / "python", script, draft)
    draft.replace(weights)
    shutil.rmtree(venv)


def _wait_until_healthy(server, url, log):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), direct.open(url, timeout=5):
            return
        time.sleep(0.1)
    unavailable("llama.cpp", f"the server did not start: {log.read_text()[-1000:]}")
