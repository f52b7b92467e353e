import gc
import os

import pytest

from rankmart.warehouse import duckdb_file
from support.postgres import running_postgres
from support.shared import SHARED
from support.shared_parse import FOLDER_VARIABLE, SharingRunner

pytest.register_assert_rewrite("support.engines", "support.eval_engines", "support.nightly")

# OpenBLAS's idle threads would spin on the cores of the other workers.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Some tests run dbt in this process, whose many objects make each collection slow.
gc.set_threshold(200_000)


def pytest_collection_modifyitems(items):
    """The longest tests start first, so that no worker is left to finish one alone."""
    items.sort(key=lambda item: item.path.parent.name != "warehouses")


@pytest.fixture(scope="session")
def shared():
    """The folder of public test data, which is not part of the project."""
    if not (SHARED / "data").is_dir():
        reason = f"no public test data in {SHARED}: set RANKMART_SHARED"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    return SHARED


@pytest.fixture(autouse=True)
def one_duckdb_thread(monkeypatch):
    """Test workers fill the cores already. Commands in a process of their own keep all threads."""
    usual = duckdb_file.client_settings
    monkeypatch.setattr(duckdb_file, "client_settings", lambda path: usual(path) | {"threads": 1})


@pytest.fixture(scope="session", autouse=True)
def shared_parses(tmp_path_factory):
    """Both stock dbt and the commands under test reuse what any worker has parsed."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "parses"
    folder.mkdir(exist_ok=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(FOLDER_VARIABLE, str(folder))
        patch.setattr("rankmart.warehouse.project.dbt_runner.dbtRunner", SharingRunner)
        yield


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


@pytest.fixture(scope="session")
def postgres_port():
    with running_postgres() as port:
        yield port


@pytest.fixture
def postgres(postgres_port, monkeypatch):
    """A connection to an empty database, at which the consumer's profile now points."""
    import psycopg2

    def connect(database):
        client = psycopg2.connect(
            host="127.0.0.1", port=postgres_port, user="shop", dbname=database
        )
        client.autocommit = True
        return client

    # Each worker has its own server. The name stays the same, since it is part of dbt's parse.
    server = connect("postgres")
    server.cursor().execute("drop database if exists shop with (force)")
    server.cursor().execute("create database shop")
    server.close()
    monkeypatch.setenv("SHOP_PORT", str(postgres_port))
    client = connect("shop")
    yield client
    client.close()


@pytest.fixture
def target(request):
    if request.param == "postgres":
        request.getfixturevalue("postgres")
    return request.param
