import pytest


@pytest.fixture
def target(request):
    if request.param == "postgres":
        request.getfixturevalue("postgres")
    return request.param
