"""Run by `make test-trino`, on a real server with its default limit of 150 stages."""

import shutil
import tempfile
import time
import uuid
from pathlib import Path

import pytest

import rankmart
from support.consumer import Consumer
from support.engines import assert_engine_agrees, dl2019_with_awkward_ids, shop_with_every_setting
from support.eval_engines import assert_evals_agree
from support.nightly import assert_tables_are_rewritten_safely
from support.programs import conda_program
from support.search_servers import free_ports, serving
from support.sql_judges import assert_a_sql_judge_is_called_once

pytestmark = pytest.mark.trino


@pytest.fixture(scope="module")
def trino_port():
    installed = conda_program("trino", "java", "trino-server").parent.parent
    home, (port,) = installed / "opt" / "trino-server", free_ports(1)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for part in ("plugins", "catalog"):
            (folder / part).mkdir()
        (folder / "plugins" / "memory").symlink_to(home / "plugin" / "memory")
        (folder / "catalog" / "memory.properties").write_text(
            "connector.name=memory\nmemory.max-data-per-node=1GB"
        )
        settings = {
            "coordinator": "true",
            "node-scheduler.include-coordinator": "true",
            "node.environment": "test",
            "node.id": "n1",
            "node.bind-ip": "127.0.0.1",
            "node.internal-address": "127.0.0.1",
            "http-server.http.port": port,
            "discovery.uri": f"http://127.0.0.1:{port}",
            "plugin.dir": folder / "plugins",
            "catalog.config-dir": folder / "catalog",
            "task.concurrency": 1,
        }
        (folder / "config").write_text("\n".join(f"{k}={v}" for k, v in settings.items()))
        command = [installed / "lib" / "jvm" / "bin" / "java", "-Xmx3g", "-XX:+UseG1GC"]
        command += ["-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=512M"]
        command += ["-Djdk.attach.allowAttachSelf=true", "-cp", f"{home}/lib/*"]
        command += [f"-Dconfig={folder}/config", "io.trino.server.TrinoServer"]
        with serving(command, folder, port, "/v1/info") as server:
            while server.get("/v1/info").json()["starting"]:
                time.sleep(0.5)
            yield port


@pytest.fixture
def shop(trino_port, monkeypatch):
    monkeypatch.setenv("SHOP_PORT", str(trino_port))
    monkeypatch.setenv("SHOP_DATABASE", f"shop_{uuid.uuid4().hex}")
    return Consumer("trino", bare=True)


def test_sampling_languages_weights_and_live_judges(shop):
    assert_engine_agrees(shop, shop_with_every_setting())


def test_a_bare_build_a_migration_and_pruning(shop):
    assert_tables_are_rewritten_safely(shop)


def test_a_catalogue_with_nested_columns(shop):
    pair = "'q' as query_id, 'a' as doc_id"
    shop.set_vars(
        rankmart_runs=f"(select 's' as system_name, {pair}, 1 as score) as own",
        rankmart_qrels=f"(select {pair}, 3 as grade) as own",
        rankmart_docs="(select 'a' as doc_id, array[1, 2] as sizes, 1 as n) as own",
        rankmart_doc_column=["sizes", "n"],
        rankmart_features=["pool"],
    )
    rankmart.build(**shop.keywords)
    fields = '{"sizes": "[1,2]", "n": "1"}'
    assert shop.values("select fields from rankmart__docs") == [(fields,)]


def test_dl2019_with_a_recorded_panel(shop, dl2019):
    assert_engine_agrees(shop, dl2019_with_awkward_ids(dl2019))


def test_python_evals(shop):
    assert_evals_agree(shop)


def test_a_sql_judge(shop):
    shutil.rmtree(shop.folder)
    assert_a_sql_judge_is_called_once("trino")
