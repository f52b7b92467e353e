"""Real OpenSearch and Meilisearch servers that hold the demo catalogue as the index `shop`."""

import csv
import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx2

from support.commands import ROOT
from support.programs import FOLDER, conda_program, unavailable

MASTER_KEY = "a-master-key-for-the-tests"
# The rest only lengthen the start.
_OPENSEARCH_MODULES = ("lang-mustache", "rank-eval", "transport-netty4")
# The optimising compiler and the concurrent collector cost more than they save in a short life.
_JAVA_OPTIONS = (
    "-Xms512m -Xmx512m -XX:TieredStopAtLevel=1 -XX:-UseG1GC -XX:+UseSerialGC -XX:-AlwaysPreTouch"
)


def demo_file(kind):
    return ROOT / "seeds" / f"rankmart_demo_{kind}.csv"


def demo_rows(kind):
    with demo_file(kind).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@contextmanager
def running_opensearch():
    """Yields a client for the server."""
    conda_program("opensearch", "opensearch", "opensearch=3.5.0")
    port, transport_port = free_ports(2)
    # OpenSearch refuses to run as root, and another user may be shut out of root's cache.
    user = {"user": "nobody"} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        home = _copy_of_opensearch(folder)
        if user:
            for path in (folder, home / "logs", home / "config"):
                shutil.chown(path, **user)
        settings = {
            "discovery.type": "single-node",
            "network.host": "127.0.0.1",
            "http.port": port,
            "transport.port": transport_port,
            "path.data": folder / "data",
            "cluster.routing.allocation.disk.threshold_enabled": "false",
        }
        command = [home / "bin" / "opensearch", *(f"-E{k}={v}" for k, v in settings.items())]
        environment = {
            "PATH": os.defpath,
            "OPENSEARCH_JAVA_HOME": str(folder / "lib" / "jvm"),
            "OPENSEARCH_TMPDIR": name,
            "OPENSEARCH_JAVA_OPTS": _JAVA_OPTIONS,
        }
        with serving(command, folder, port, "/_cluster/health", env=environment, **user) as server:
            # Several shards, so that ties are broken as in a cluster.
            layout = {"number_of_shards": 2, "number_of_replicas": 0}
            server.put("/shop", json={"settings": layout}).raise_for_status()
            lines = []
            for row in demo_rows("docs"):
                document = row | {"embedding": [0.25] * 32}
                lines += [{"index": {"_id": row["doc_id"]}}, document]
            content = "".join(json.dumps(line) + "\n" for line in lines)
            headers = {"content-type": "application/x-ndjson"}
            indexed = server.post("/shop/_bulk?refresh=true", content=content, headers=headers)
            assert indexed.json()["errors"] is False
            yield server


@contextmanager
def running_meilisearch():
    """Yields a client that has the master key."""
    program = conda_program("meilisearch", "meilisearch", "meilisearch=1.5.1")
    (port,) = free_ports(1)
    command = [program, "--http-addr", f"127.0.0.1:{port}", "--no-analytics"]
    with (
        tempfile.TemporaryDirectory() as folder,
        serving([*command, "--master-key", MASTER_KEY], Path(folder), port, "/health") as server,
    ):
        server.headers["authorization"] = f"Bearer {MASTER_KEY}"
        added = server.post("/indexes/shop/documents?primaryKey=doc_id", json=demo_rows("docs"))
        finish_task(server, added)
        yield server


def finish_task(meilisearch, response):
    path = f"/tasks/{response.raise_for_status().json()['taskUid']}"
    while (task := meilisearch.get(path).json())["status"] in ("enqueued", "processing"):
        time.sleep(0.05)
    assert task["status"] == "succeeded", task


def _copy_of_opensearch(folder):
    """By hard links where the file system allows. Returns its home."""

    def link(source, target):
        try:
            os.link(source, target)
        except OSError:
            shutil.copy2(source, target)

    installed, home = FOLDER / "opensearch", folder / "opensearch"
    original = installed / "libexec" / "opensearch"
    needless = shutil.ignore_patterns("jmods", "src.zip", "python*", "*.a")
    shutil.copytree(installed / "lib", folder / "lib", True, needless, link)
    for part in ("bin", "lib", "agent", *(f"modules/{name}" for name in _OPENSEARCH_MODULES)):
        shutil.copytree(original / part, home / part, copy_function=link)
    shutil.copytree(original / "config", home / "config")
    for part in ("logs", "plugins"):
        (home / part).mkdir()
    return home


def free_ports(n):
    with ExitStack() as stack:
        probes = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(n)]
        return [probe.getsockname()[1] for probe in probes]


@contextmanager
def serving(command, folder, port, health_path, **options):
    log = folder / "output.log"
    with (
        log.open("w") as output,
        subprocess.Popen(command, cwd=folder, stdout=output, stderr=output, **options) as process,
        httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False) as client,
    ):
        try:
            deadline = time.monotonic() + 300
            while not _answers(client, health_path):
                if process.poll() is not None or time.monotonic() > deadline:
                    unavailable(command[0].name, f"it did not start: {log.read_text()[-2000:]}")
                time.sleep(0.2)
            yield client
        finally:
            process.kill()


def _answers(client, path):
    with suppress(httpx2.TransportError):
        return client.get(path).is_success
    return False
