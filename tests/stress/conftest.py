import shutil
from contextlib import chdir

import pytest

from support.commands import cli, write
from support.llm_server import LLMServer


@pytest.fixture(scope="session")
def server():
    with LLMServer() as running:
        yield running


@pytest.fixture(scope="session")
def flags(server):
    texts = ["--queries", "queries.tsv", "--docs", "docs.tsv", "--judge", server.spec()]
    return ["--qrels", "qrels.txt", "--run", "old.run", "--metric", "mrr", *texts]


@pytest.fixture(scope="session")
def original(tmp_path_factory, flags):
    folder = tmp_path_factory.mktemp("stressed")
    with chdir(folder):
        write("qrels.txt", "q1 0 a 2")
        write("old.run", "q1 Q0 b 1 2.0 x\nq1 Q0 a 2 1.0 x")
        write("new.run", "q1 Q0 a 1 2.0 x\nq1 Q0 b 2 1.0 x")
        write("queries.tsv", "q1\tred sofa")
        write("docs.tsv", "doc_id\ttext\na\tA red sofa\nb\tA lamp")
        cli("evaluate", *flags)
    return folder


@pytest.fixture(autouse=True)
def stored(own_folder, original, server, tmp_path):
    """Each test starts from an evaluation that has bought one judgment."""
    shutil.copytree(original, tmp_path, dirs_exist_ok=True)
    server.take()
