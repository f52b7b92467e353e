import uuid

import pytest

from support.postgres import running_postgres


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

    name = f"shop_{uuid.uuid4().hex}"
    server = connect("postgres")
    server.cursor().execute(f"create database {name}")
    server.close()
    monkeypatch.setenv("SHOP_PORT", str(postgres_port))
    monkeypatch.setenv("SHOP_DATABASE", name)
    client = connect(name)
    yield client
    client.close()


@pytest.fixture
def target(request):
    if request.param == "postgres":
        request.getfixturevalue("postgres")
    return request.param
